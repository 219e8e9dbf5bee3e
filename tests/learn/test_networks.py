"""The networks and their optimiser against an independent implementation that loads our files."""

import numpy as np
import pytest
import torch
import torch_reference
from learning import FIXTURES, TINY, frames, losses, picture
from safetensors.torch import load_file, save_file

NETWORKS = {
    "the paper's lstm": ({}, (32, 40)),
    "the paper's gru": ({"cell": "gru"}, (32, 40)),
    "the paper's rnn": ({"cell": "rnn"}, (32, 40)),
    "the paper's lstm with no autoencoder": ({"filters": []}, (13, 10)),
    "a size that pooling does not divide": ({"filters": [16, 48, 32], "hidden": 16}, (37, 19)),
    "deep, on three frames": ({**TINY, "cell": "gru", "layers": 2, "input_frames": 3, "kernel": 5}, (9, 14)),
    "one frame of compositions": ({**TINY, "input_frames": 1, "representation": "compositions"}, (2, 7)),
}


def assert_close(ours, exact, name):
    # Float32 sums of about a thousand terms, against float64.
    assert (ours - exact).abs().max() <= 5e-5 * exact.abs().max(), name


@pytest.fixture(scope="module")
def check_against_pytorch(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")

    def check(model, inputs, size, channels):
        torch.manual_seed(1)
        window = torch.rand(inputs + 1, 3, *size, channels)
        save_file({"inputs": window[:-1].clone(), "targets": window[-1].clone()}, folder / "batch")
        program("tests/bin/network_probe")(model, folder / "batch", folder / "results")
        ours = load_file(folder / "results")

        reference = torch_reference.load(model).double()
        *past, target = window.double().permute(0, 1, 4, 2, 3)
        forecast = reference(past)
        (forecast - target).square().mean().backward()
        assert_close(ours["forecast"].permute(0, 3, 1, 2), forecast, "forecast")
        for name, weight in reference.named_parameters():
            assert_close(10 * ours[f"adam.mean.{name}"], weight.grad, name)

    return check


@pytest.mark.parametrize(("network", "size"), NETWORKS.values(), ids=NETWORKS)
def test_outputs_and_gradients_match_pytorch(train, ternary, check_against_pytorch, tmp_path, network, size):
    model = tmp_path / "model.safetensors"
    train(model, ternary, network=network, training={"updates": 1})
    check_against_pytorch(model, network.get("input_frames", 2), size, 2 if "representation" in network else 3)


def test_a_model_of_format_version_1_still_opens(check_against_pytorch):
    check_against_pytorch(FIXTURES / "version_1.safetensors", 2, (8, 8), 3)


@pytest.mark.parametrize("schedule", ["constant", "cosine"])
def test_training_follows_pytorchs_adam(train, ternary, model, tmp_path, schedule):
    tuned = tmp_path / "tuned.safetensors"
    train(tuned, ternary, start_from=model, training={"updates": 6, "batch": 11, "schedule": schedule})

    reference = torch_reference.load(model).double()
    adam = torch.optim.Adam(reference.parameters(), 5e-4, eps=1e-7)
    decay = torch.optim.lr_scheduler.CosineAnnealingLR(adam, 6, eta_min=0 if schedule == "cosine" else 5e-4)
    pictures = torch.tensor(np.array([picture(frame) for frame in frames(ternary).values()]))
    for logged in losses(tuned, "train_loss"):
        adam.zero_grad()
        loss = (reference([pictures[:-2], pictures[1:-1]]) - pictures[2:]).square().mean()
        assert logged == pytest.approx(loss.item(), rel=1e-4)
        loss.backward()
        adam.step()
        decay.step()
    for name, weight in load_file(tuned).items():
        assert (weight - reference.state_dict()[name]).abs().max() < 1e-5, name  # Of a journey of up to 3e-3.

    persistence = (pictures[2:] - pictures[1:-1]).square().mean()
    linear = (pictures[2:] - 2 * pictures[1:-1] + pictures[:-2]).square().mean()
    assert losses(tuned, "persistence_loss") == pytest.approx(persistence.item(), rel=1e-4)
    assert losses(tuned, "linear_loss") == pytest.approx(linear.item(), rel=1e-4)


def test_first_weights_are_hes_and_follow_the_seed(train, ternary, tmp_path):
    def first(seed):
        out = tmp_path / f"{seed}.safetensors"
        train(out, ternary, network={}, training={"seed": seed, "updates": 1, "learning_rate": 1e-30})
        return load_file(out)

    one, two = first(1), first(2)
    assert sum(weight.numel() for weight in one.values()) == 1_366_531
    for name, fan_in in ("encoder.1.weight", 32 * 9), ("recurrent.0.hidden.weight", 128 * 9):
        assert one[name].std() == pytest.approx((2 / fan_in) ** 0.5, rel=0.03)
        assert torch.corrcoef(torch.stack([one[name].flatten(), two[name].flatten()]))[0, 1].abs() < 0.04
