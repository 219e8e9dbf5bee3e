"""Another code's trajectories, from its files to a forecast, and on to other people's tools."""

import csv
import json

import h5py
import numpy as np
import pytest
from safetensors.numpy import load_file


def frames(path):
    with h5py.File(path) as shard:
        return dict(zip(shard["dimensions/time"], shard["t0_fields/c_A"][0], strict=True))


@pytest.fixture(scope="module")
def folder(phasecast, example, configs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("py_pde")
    example("py_pde_run.py", folder / "runs", 4)
    options = ["--dataset", "data", "--times", "times", "--axes", "time,x,y", "--out", folder / "set"]
    done = phasecast(
        "import", *sorted(folder.glob("runs/*.h5")), "--config", configs.parent / "examples/py_pde.yaml", *options
    )
    assert "(2 train, 1 valid, 1 test)" in done.stderr
    assert "warning" not in done.stderr
    return folder


@pytest.fixture(scope="module")
def unseen(folder):
    return folder / "set/data/test/00003.h5"


@pytest.fixture(scope="module")
def model(phasecast, folder):
    settings = [
        "network={kind: leap, filters: [32], interval: 20, shortest: 10, longest: 20}",
        "training={from: 20, updates: 200}",
    ]
    out = folder / "model.safetensors"
    phasecast("train", "--data", folder / "set", "--out", out, *(f"--set={setting}" for setting in settings))
    return out


def test_values_and_times_survive(folder, unseen, check_well_format):
    with h5py.File(folder / "runs/seed_3.h5") as theirs:
        assert list(frames(unseen)) == list(theirs["times"])
        np.testing.assert_array_equal(list(frames(unseen).values()), ((theirs["data"][:] + 1) / 2).astype("f4"))
    with h5py.File(unseen) as shard:
        assert np.all(np.diff(shard["scalars/free_energy"][0]) < 0)
    check_well_format(unseen)


def test_our_solver_agrees_given_the_stored_physics(phasecast, unseen):
    """Both have the five-point Laplacian, so with py-pde's Euler steps only the rounding to float32 is left."""
    with h5py.File(unseen) as shard:
        settings = json.loads(shard["provenance"].attrs["configuration"])
    settings["initial"]["file"] = str(unseen)
    settings["time"] = {"end": 80, "save_every": 2, "method": "euler", "step": 0.02}
    config = unseen.parents[3] / "again.json"
    config.write_text(json.dumps(settings))
    phasecast("simulate", config, "--out", config.with_suffix(".h5"))
    ours, theirs = frames(config.with_suffix(".h5"))[80], frames(unseen)[80]
    assert theirs.std() > 0.3
    assert np.abs(ours - theirs).max() < 1e-4


def test_a_model_trained_on_it_beats_persistence(phasecast, folder, model, unseen):
    phasecast("forecast", "--model", model, "--from", unseen, "--at", 40, "--duration", 40, "--out", folder / "f.h5")
    truth = frames(unseen)
    error, persistence = (np.mean((frame - truth[80]) ** 2) for frame in (frames(folder / "f.h5")[80], truth[40]))
    print(error, persistence)
    assert error < persistence / 2

    options = ["--data", folder / "set", "--out", folder / "scores", "--set", "evaluation={from: 40, to: 60}"]
    phasecast("evaluate", "--model", model, *options)
    with open(folder / "scores/scores.csv") as table:
        scores = {row["method"]: float(row["value"]) for row in csv.DictReader(table) if row["metric"] == "mse"}
    assert scores["persistence"] == pytest.approx(np.mean((truth[60] - truth[40]) ** 2), rel=1e-4)
    assert scores["model"] < scores["persistence"] / 2


def test_it_is_inspected_and_rendered(phasecast, folder, unseen):
    assert json.loads(phasecast("inspect", folder / "set", "--all", "--json").stdout)["frame_count"] == 4 * 41
    phasecast("render", unseen, "--out", folder / "pictures", "--every", 20)
    assert len(list(folder.glob("pictures/frame_*.png"))) == 3


def test_the_examples_read_what_we_wrote(example, folder, model, unseen):
    printed = example("read_shard.py", unseen)
    assert f"binary alloy, 41 frames of (32, 24)\nat t = 80: mean of A {frames(unseen)[0].mean():.4f}" in printed
    assert example("load_well.py", folder / "set") == f"{2 * 39} windows: (2, 32, 24, 1) -> (1, 32, 24, 1)\n"
    parameters = sum(weight.size for weight in load_file(model).values())
    assert f"leap network for the binary alloy\n{parameters} parameters" in example("read_model.py", model)
