"""What the learning tests share."""

import csv
import json
import time
from pathlib import Path

import h5py
import numpy as np

FIXTURES = Path(__file__).parent / "fixtures"
TINY = {"filters": [4, 6], "hidden": 5}


def sets(settings):
    """--set options, with __ in a key for a dot."""
    pairs = (f"{key.replace('__', '.')}={json.dumps(value, default=str)}" for key, value in settings.items())
    return [word for pair in pairs for word in ("--set", pair)]


def wait_for(file, process):
    while not file.exists():
        assert process.poll() is None
        time.sleep(0.002)


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def losses(model, column):
    return np.array([float(row[column]) for row in rows(model.with_suffix(".loss.csv"))])


def frames(shard):
    """Each stored time's [field, x, y]."""
    with h5py.File(shard) as file:
        fields = np.stack([file["t0_fields"][name][0] for name in sorted(file["t0_fields"])], axis=1)
        return dict(zip(file["dimensions/time"][:].tolist(), fields.astype(float), strict=True))


def picture(frame):
    """The paper's colours: ternary red C, green A, blue B; binary blue A, yellow B."""
    a = frame[0]
    return np.clip([1 - a, 1 - a, a] if len(frame) == 1 else [1 - a - frame[1], a, frame[1]], 0, 1)
