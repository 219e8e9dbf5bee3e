"""Trains a leap network and FluxNet (arXiv:2602.01941) on the same binary data, for the same processor time.

    git clone https://github.com/Lan-zs/FluxNet /tmp/FluxNet
    ./bootstrap exec python tests/bench/fluxnet.py --fluxnet /tmp/FluxNet

Both learn from 64x64 trajectories on one core, and roll out unseen 128x128 ones from t = 900. FluxNet-D is trained as
its authors train it for spinodal decomposition (AdamW; one step, a pushed-forward step and the agreement of its two
fluxes), with two changes that suit a short training: small batches and a cosine schedule. Each of its variants gets
the whole time, and the best counts.
"""

import argparse
import importlib.util
import json
import math
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
import torch
from torch.nn.functional import mse_loss

FIRST, EVERY, START, LEADS = 500, 50, 900, (200, 1000)
TRAJECTORIES, UNSEEN, BATCH = 200, 8, 4
# The first is its authors' middle network. The others are cheaper, and so get more updates.
VARIANTS = [
    {"leap": 50, "num_blocks": 4, "kernel_size": 5, "neighborhood_size": 5},
    {"leap": 50, "num_blocks": 4, "kernel_size": 3, "neighborhood_size": 5},
    {"leap": 200, "num_blocks": 4, "kernel_size": 3, "neighborhood_size": 9},
]


def frames(shard):
    with h5py.File(shard) as file:
        return torch.from_numpy(next(iter(file["t0_fields"].values()))[0])


def at(trajectories, moment):
    return trajectories[:, (moment - FIRST) // EVERY, None]


def simulate(program, folder, size, seeds):
    folder.mkdir()
    for seed in seeds:
        settings = {
            "model": {"kind": "binary"},
            "grid": {"size": [size, size]},
            "initial": {"seed": seed},
            "time": {"save_from": FIRST, "save_every": EVERY, "end": 2500},
        }
        (folder / "job.yaml").write_text(json.dumps(settings))
        subprocess.run(
            [program, "simulate", folder / "job.yaml", "--out", folder / f"{seed}.h5", "--quiet"], check=True
        )
    return sorted(folder.glob("*.h5"))


def train_ours(program, data, model, updates):
    """Returns its processor time, start-up and loading included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    options = ["--set", "network={kind: leap, filters: [32, 64, 64], shortest: 50, longest: 200}"]
    options += ["--set", f"training={{updates: {updates}, batch: 8}}"]
    subprocess.run([program, "train", "--data", data, "--out", model, *options, "--quiet"], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def forecast_ours(program, model, shard, lead):
    out = model.with_name(f"{shard.stem}+{lead}.h5")
    options = ["--from", shard, "--at", str(START), "--duration", str(lead), "--out", out, "--quiet"]
    subprocess.run([program, "forecast", "--model", model, *options], check=True)
    return frames(out)[-1:]


def train_fluxnet(module, data, seconds, leap, **shape):
    torch.manual_seed(1)
    bounds = {"lower_bound": data.min().item(), "upper_bound": data.max().item()}
    network = module.FluxNet_D(in_channels=1, base_channels=32, **shape, **bounds).to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.01, fused=True)
    gap, began, updates = leap // EVERY, time.process_time(), 0
    while (done := (time.process_time() - began) / seconds) < 1:
        optimiser.param_groups[0]["lr"] = 3e-3 * (1 + math.cos(math.pi * done)) / 2
        runs, starts = torch.randint(len(data), (BATCH,)), torch.randint(data.shape[1] - 2 * gap, (BATCH,))
        state = data[runs, starts, None]
        optimiser.zero_grad()
        for step in (1, 2):
            state, outflow, inflow = network(state.detach())
            (mse_loss(state, data[runs, starts + step * gap, None]) + mse_loss(outflow, inflow)).backward()
        optimiser.step()
        updates += 1
    return network.eval(), updates


@torch.no_grad()
def roll_out(network, state, steps):
    for _ in range(steps):
        state = network(state)[0]
    return state


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fluxnet", type=Path, required=True, help="a clone of its repository")
    parser.add_argument("--program", default=Path(__file__).resolve().parents[2] / "build/bin/phasecast")
    parser.add_argument("--updates", type=int, default=4000, help="of the leap network, which sets the time")
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    spec = importlib.util.spec_from_file_location("fluxnet", arguments.fluxnet / "src/models/fluxnet_d_2d.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    with tempfile.TemporaryDirectory() as name:
        folder, program = Path(name), arguments.program
        data = torch.stack([frames(shard) for shard in simulate(program, folder / "seen", 64, range(TRAJECTORIES))])
        shards = simulate(program, folder / "unseen", 128, range(1001, 1001 + UNSEEN))
        truth = torch.stack([frames(shard) for shard in shards])

        def report(label, forecasts):
            errors = np.array(
                [mse_loss(f, at(truth, START + lead)).item() for lead, f in zip(LEADS, forecasts, strict=True)]
            )
            print(
                f"{label}: " + ", ".join(f"{e:.3g} at +{lead}" for lead, e in zip(LEADS, errors, strict=True)),
                flush=True,
            )
            return errors

        report("persistence", [at(truth, START)] * len(LEADS))
        model = folder / "leap.safetensors"
        seconds = train_ours(program, folder / "seen", model, arguments.updates)
        forecasts = [torch.stack([forecast_ours(program, model, shard, lead) for shard in shards]) for lead in LEADS]
        ours = report(f"leap network, {arguments.updates} updates in {seconds:.0f} s", forecasts)
        theirs = []
        for variant in VARIANTS:
            network, updates = train_fluxnet(module, data, seconds, **variant)
            forecasts = [roll_out(network, at(truth, START), lead // variant["leap"]) for lead in LEADS]
            theirs.append(report(f"FluxNet {variant}, {updates} updates", forecasts))
        print("The leap network's error over FluxNet's best:", ours / np.nanmin(theirs, axis=0))


if __name__ == "__main__":
    main()
