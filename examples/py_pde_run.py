"""Writes Cahn-Hilliard trajectories with py-pde, for `phasecast import`. Needs `pip install py-pde h5py`.

python examples/py_pde_run.py runs 4
phasecast import runs/*.h5 --dataset data --times times --axes time,x,y --config examples/py_pde.yaml --out my_data
"""

import sys
from pathlib import Path

import numpy as np
import pde

folder, count = Path(sys.argv[1]), int(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
pde.config["default_backend"] = "scipy"  # For so small a grid, numba would take longer to compile than this to run.
grid = pde.UnitGrid([32, 24], periodic=True)
for seed in range(count):
    start = pde.ScalarField.random_uniform(grid, -0.2, 0.2, rng=np.random.default_rng(seed))
    storage = pde.FileStorage(folder / f"seed_{seed}.h5")
    equation = pde.CahnHilliardPDE(interface_width=1.25)
    equation.solve(start, t_range=80, dt=0.02, tracker=storage.tracker(2), backend="numpy", adaptive=False)
    storage.close()
