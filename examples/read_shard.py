"""Reads a shard with h5py: python examples/read_shard.py run.h5"""

import json
import sys

import h5py

with h5py.File(sys.argv[1]) as shard:
    settings = json.loads(shard["provenance"].attrs["configuration"])
    times = shard["dimensions/time"][:]
    energy = shard["scalars/free_energy"][0]
    last = shard["t0_fields/c_A"][0, -1]  # [x, y]; only this frame is read.

print(f"{settings['model']['kind']} alloy, {len(times)} frames of {last.shape}")
print(f"at t = {times[-1]:g}: mean of A {last.mean():.4f}, free energy {energy[-1]:.6g}")
