"""Measures the solver's compute, halo and output costs on one and two ranks, and extrapolates them to thousands.

./bootstrap exec python tests/bench/scaling_model.py
"""

import json
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

import h5py

ROOT = Path(__file__).resolve().parents[2]
TRANSPORTS = {
    "shared memory": {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,sm"},
    "TCP": {
        "OMPI_MCA_pml": "ucx",
        "OMPI_MCA_opal_common_ucx_tls": "any",
        "OMPI_MCA_opal_common_ucx_devices": "any",
        "UCX_TLS": "self,tcp",
        "UCX_NET_DEVICES": "lo",
    },
}
ENDS = {16: 10000, 128: 5000, 256: 2000, 512: 600}  # By the side of a rank's block.
REDUCTIONS_PER_STEP = 5


def simulate(side, times, transport=None):
    """The wall time, and the solver's counts."""
    size, launcher = (2 * side, ["mpirun", "--allow-run-as-root", "-n", "2"]) if transport else (side, [])
    settings = [f"--set=grid.size=[{size}, {side}]", f"--set=time={json.dumps(times)}", "--quiet"]
    command = [*launcher, ROOT / "build/bin/phasecast", "simulate", ROOT / "configs/ternary.yaml", *settings]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([*command, f"--out={folder}/a.h5"], check=True, env=os.environ | TRANSPORTS.get(transport, {}))
        seconds = time.perf_counter() - start
        with h5py.File(f"{folder}/a.h5") as shard:
            return seconds, json.loads(shard["provenance"].attrs["counts"])


def best(*args):
    return min((simulate(*args) for _ in range(3)), key=lambda run: run[0])


def stage_cost(side, transport=None):
    """Seconds for each stage, and stages for each step. A very short run's time is taken off."""
    (start, first), (total, last) = (best(side, {"save_at": [end]}, transport) for end in (1e-3, ENDS[side]))
    stages = last["stages"] - first["stages"]
    return (total - start) / stages, stages / (last["steps"] - first["steps"])


alone = {side: stage_cost(side) for side in ENDS}
halo = {(side, name): stage_cost(side, name)[0] - alone[side][0] for side in ENDS for name in TRANSPORTS}
print("block, stages a step, microseconds a stage alone, and added by a neighbour over", " and ".join(TRANSPORTS))
for side, (seconds, stages) in alone.items():
    print(
        side, f"{stages:.0f}", *(f"{1e6 * cost:.1f}" for cost in (seconds, *(halo[side, name] for name in TRANSPORTS)))
    )

few, many = (best(1024, {"end": 10, "save_every": every})[0] for every in (10, 0.2))
per_value = (many - few) / (49 * 2 * 1024**2)
print(f"output, with its diagnostics: {1e9 * per_value:.1f} ns a value, {4e-6 / per_value:.0f} MB/s")

print("model: grid, ranks, then microseconds a stage and efficiency for each transport, and seconds to write a frame")
for grid, side in (4096, 512), (4096, 256), (4096, 128), (16384, 512), (16384, 256), (16384, 128):
    ranks, (seconds, stages), cells = (grid // side) ** 2, alone[side], []
    for name in TRANSPORTS:
        reductions = REDUCTIONS_PER_STEP / stages * math.log2(ranks) * halo[16, name]
        total = seconds + 2 * halo[side, name] + reductions
        cells += [f"{1e6 * total:.0f}", f"{seconds / total:.0%}"]
    print(grid, ranks, *cells, f"{per_value * 2 * grid**2:.2f}")
