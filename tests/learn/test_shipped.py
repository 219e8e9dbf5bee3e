"""The shipped models, against the solver, their campaign files and the manual."""

import itertools
import json
import math
import re
import subprocess

import numpy as np
import pytest
import yaml
from learning import frames, rows
from safetensors import safe_open

HELD_OUT = [(0.31, 0.22), (0.2, 0.4)]


def mse(one, other):
    return np.mean((one - other) ** 2)


@pytest.fixture(scope="module")
def installed(phasecast):
    return phasecast.path.parent.parent / "share/phasecast/models"


@pytest.fixture(scope="module")
def errors(phasecast, simulate):
    """The forecast's and persistence's MSE at +200 and +1000, averaged over unseen trajectories."""
    numbers = itertools.count()

    def one(kind, seed, size=(128, 128), **settings):
        start = {"model__kind": kind, "grid__size": size, "initial__noise": 0.01, "initial__seed": seed}
        shard = simulate(f"shipped{next(numbers)}.h5", time={"save_at": [900, 1100, 1900]}, **start, **settings)
        truth, found = frames(shard), []
        for lead in 200, 1000:
            out = shard.with_suffix(f".{lead}.h5")
            phasecast("forecast", "--model", kind, "--from", shard, "--at", 900, "--duration", lead, "--out", out)
            found.append([mse(guess, truth[900 + lead]) for guess in (frames(out)[900 + lead], truth[900])])
        return found

    return lambda kind, count, **settings: np.mean([one(kind, 2001 + n, **settings) for n in range(count)], axis=0).T


def test_the_ternary_model_is_accurate(errors):
    assert (errors("ternary", 4)[0] < [3e-5, 5e-4]).all()


@pytest.mark.parametrize(
    "settings",
    [
        *({"initial__composition": {"A": a, "B": b}} for a, b in HELD_OUT),
        {"size": (150, 101)},
        {"grid__boundary": "no_flux"},
    ],
    ids=str,
)
def test_it_transfers_to_other_means_sizes_and_walls(errors, settings):
    assert (errors("ternary", 2, **settings)[0] < [9e-5, 1.5e-3]).all()


def test_the_binary_model_is_accurate(errors):
    forecast, persistence = errors("binary", 4)
    assert (forecast / persistence < [1 / 100, 1 / 30]).all()


@pytest.mark.parametrize("name", ["binary", "ternary"])
def test_each_is_small_and_has_the_settings_of_its_campaign(phasecast, installed, configs, name):
    model, campaign = installed / f"{name}.safetensors", configs / f"pretrained/{name}.yaml"
    assert model.stat().st_size < 5e6
    with safe_open(model, "numpy") as file:
        inputs = json.loads(file.metadata()["inputs"])
    wanted = yaml.safe_load(campaign.read_text())["models"][name]
    for section in "network", "training":
        assert wanted[section].items() <= inputs[section].items()
    assert "train" in phasecast("plan", campaign).stdout


def test_the_ternary_model_has_seen_nothing_near_the_held_out_means(installed):
    with safe_open(installed / "ternary.safetensors", "numpy") as file:
        alloys = json.loads(file.metadata()["validity"])["alloys"]
    assert min(math.dist(alloy["means"], means) for alloy in alloys for means in HELD_OUT) > 0.04


def test_the_manuals_fine_tuning_learns_a_wetting_alloy(phasecast, configs, tmp_path):
    section = (configs.parent / "docs/leap.md").read_text().split("## Fine-tune a shipped model")[1]
    script = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    shell = f'set -e; phasecast() {{ "{phasecast.path}" "$@"; }}\n{script}'
    subprocess.run(["bash", "-c", shell], cwd=tmp_path, check=True)

    scores = {
        row["method"]: float(row["value"]) for row in rows(tmp_path / "scores/scores.csv") if row["metric"] == "mse"
    }
    assert scores["model"] < scores["persistence"] / 10
    start = ["--from", tmp_path / "unseen.h5", "--duration", 200, "--out", tmp_path / "refused.h5"]
    assert "model.chi" in phasecast("forecast", "--model", "ternary", *start, code=2).stderr
