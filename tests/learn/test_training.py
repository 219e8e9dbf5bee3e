"""`phasecast train`: ranks, resuming, fine-tuning and refusals."""

import shutil
import signal
import subprocess

import h5py
import numpy as np
import pytest
from learning import FIXTURES, TINY, losses, rows, sets, wait_for
from safetensors.numpy import load_file


def assert_same_to_rounding(first, second):
    # Sums in another order differ by 1e-7 relative. A window dropped or repeated moves weights by about 5e-4.
    for name, weight in load_file(first).items():
        np.testing.assert_allclose(load_file(second)[name], weight, rtol=0, atol=5e-6, err_msg=name)


def test_the_loss_falls(model):
    assert losses(model, "train_loss")[-1] < 0.3 * losses(model, "train_loss")[0]
    assert losses(model, "updates").tolist() == list(range(3, 91, 3))
    assert sorted(file.name for file in model.parent.iterdir()) == ["tiny.loss.csv", "tiny.safetensors"]


def test_one_two_and_three_ranks_reach_the_same_weights(train, simulate, ternary, unseen, tmp_path):
    """Seven windows of each of two sizes in batches of five, so some ranks have none."""
    data = {"train": [ternary, unseen], "valid": simulate("third.h5", initial__seed=3)}
    models = [tmp_path / f"{ranks}.safetensors" for ranks in (1, 2, 3)]
    for ranks, out in enumerate(models, 1):
        said = train(out, data, ranks=ranks, training={"to": 90, "batch": 5, "epochs": 3}).stderr
        assert "14 windows, 12 of 12 updates" in said
        assert_same_to_rounding(models[0], out)
        for column in "train_loss", "valid_loss", "persistence_loss":
            assert losses(out, column) == pytest.approx(losses(models[0], column), rel=1e-5)


LONG = {"network": TINY, "training": {"updates": 400, "schedule": "cosine"}}


def interrupt(phasecast, out, data, stop, while_running=lambda: None):
    """Starts a training, and signals it once it has a checkpoint."""
    command = phasecast.command("train", "--out", out, "--checkpoint-every", 0, *sets({**LONG, "data": data}))
    with subprocess.Popen(command) as process:
        wait_for(out.with_suffix(".checkpoint"), process)
        process.send_signal(signal.SIGSTOP)
        try:
            while_running()
        finally:
            process.send_signal(stop)
            process.send_signal(signal.SIGCONT)
        return process.wait(60)


def test_resumed_equals_uninterrupted(phasecast, train, ternary, unseen, tmp_path):
    data = {"train": ternary, "valid": unseen}
    whole = tmp_path / "whole.safetensors"
    train(whole, data, **LONG)
    for stop, code in (signal.SIGUSR1, 75), (signal.SIGKILL, -signal.SIGKILL):
        out = tmp_path / stop.name / "model.safetensors"
        assert interrupt(phasecast, out, data, stop) == code
        assert not out.exists()
        assert "400 of 400" not in train(out, data, "--cache-mb", 0, **LONG).stderr
        assert out.read_bytes() == whole.read_bytes()
        for column in "train_loss", "valid_loss":
            assert losses(out, column).tolist() == losses(whole, column).tolist()
        assert sorted(file.name for file in out.parent.iterdir()) == ["model.loss.csv", "model.safetensors"]


def test_a_checkpoint_of_format_version_1_still_resumes(train, tmp_path):
    """The fixtures are one training: stopped on the way, and finished."""
    out = tmp_path / "model.safetensors"
    shutil.copy(FIXTURES / "version_1.checkpoint", out.with_suffix(".checkpoint"))
    said = train(out, FIXTURES / "version_1.h5", network={"filters": [2], "hidden": 2}, training={"epochs": 20}).stderr
    assert "20 of 20" not in said
    assert_same_to_rounding(FIXTURES / "version_1.safetensors", out)


def test_a_task_has_one_owner_and_its_checkpoint_one_meaning(phasecast, train, ternary, tmp_path):
    out = tmp_path / "model.safetensors"

    def second_worker():
        assert "process" in train(out, ternary, code=2, **LONG).stderr

    assert interrupt(phasecast, out, ternary, signal.SIGTERM, second_worker) == 75
    assert "training.seed was 1, and is now 2" in train(out, ternary, code=2, **LONG, training__seed=2).stderr
    train(out, ternary, ranks=2, **LONG)
    assert rows(out.with_suffix(".loss.csv"))[-1]["updates"] == "400"


def test_a_finished_model_is_reused_only_for_the_same_settings_and_data(train, simulate, ternary, tmp_path):
    out, shard = tmp_path / "model.safetensors", shutil.copy(ternary, tmp_path / "moved.h5")
    train(out, ternary)
    before = out.read_bytes(), out.stat().st_mtime_ns
    assert "already trained" in train(out, shard).stderr
    assert "network.hidden was 5, and is now 6" in train(out, shard, code=2, network__hidden=6).stderr
    shutil.copy(simulate("third.h5", initial__seed=3), shard)
    assert "data.train.0 differ" in train(out, shard, code=2).stderr
    assert (out.read_bytes(), out.stat().st_mtime_ns) == before


def test_fine_tuning_leaves_frozen_parts_alone(phasecast, model, unseen, tmp_path):
    out = tmp_path / "tuned.safetensors"
    settings = sets({"start_from": model, "training": {"epochs": 1, "freeze": ["encoder", "decoder"]}})
    phasecast("train", "--data", unseen, "--out", out, *settings)
    before, after = load_file(model), load_file(out)
    for name in before:
        assert np.array_equal(before[name], after[name]) != name.startswith("recurrent"), name


def test_a_data_set_gives_its_own_splits_and_never_its_tests(phasecast, model, ternary, unseen, tmp_path):
    for split, shard in ("train", ternary), ("valid", unseen), ("test", model):  # Opening the last would fail.
        (tmp_path / "data" / split).mkdir(parents=True)
        shutil.copy(shard, tmp_path / "data" / split / "0.h5")
    out = tmp_path / "model.safetensors"
    settings = sets({"network": TINY, "training": {"epochs": 30, "learning_rate": 0.01}})
    phasecast("train", "--data", tmp_path, "--out", out, *settings)
    assert out.read_bytes() == model.read_bytes()


def test_no_trajectory_is_in_two_splits(train, ternary, tmp_path):
    copy = shutil.copy(ternary, tmp_path / "renamed.h5")
    said = train(tmp_path / "model.safetensors", {"train": ternary, "valid": copy}, code=2).stderr
    assert "renamed.h5" in said and "same trajectory" in said


def test_a_damaged_shard_ends_all_ranks_and_is_named(train, ternary, unseen, tmp_path):
    damaged = shutil.copy(unseen, tmp_path / "damaged.h5")
    with h5py.File(damaged) as file:
        offset = file["t0_fields/c_A"].id.get_chunk_info(7).byte_offset
    with open(damaged, "r+b") as file:
        file.seek(offset + 40)
        file.write(b"damage")
    said = train(tmp_path / "model.safetensors", [ternary, damaged], ranks=3, code=2).stderr
    assert said.count("damaged.h5") == 1
    assert [file.name for file in tmp_path.iterdir()] == ["damaged.h5"]


def test_a_loss_that_is_not_finite_exits_3(train, ternary, tmp_path):
    out = tmp_path / "model.safetensors"
    assert "not finite" in train(out, ternary, ranks=2, code=3, training={"learning_rate": 1e30}).stderr
    assert not out.exists()


def test_bad_input_is_refused_by_name(train, simulate, ternary, binary, model, tmp_path):
    cut = tmp_path / "cut.safetensors"
    cut.write_bytes(model.read_bytes()[:-4])
    for data, settings, words in [
        (tmp_path / "absent.h5", {}, "absent.h5 does not exist"),
        ([ternary, binary], {}, "binary.h5: is binary"),
        (simulate("cube.h5", grid__size=[6, 6, 6]), {}, "three-dimensional"),
        (ternary, {"network__interval": 15}, "no 3 frames lie 15 apart"),
        (ternary, {"network": {"hidden": 2048, "kernel": 9}}, "parameters"),
        (ternary, {"training__freeze": ["encoder"]}, "start_from"),
        (ternary, {"start_from": model, "network__cell": "gru"}, 'network.cell: is "lstm"'),
        (ternary, {"start_from": cut}, "cut.safetensors: damaged"),
        (ternary, {"start_from": ternary}, "not a safetensors file"),
    ]:
        assert words in train(tmp_path / "model.safetensors", data, code=2, **settings).stderr
    assert "cut.safetensors" in train(cut / "model.safetensors", ternary, ranks=2, code=2).stderr
    assert list(tmp_path.iterdir()) == [cut]


def test_the_papers_network_trains_from_a_512_by_512_shard_of_two_ranks(train, simulate, tmp_path):
    shard = simulate("large.h5", ranks=2, grid__size=[512, 512], time={"end": 3, "save_every": 1})
    out = tmp_path / "model.safetensors"
    train(out, shard, ranks=2, network={"interval": 1}, training={"epochs": 3})
    assert (np.diff(losses(out, "train_loss")) < 0).all()
