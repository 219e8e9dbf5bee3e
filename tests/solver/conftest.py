import json
from types import SimpleNamespace

import h5py
import numpy as np
import pytest


def read_shard(path):
    with h5py.File(path) as shard:
        fields = shard["t0_fields"]
        return SimpleNamespace(
            times=shard["dimensions/time"][...],
            frames=np.stack([fields[name][0] for name in fields.attrs["field_names"]], axis=1),
            energy=shard["scalars/free_energy"][0],
            size=shard["scalars/domain_size"][0],
            final=shard["provenance/final_state"][...] if "final_state" in shard["provenance"] else None,
            counts=json.loads(shard["provenance"].attrs["counts"]),
        )


class Simulator:
    """Runs `phasecast simulate` in a test's folder, on a shipped configuration and KEY=VALUE overrides."""

    read = staticmethod(read_shard)

    def __init__(self, phasecast, configs, folder):
        self.phasecast, self.configs, self.folder = phasecast, configs, folder

    def arguments(self, name, sets, config="ternary", flags=()):
        overrides = [word for assignment in sets for word in ("--set", assignment)]
        return ["simulate", self.configs / f"{config}.yaml", "--out", self.folder / f"{name}.h5", *overrides, *flags]

    def run(self, name, *sets, config="ternary", flags=(), **options):
        return self.phasecast(*self.arguments(name, sets, config, flags), **options)

    def __call__(self, name, *sets, **options):
        self.run(name, *sets, **options)
        return read_shard(self.folder / f"{name}.h5")


@pytest.fixture
def simulate(phasecast, configs, tmp_path):
    return Simulator(phasecast, configs, tmp_path)
