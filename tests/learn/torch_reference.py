"""The paper's networks in plain PyTorch, written the obvious way, with none of PhaseCast's shortcuts."""

import json
from itertools import pairwise

import torch
from safetensors import safe_open
from torch import nn
from torch.nn import functional


class Recurrent(nn.Module):
    def __init__(self, cell, inputs, hidden, kernel):
        super().__init__()
        self.cell, self.width = cell, hidden
        gates = {"rnn": 1, "gru": 3, "lstm": 4}[cell] * hidden
        self.input = nn.Conv2d(inputs, gates, kernel, padding="same")
        self.hidden = nn.Conv2d(hidden, gates, kernel, padding="same", bias=False)

    def forward(self, sequence):
        h = c = torch.zeros_like(sequence[0][:, :1].expand(-1, self.width, -1, -1))
        if sequence[0].is_contiguous(memory_format=torch.channels_last):
            h = c = h.contiguous(memory_format=torch.channels_last)
        outputs = []
        for x in sequence:
            from_x, from_h = self.input(x), self.hidden(h)
            if self.cell == "rnn":
                h = torch.tanh(from_x + from_h)
            elif self.cell == "gru":
                (xr, xz, xn), (hr, hz, hn) = from_x.chunk(3, 1), from_h.chunk(3, 1)
                z = torch.sigmoid(xz + hz)
                h = (1 - z) * torch.tanh(xn + torch.sigmoid(xr + hr) * hn) + z * h
            else:
                i, f, g, o = (from_x + from_h).chunk(4, 1)
                c = torch.sigmoid(f) * c + torch.sigmoid(i) * torch.tanh(g)
                h = torch.sigmoid(o) * torch.tanh(c)
            outputs.append(h)
        return outputs


class Reference(nn.Module):
    def __init__(self, channels=3, cell="lstm", filters=(32, 64, 128), hidden=128, layers=1, kernel=3, **_):
        super().__init__()
        down = [channels, *filters]
        self.encoder = nn.ModuleList(nn.Conv2d(a, b, kernel, padding="same") for a, b in pairwise(down))
        inputs = [down[-1]] + [hidden] * (layers - 1)
        self.recurrent = nn.ModuleList(Recurrent(cell, width, hidden, kernel) for width in inputs)
        if filters:
            up = [hidden, *reversed(down[:-1])]
            self.decoder = nn.ModuleList(nn.ConvTranspose2d(a, b, kernel, 2, kernel // 2, 1) for a, b in pairwise(up))
        else:
            self.decoder = nn.ModuleList([nn.Conv2d(hidden, channels, kernel, padding="same")])

    def forward(self, frames):
        """From a list of [sample, channel, x, y] frames to the next."""
        sequence = frames
        for layer in self.encoder:
            sequence = [functional.max_pool2d(torch.relu(layer(x)), 2, ceil_mode=True) for x in sequence]
        for layer in self.recurrent:
            sequence = layer(sequence)
        x = sequence[-1]
        for layer in self.decoder[:-1]:
            x = torch.relu(layer(x))
        return torch.sigmoid(self.decoder[-1](x))[:, :, : frames[0].shape[2], : frames[0].shape[3]]


def load(path):
    with safe_open(path, "pt") as file:
        network = json.loads(file.metadata()["network"])
        weights = {name: file.get_tensor(name) for name in file.keys() if not name.startswith("adam.")}  # noqa: SIM118
    first = weights["encoder.0.weight" if network["filters"] else "recurrent.0.input.weight"]
    model = Reference(first.shape[1], **network)
    model.load_state_dict(weights)
    return model
