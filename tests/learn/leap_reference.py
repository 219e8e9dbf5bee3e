"""The leap network in plain PyTorch and float64, for the default energies, written from docs/leap.md."""

import itertools
import json
import math

import numpy as np
import torch
from safetensors import safe_open
from torch.nn import functional


def continued(cells, periodic, multiple):
    """Which cell each place of the canvas shows."""
    period = list(range(cells)) + ([] if periodic else list(reversed(range(cells))))
    length = min(math.lcm(len(period), multiple), math.ceil((cells + 128) / multiple) * multiple)
    ahead = (length + cells) // 2
    return [period[place % len(period)] for place in [*range(ahead), *range(ahead - length, 0)]]


def laplacian(fields, periodic):
    result = 0
    for axis, wraps in enumerate(periodic, 1):
        widths = [(1, 1) if other == axis else (0, 0) for other in range(3)]
        result += np.diff(np.pad(fields, widths, "wrap" if wraps else "edge"), 2, axis)
    return torch.tensor(result)


def potential(fields, periodic, chi):
    """Over its unit. The paper's alloys, on cells of size 1."""
    bent = laplacian(fields.numpy(), periodic)
    if len(fields) == 1:
        return 16 * (2 * fields * (1 - fields) * (1 - 2 * fields) - bent)
    rest = 1 - fields.sum(0)
    return 4 * ((fields / rest).log() + chi * (rest - fields) - 8 * (bent + bent.sum(0)))


def conserving_softmax(logits, means):
    shift = torch.zeros(len(logits), dtype=torch.float64)
    for _ in range(8):
        shares = torch.cat([logits + shift[:, None, None], torch.zeros_like(logits[:1])]).softmax(0)[:-1]
        flat = shares.flatten(1)
        response = torch.diag(flat.mean(1)) - flat @ flat.T / flat.shape[1]
        shift = shift + torch.linalg.solve(response, means - flat.mean(1))
    return shares


def all_components(fields):
    return torch.cat([fields, 1 - fields.sum(0, keepdim=True)])


class Network:
    def __init__(self, path):
        with safe_open(path, "pt") as file:
            self.settings = json.loads(file.metadata()["network"])
            self.weights = {name: file.get_tensor(name).double().requires_grad_() for name in file.keys()}  # noqa: SIM118

    def convolve(self, name, image):
        return functional.conv2d(functional.pad(image, [1] * 4, "circular"), self.weights[f"{name}.weight"])

    def refine(self, part, level, image, steering):
        for block in range(self.settings["blocks"][level]):
            name = f"{part}.{level}.{block}"
            hidden = self.convolve(f"{name}.first", image)
            gain, offset = (self.weights[f"{name}.steering.weight"] @ steering)[:, None, None].chunk(2)
            a, b = (hidden / (0.1 + hidden.square().mean(0)).sqrt() * (1 + gain) + offset).chunk(2)
            image = image + self.convolve(f"{name}.second", torch.cat([a * b, functional.silu(b)]))
        return image

    def unet(self, image, steering, level=0):
        image = self.refine("encoder", level, self.convolve(f"encoder.{level}.entry", image), steering)
        if level + 1 == len(self.settings["filters"]):
            return image
        coarse = self.convolve(
            f"decoder.{level}.entry", self.unet(functional.avg_pool2d(image, 2), steering, level + 1)
        )
        return self.refine("decoder", level, image + coarse.repeat_interleave(2, 1).repeat_interleave(2, 2), steering)

    def leap(self, start, duration, periodic, chi=3.5):
        """Gradients reach the weights, but not `start`. The components' means must lie well apart."""
        components = all_components(start.detach())
        order = components.mean((1, 2)).argsort()
        fields = components[order[:-1]]
        floor, span = (-0.2, 1.4) if len(fields) == 1 else (1e-5, 1 - 3e-5)
        shares = (fields - floor) / span
        logits = (shares / (1 - shares.sum(0))).log()
        mu = potential(fields, periodic, chi)
        second = mu / (1 + mu.square() / 16).sqrt() if self.settings["potential"] else logits
        planes = torch.cat([3 * (shares - 1 / len(components)), second])

        multiple = 2 ** (len(self.settings["filters"]) + 1)
        xs, ys = itertools.starmap(continued, zip(start.shape[1:], periodic, [multiple] * 2, strict=True))
        steering = [3 * math.log10(duration / 200) ** power for power in range(4)]
        steering += [chi - 3.5] * 3 * len(self.settings["conditions"])
        image = self.unet(functional.pixel_unshuffle(planes[:, xs][:, :, ys], 4), torch.tensor(steering).double())
        output = functional.pixel_shuffle(self.convolve("decoder.output", image), 4)
        added, scaled = output[:, : start.shape[1], : start.shape[2]].chunk(2)

        logits = logits + 2 * duration / (duration + 500) * (added + logits / 2 * scaled)
        result = floor + span * conserving_softmax(logits, shares.mean((1, 2)))
        return all_components(result)[order.argsort()[:-1]]


class Soap(torch.optim.Optimizer):
    """Adam in the eigenvectors of the gradients' covariance along each axis, for the first 32 updates."""

    def __init__(self, weights, lr, weight_decay):
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})
        self.updates = 0

    @staticmethod
    def turned(tensor, matrices):
        for matrix in matrices:
            tensor = torch.tensordot(tensor, matrix, ([0], [0]))
        return tensor

    @torch.no_grad()
    def step(self):
        self.updates += 1
        for weight in self.param_groups[0]["params"]:
            gradient, state = weight.grad.reshape(*weight.shape[:2], -1), self.state[weight]
            bases = state.get("bases", [torch.eye(size).double() for size in gradient.shape])
            for axis, size in enumerate(gradient.shape):
                rows = gradient.movedim(axis, 0).reshape(size, -1)
                state[axis] = 0.99 * state.get(axis, 0) + 0.01 * rows @ rows.T
            mean = 0.95 * state.get("mean", 0) + 0.05 * self.turned(gradient, bases)
            variance = 0.99 * state.get("variance", 0) + 0.01 * self.turned(gradient, bases).square()
            step = mean / (1 - 0.95**self.updates) / ((variance / (1 - 0.99**self.updates)).sqrt() + 1e-12)
            step = self.turned(step, [basis.T for basis in bases]).view_as(weight)
            weight -= self.defaults["lr"] * (step + self.defaults["weight_decay"] * weight)
            if self.updates.bit_count() == 1:
                state["bases"] = [torch.linalg.eigh(state[axis]).eigenvectors for axis in range(3)]
                overlaps = [old.T @ new for old, new in zip(bases, state["bases"], strict=True)]
                mean, variance = (
                    self.turned(mean, overlaps),
                    self.turned(variance, [part.square() for part in overlaps]),
                )
            state.update(mean=mean, variance=variance)
