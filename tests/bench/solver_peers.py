"""Times `phasecast simulate` beside Exponax and py-pde: the paper's binary alloy, one core, a frame every 10.

    python -m venv /tmp/peers && /tmp/peers/bin/pip install exponax py-pde h5py
    /tmp/peers/bin/python tests/bench/solver_peers.py --size 128 --end 2000

Each solver's error is its RMS distance from its own converged run, averaged over the frames. Exponax's time is
interpolated to PhaseCast's error, at its best order. py-pde takes a step near its stability limit, whatever error
that gives. Start-up and compiling are left out. Only PhaseCast writes its frames, with their diagnostics, to disk.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

INTERVAL = 10


def distance(frames, truth):
    return float(np.sqrt(((frames - truth) ** 2).mean(axis=(-2, -1))).mean())


def phasecast(program, start, end, **stepping):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.save(folder / "start.npy", start)
        settings = {"model": {"kind": "binary"}, "grid": {"size": start.shape}, "initial": {"file": "start.npy"}}
        (folder / "run.yaml").write_text(json.dumps({**settings, "time": {"end": end, **stepping}}))
        began = time.perf_counter()
        subprocess.run([program, "simulate", folder / "run.yaml", "--out", folder / "run.h5", "--quiet"], check=True)
        seconds = time.perf_counter() - began
        with h5py.File(folder / "run.h5") as shard:
            return shard["t0_fields/c_A"][0], seconds


def exponax(start, end, order, steps_per_frame):
    """`start` is one field, or a batch of them."""
    import exponax as ex
    import jax

    # Both peers solve for 2c - 1, whose potential is its cube less itself.
    size, step = start.shape[-1], INTERVAL / steps_per_frame
    stepper = ex.stepper.reaction.CahnHilliard(
        2, size, size, step, diffusivity=1, gamma=1, order=order, dealiasing_fraction=1
    )
    rollout = ex.rollout(ex.RepeatedStepper(stepper, steps_per_frame), end // INTERVAL, include_init=True)
    field = jax.device_put((2 * start[..., None, :, :] - 1).astype("f4"))
    compiled = jax.jit(jax.vmap(rollout) if start.ndim == 3 else rollout).lower(field).compile()
    began = time.perf_counter()
    frames = compiled(field).block_until_ready()
    seconds = time.perf_counter() - began
    return (np.asarray(frames)[..., 0, :, :] + 1) / 2, seconds


def py_pde(start, end, step):
    import pde

    field = pde.ScalarField(pde.UnitGrid(start.shape, periodic=True), 2 * start - 1)
    solver = pde.EulerSolver(pde.CahnHilliardPDE(interface_width=1), backend="numba", adaptive=False)
    advance = solver.make_stepper(field, step)
    advance(field.copy(), 0, step)
    frames = [field.data.copy()]
    began = time.perf_counter()
    for frame in range(end // INTERVAL):
        advance(field, frame * INTERVAL, (frame + 1) * INTERVAL)
        frames.append(field.data.copy())
    seconds = time.perf_counter() - began
    return (np.array(frames) + 1) / 2, seconds


def exponax_seconds_at(error, start, end):
    """None if no run is as accurate, as when a finely balanced neck breaks in some runs and not in others."""
    truth, _ = exponax(start, end, 4, 80)
    times = []
    # Each ladder starts near its order's longest stable step.
    for order, ladder in {2: (40, 80), 3: (28, 32, 48), 4: (24, 32)}.items():
        runs = (exponax(start, end, order, steps) for steps in ladder)
        points = sorted((distance(frames, truth), seconds) for frames, seconds in runs if np.isfinite(frames).all())
        print(f"  Exponax, order {order}:", ", ".join(f"{e:.1e} in {s:.2f} s" for e, s in points), flush=True)
        if points and points[0][0] <= error:
            times.append(np.exp(np.interp(np.log(error), *np.log(points).T)))
    return min(times, default=None)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", default=Path(__file__).resolve().parents[2] / "build/bin/phasecast")
    parser.add_argument("--size", type=int, default=128)
    parser.add_argument("--end", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    program, end = arguments.program, arguments.end
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    start = np.random.default_rng(arguments.seed).uniform(0.49, 0.51, (arguments.size, arguments.size))

    startup = min(phasecast(program, start[:4, :4], 1e-6)[1] for _ in range(5))
    ours = min(phasecast(program, start, end)[1] for _ in range(5)) - startup
    error = distance(phasecast(program, start, end)[0], phasecast(program, start, end, tolerance=1e-9)[0])
    print(f"PhaseCast: {ours:.3f} s at error {error:.1e}", flush=True)

    if theirs := exponax_seconds_at(error, start, end):
        print(f"Exponax: {theirs:.2f} s at that error, {theirs / ours:.1f} times PhaseCast", flush=True)
    else:
        print("Exponax: no run reached that error", flush=True)

    # Euler's error is proportional to its step, so two runs give the converged one.
    (coarse, theirs), (fine, _) = py_pde(start, end, 1 / 50), py_pde(start, end, 1 / 100)
    error = distance(coarse, 2 * fine - coarse)
    print(f"py-pde: {theirs:.2f} s at error {error:.1e}, {theirs / ours:.1f} times PhaseCast")


if __name__ == "__main__":
    main()
