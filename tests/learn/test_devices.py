"""The choice of device, the time-out and `phasecast self-test`, as they are on a machine without a GPU."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
import yaml
from learning import TINY, sets, wait_for

SHORT = {"updates": 3}


@pytest.fixture(autouse=True)
def without_gpus(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.delenv("PHASECAST_DEVICE", raising=False)


def test_auto_says_what_it_took_and_the_device_is_no_part_of_a_model(train, ternary, tmp_path):
    auto, cpu = tmp_path / "auto.safetensors", tmp_path / "cpu.safetensors"
    assert "on the CPU, as " in train(auto, ternary, training=SHORT).stderr
    assert "on the CPU\n" in train(cpu, ternary, training=SHORT, device="cpu", precision="float32").stderr
    assert auto.read_bytes() == cpu.read_bytes()
    assert "already trained" in train(cpu, ternary, training=SHORT, device="gpu").stderr


def test_an_absent_gpu_is_an_error(train, ternary, tmp_path, monkeypatch):
    out = tmp_path / "model.safetensors"
    said = train(out, ternary, ranks=2, code=2, device="gpu").stderr
    assert said.count("device: is gpu, but") == 1 and "CUDA" in said
    assert "auto, cpu, gpu" in train(out, ternary, code=2, device="cuda").stderr
    monkeypatch.setenv("PHASECAST_DEVICE", "tpu")
    assert "PHASECAST_DEVICE" in train(out, ternary, code=2).stderr
    monkeypatch.setenv("PHASECAST_DEVICE", "gpu")
    train(out, ternary, code=2)
    assert list(tmp_path.iterdir()) == []
    train(out, ternary, training=SHORT, device="cpu")


def test_a_campaigns_trainings_take_a_gpu_only_when_told_to(phasecast, tmp_path, monkeypatch):
    simulation = {"grid": {"size": [16, 16]}, "time": {"end": 20, "save_every": 1}}
    data = {"a": {"simulation": simulation, "split": {"train": 1, "valid": 1, "test": 1}}}
    models = {"m": {"data": "a", "network": TINY, "training": SHORT}}
    (tmp_path / "campaign.yaml").write_text(yaml.safe_dump({"data": data, "models": models}))

    def log(out):
        phasecast("run", tmp_path / "campaign.yaml", "--out", out)
        return next(out.glob("tasks/train-*/log.txt")).read_text()

    assert "on the CPU\n" in log(tmp_path / "default")
    monkeypatch.setenv("PHASECAST_DEVICE", "auto")
    assert "on the CPU, as " in log(tmp_path / "auto")


def children(pid):
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(status.read_text().rpartition(")")[2].split()[1]) == pid:
                yield int(status.parent.name)
        except OSError:
            continue  # It has ended.


def test_a_stalled_rank_ends_all_ranks_and_the_training_resumes(phasecast, train, ternary, tmp_path):
    out, settings = tmp_path / "model.safetensors", {"network": TINY, "training": {"updates": 300}}
    options = "--out", out, "--checkpoint-every", 0, "--timeout", 5, *sets(settings | {"data": ternary})
    with subprocess.Popen(phasecast.command("train", *options, ranks=2), stderr=subprocess.PIPE, text=True) as mpirun:
        wait_for(out.with_suffix(".checkpoint"), mpirun)
        ranks = list(children(mpirun.pid))
        os.kill(ranks[-1], signal.SIGSTOP)
        said = mpirun.communicate(timeout=60)[1]
    assert len(ranks) == 2 and mpirun.returncode == 1 and "stuck for 5" in said
    assert "300 of 300" not in train(out, ternary, **settings).stderr


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_failure_in_the_middle_of_the_sums_ends_all_ranks(program, ranks):
    assert program("tests/bin/lone_failure")(ranks=ranks, code=1, timeout=60).stderr.count("the cable is cut") == 1


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_self_test_checks_and_times_every_rank_count(phasecast, ranks):
    said = phasecast("self-test", "--size", 16, "--batch", 2, "--updates", 1, ranks=ranks).stdout
    lines = [line.split() for line in said.splitlines() if line]
    assert [line[1] for line in lines if line[0] == "rank"] == [str(rank) for rank in range(ranks)]
    assert sum(line[0] == "ok" for line in lines) == 5
    table = [[float(word.rstrip("%")) for word in line] for line in lines if line[0].isdigit()]
    assert [(row[0], row[1], row[4]) for row in table] == 2 * [(n, 2 * n, 2 * ranks) for n in range(1, ranks + 1)]
    for row in table[:ranks]:
        assert row[3] == pytest.approx(100 * table[0][2] / row[2], abs=1)
        assert row[6] == pytest.approx(table[0][5] / row[5], abs=0.02)


def test_the_self_test_refuses_an_absent_gpu_and_bad_options(phasecast):
    assert "device: is gpu, but" in phasecast("self-test", "--device", "gpu", ranks=2, code=2).stderr
    for option, value in ("--device", "card"), ("--size", 3), ("--timeout", "nan"):
        assert option in phasecast("self-test", option, value, code=2).stderr


def test_the_example_gives_each_gpu_many_windows(phasecast, configs, tmp_path):
    example, site = configs / "gpu_training.yaml", configs.parent / "slurm/sites/gpu.yaml"
    phasecast("submit", example, "--out", tmp_path / "out", "--site", site, "--dry-run")
    (script,) = (tmp_path / "out/slurm/1").glob("train*.sh")
    assert "--ntasks=8" in script.read_text() and "--gpus-per-task=1" in script.read_text()
    for model in yaml.safe_load(example.read_text())["models"].values():
        assert model["training"]["batch"] >= 32 * model["ranks"]
