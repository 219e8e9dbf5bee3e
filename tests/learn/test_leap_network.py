"""The leap network and its training, against an independent implementation that loads our files."""

import signal
import subprocess
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
import torch
from leap_reference import Network, Soap, all_components
from learning import frames, losses, sets, wait_for
from safetensors.torch import load_file

SMALL = {"kind": "leap", "filters": [32, 64], "blocks": [1, 1], "shortest": 50, "longest": 50}
TIMES = {"save_from": 400, "save_every": 50, "end": 550}
TERNARY = {"initial__composition": {"A": 0.45, "B": 0.25}}
BINARY = {"model__kind": "binary", "initial__composition": 0.6}
CASES = {
    "ternary": (TERNARY | {"grid__size": [32, 24]}, {}),
    "a size that pooling does not divide": (TERNARY | {"grid__size": [27, 14]}, {}),
    "binary, with a wall": (BINARY | {"grid__size": [20, 33], "grid__boundary": ["periodic", "no_flux"]}, {}),
    "three levels, no potential": (
        BINARY | {"grid__size": [32, 16]},
        {"filters": [32, 32, 32], "blocks": [2, 1, 1], "potential": False},
    ),
    "chi as an input": (
        TERNARY | {"grid__size": [24, 24], "model__chi": {"AB": 3.7, "BC": 3.7, "AC": 3.7}},
        {"conditions": ["chi"]},
    ),
}


@pytest.fixture(scope="module", params=enumerate(CASES.values()), ids=CASES)
def case(request, simulate, train):
    """A shard, a briefly trained model, and what the reference must know of the physics."""
    number, (simulation, network) = request.param
    shard = simulate(f"case{number}.h5", time=TIMES, **simulation)
    model = shard.with_suffix(".safetensors")
    train(model, shard, network=SMALL | network, training={"updates": 10})
    periodic = [side == "periodic" for side in simulation.get("grid__boundary", ["periodic"] * 2)]
    return shard, model, {"periodic": periodic, "chi": simulation.get("model__chi", {"AB": 3.5})["AB"]}


def test_a_forecast_matches_pytorch(phasecast, case, tmp_path):
    shard, model, physics = case
    phasecast("forecast", "--model", model, "--from", shard, "--at", 450, "--duration", 50, "--out", tmp_path / "f.h5")
    start = frames(shard)[450]
    exact = Network(model).leap(torch.tensor(start), 50, **physics).detach().numpy()
    assert np.abs(exact - start).max() > 1e-3
    np.testing.assert_allclose(frames(tmp_path / "f.h5")[500], exact, rtol=0, atol=2e-6)  # Float32, against float64.


def follow(train, case, out, optimiser, make_optimiser, updates):
    """Trains on with both. Gives each weight's distance from the reference's, over the distance that it has moved."""
    shard, model, physics = case
    training = {"updates": updates, "optimiser": optimiser, "learning_rate": 1e-5, "schedule": "constant"}
    train(out, shard, start_from=model, network={}, training=training | {"augment": False})

    reference, truth = Network(model), torch.tensor(np.array(list(frames(shard).values())))
    descent = make_optimiser(reference.weights.values())
    for logged in losses(out, "train_loss"):
        descent.zero_grad()
        error = 0
        for chain in truth[:3], truth[1:], truth[2:]:
            state, share = chain[0], 1 / 3 / (len(chain) - 1)
            for before, after in pairwise(chain):
                state = reference.leap(state, 50, **physics)
                miss = (all_components(state) - all_components(after)).square().mean()
                (share * (miss / ((after - before).square().mean() + 1e-4)).sqrt()).backward()
                error += share * (state - after).square().mean().item()
        assert logged == pytest.approx(error, rel=2e-3)
        descent.step()
    first = load_file(model)
    return {
        name: ((weight - reference.weights[name]).norm() / (weight - first[name]).norm()).item()
        for name, weight in load_file(out).items()
    }


@pytest.mark.parametrize("threads", [1, 2], ids=["Winograd", "LibTorch's convolution"])
def test_training_follows_pytorchs_gradients(train, case, tmp_path, monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
    adam = partial(torch.optim.AdamW, lr=1e-5, eps=1e-7, weight_decay=0.05)
    strays = follow(train, case, tmp_path / "tuned.safetensors", "adam", adam, 3)
    assert max(strays.values()) < 0.02, strays  # Adam magnifies the rounding of the few gradients that are nearly 0.


def test_soap_follows_its_definition(train, case, tmp_path):
    strays = follow(train, case, tmp_path / "tuned.safetensors", "soap", partial(Soap, lr=1e-5, weight_decay=0.05), 6)
    # Where a covariance is singular, rounding chooses its eigenvectors. Plain Adam strays by about 1.
    assert np.median([stray for name, stray in strays.items() if "steering" not in name]) < 0.1, strays


@pytest.fixture(scope="module")
def data(simulate):
    times = {"save_from": 300, "save_every": 50, "end": 1000}
    train = [simulate(f"alloy{n}.h5", time=times, grid__size=[32, 32], initial__seed=n, **BINARY) for n in range(8)]
    return {"train": train[1:], "valid": train[0]}


LEAPS = SMALL | {"filters": [32, 32], "longest": 200}


def test_ranks_draw_the_same_leaps_and_reach_the_same_loss(train, data, tmp_path):
    models = [tmp_path / f"{ranks}.safetensors" for ranks in (1, 2, 3, 4)]
    for ranks, out in enumerate(models, 1):
        train(out, data, ranks=ranks, network=LEAPS, training={"updates": 5, "batch": 3, "optimiser": "adam"})
        for column, rounding in ("persistence_loss", 1e-6), ("train_loss", 1e-3), ("valid_loss", 1e-2):
            assert losses(out, column) == pytest.approx(losses(models[0], column), rel=rounding)


def test_soap_resumes_to_the_same_bits(phasecast, train, data, tmp_path):
    settings = {"network": LEAPS, "training": {"updates": 100}}
    whole, parts = tmp_path / "whole.safetensors", tmp_path / "parts.safetensors"
    train(whole, data, **settings)
    command = phasecast.command("train", "--out", parts, "--checkpoint-every", 0.1, *sets(settings | {"data": data}))
    with subprocess.Popen(command) as process:
        wait_for(parts.with_suffix(".checkpoint"), process)
        process.send_signal(signal.SIGUSR1)
        assert process.wait(60) == 75
    basis = load_file(parts.with_suffix(".checkpoint"))["adam.basis.0.decoder.output.weight"]
    assert (basis.T @ basis - torch.eye(32)).abs().max() < 1e-5 < (basis - torch.eye(32)).abs().max()
    train(parts, data, **settings)
    assert parts.read_bytes() == whole.read_bytes()


def test_soap_trains_on_several_ranks(train, data, tmp_path):
    out = tmp_path / "model.safetensors"
    train(out, data, ranks=2, network=LEAPS, training={"updates": 150})
    assert losses(out, "train_loss")[-2] < 0.8 * losses(out, "persistence_loss")[-2]


def test_a_training_that_diverges_says_so(train, data, tmp_path):
    said = train(tmp_path / "m.safetensors", data, network=LEAPS, training={"learning_rate": 1e30}, code=3).stderr
    assert "lower training.learning_rate" in said


def test_data_without_a_leap_in_range_is_refused(train, data, tmp_path):
    said = train(tmp_path / "m.safetensors", data, network=LEAPS | {"shortest": 10, "longest": 40}, code=2).stderr
    assert "no 2 frames lie 10 to 40 apart" in said


def test_a_condition_that_the_physics_lacks_is_refused(train, data, tmp_path):
    said = train(tmp_path / "m.safetensors", data, network=LEAPS | {"conditions": ["chi"]}, code=2).stderr
    assert "has no chi (network.conditions)" in said
