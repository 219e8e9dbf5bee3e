"""Campaigns on data sets that exist, and the names of trained models."""

import csv
import shutil

import numpy as np
import pytest
import yaml

REST = {
    "models": {
        "m": {
            "data": "a",
            "network": {"filters": [4], "interval": 100},
            "training": {"updates": 2},
            "sweep": {"network.hidden": [2, 3]},
        }
    },
    "studies": {"s": {"kind": "rollout", "data": {"name": "a", "model.kappa": 2}, "from": 200}},
}
SIMULATED = {
    "simulation": {"model": {"kind": "binary"}, "grid": {"size": [20, 18]}, "time": {"end": 400, "save_every": 100}},
    "sweep": {"model.kappa": [1, 2]},
}


def write(path, entry):
    path.write_text(yaml.safe_dump({"data": {"a": entry}, **REST}))
    return path


@pytest.fixture(scope="module")
def first(phasecast, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    phasecast("run", write(folder / "campaign.yaml", SIMULATED), "--out", folder)
    return folder


def scores(folder):
    with open(folder / "results.csv") as table:
        return list(csv.DictReader(table))


def test_a_stored_data_set_gives_the_results_of_the_simulated_one(phasecast, first, tmp_path):
    phasecast("run", write(tmp_path / "again.yaml", {"folder": str(first / "data/a/20x18")}), "--out", tmp_path)
    assert scores(tmp_path) == scores(first) != []


def test_trained_holds_the_last_campaigns_models(phasecast, first, tmp_path):
    assert {path.name for path in first.glob("trained/*")} == {f"m-hidden{n}-seed1.safetensors" for n in (2, 3)}
    shutil.copytree(first, tmp_path / "copy")
    phasecast("run", first / "campaign.yaml", "--out", tmp_path / "copy", "--set=models.m.sweep={network.hidden: [3]}")
    [model] = tmp_path.glob("copy/trained/*")
    assert any(model.samefile(product) for product in tmp_path.glob("copy/tasks/train-*/model.safetensors"))


def test_a_trajectory_in_two_splits_and_a_folder_without_shards_are_refused(phasecast, first, tmp_path):
    campaign = write(tmp_path / "campaign.yaml", {"folder": "set"})
    assert "data.a.folder: " in phasecast("plan", campaign, code=2).stderr
    shutil.copytree(first / "data/a/20x18", tmp_path / "set")
    shutil.copy(next(tmp_path.glob("set/data/train/*.h5")), tmp_path / "set/data/test/leak.h5")
    assert "would be in both train (of data.a) and test" in phasecast("plan", campaign, code=2).stderr


def test_inputs_that_the_campaign_would_unlink_are_refused(phasecast, first, tmp_path):
    before = sorted(first.glob("data/**/*.h5"))
    campaign = write(tmp_path / "campaign.yaml", {"folder": str(first / "data/a/20x18")})
    assert "which this campaign rewrites" in phasecast("run", campaign, "--out", first, code=2).stderr
    model = f"--set=models.old={{file: {next(first.glob('trained/*'))}}}"
    assert "models.old.file: lies in" in phasecast("run", first / "campaign.yaml", "--out", first, model, code=2).stderr
    assert sorted(first.glob("data/**/*.h5")) == before


def test_an_override_that_a_sweep_would_replace_is_refused(phasecast, first):
    said = phasecast("plan", first / "campaign.yaml", "--set=data.a.simulation.model.kappa=3", code=2).stderr
    assert "data.a.sweep.model.kappa: would replace --set" in said


def test_runs_with_times_of_their_own_get_a_short_report(phasecast, configs, tmp_path):
    random = np.random.default_rng(0)
    for split, frames in ("train", 60), ("test", 40):
        np.save(tmp_path / "c.npy", random.uniform(size=(frames, 8, 6)))
        np.save(tmp_path / "t.npy", random.uniform(1, 2, frames).cumsum())
        options = ["--config", configs / "binary.yaml", "--set=grid.size=null", "--times", tmp_path / "t.npy"]
        out = tmp_path / "set/data" / split / "run.h5"
        phasecast("import", tmp_path / "c.npy", "--axes=time,x,y", *options, "--out", out)
    label = "0." * 400
    settings = {"data": {"a": {"folder": "set"}}, "studies": {"s": {"kind": "microstructures", "combine": True}}}
    settings["data"]["b"] = {"label": label, "simulation": SIMULATED["simulation"]}
    (tmp_path / "campaign.yaml").write_text(yaml.safe_dump(settings))
    phasecast("run", tmp_path / "campaign.yaml", "--out", tmp_path / "out")
    assert {row["data_settings"] for row in scores(tmp_path / "out")} == {"", "time.list=1", "time.list=2"}
    assert "the end" in (tmp_path / "out/report.html").read_text()
