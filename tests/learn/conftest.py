"""Small trajectories and models for the learning tests."""

import pytest
from learning import TINY, sets


@pytest.fixture(scope="session")
def simulate(phasecast, tmp_path_factory):
    """A ternary trajectory of 13 frames that separates within them, unless the settings say otherwise."""
    folder = tmp_path_factory.mktemp("shards")
    config = folder / "base.yaml"
    config.write_text("grid: {size: [26, 21]}\ninitial: {noise: 0.1}\ntime: {end: 120, save_every: 10}\n")

    def run(name, ranks=1, **settings):
        phasecast("simulate", config, "--out", folder / name, *sets(settings), ranks=ranks)
        return folder / name

    return run


@pytest.fixture(scope="session")
def ternary(simulate):
    return simulate("ternary.h5", initial__composition={"A": 0.33, "B": 0.33})


@pytest.fixture(scope="session")
def unseen(simulate):
    return simulate("unseen.h5", initial__seed=2, initial__composition={"A": 0.3, "B": 0.4}, grid__size=[16, 24])


@pytest.fixture(scope="session")
def binary(simulate):
    return simulate("binary.h5", model__kind="binary")


@pytest.fixture(scope="session")
def train(phasecast):
    def run(out, data, *options, ranks=1, code=0, **settings):
        settings = {"network": TINY, "data": data, **settings}
        return phasecast("train", "--out", out, *sets(settings), *options, ranks=ranks, code=code)

    return run


@pytest.fixture(scope="session")
def model(train, ternary, unseen, tmp_path_factory):
    out = tmp_path_factory.mktemp("model") / "tiny.safetensors"
    train(out, {"train": ternary, "valid": unseen}, training={"epochs": 30, "learning_rate": 0.01})
    return out
