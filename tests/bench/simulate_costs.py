"""What `phasecast simulate` costs beyond its kernels: start-up, output, a second rank, memory, and the implicit method.

./bootstrap exec python tests/bench/simulate_costs.py [startup] [output] [ranks] [memory] [implicit]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INSTANT = ("time.end=1e-9", "grid.size=[8, 8]")


def measure(command):
    """Seconds and peak bytes."""
    began = time.perf_counter()
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss * 1024


def simulate(*sets, ranks=1, flags=()):
    launcher = ["mpirun", "-n", str(ranks), *(["--allow-run-as-root"] * (os.geteuid() == 0))] * (ranks > 1)
    command = [*launcher, ROOT / "build/bin/phasecast", "simulate", ROOT / "configs/ternary.yaml", "--quiet", *flags]
    with tempfile.TemporaryDirectory() as folder:
        return measure([*command, "--out", f"{folder}/run.h5", *(word for s in sets for word in ("--set", s))])


def best_of(rounds, *runs):
    """The runs take turns, and each keeps its least time."""
    return [min(times) for times in zip(*([run()[0] for run in runs] for _ in range(rounds)), strict=True)]


def startup():
    with tempfile.TemporaryDirectory() as folder:
        source = "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }"
        subprocess.run(["mpicc", "-x", "c", "-", "-o", f"{folder}/bare"], input=source, text=True, check=True)
        bare, ours = best_of(7, lambda: measure([f"{folder}/bare"]), lambda: simulate(*INSTANT))
    print(f"start to end: {ours:.3f} s; a bare MPI program {bare:.3f} s")


def output():
    full, two_frames = best_of(9, simulate, lambda: simulate("time.save_every=5000"))
    print(f"the default run: {full:.3f} s, {1 - two_frames / full:.0%} of it for frames and their diagnostics")


def ranks():
    sets = ("grid.size=[512, 512]", "time.end=1000")
    runs = (lambda s=s, r=r: simulate(*s, ranks=r) for r in (1, 2) for s in (sets, INSTANT))
    one, one_start, two, two_start = best_of(3, *runs)
    one, two = one - one_start, two - two_start
    print(f"512x512 to t = 1000, less start-up: {one:.2f} s on one rank, {two:.2f} s on two, {one / two:.2f} times")


def memory():
    base = simulate(*INSTANT)[1]
    for size, cells in (("[2048, 2048]", 2048**2), ("[128, 128, 128]", 128**3)):
        for mobility in ("{AA: 1}", "{A: 1}"):
            sets = (f"grid.size={size}", f"model.mobility={mobility}", "time={end: 2e-4, save_every: 1e-4}")
            peak = simulate(*sets, flags=("--checkpoint-every", "0"))[1]
            print(f"{size}, mobility {mobility}: {(peak - base) / cells:.0f} bytes per cell, with checkpoints")


def implicit():
    def compare(name, *sets):
        adaptive, petsc = (simulate(*sets, f"time.method={method}")[0] for method in ("adaptive", "implicit"))
        print(f"{name}: adaptive {adaptive:.2f} s, implicit {petsc:.2f} s")

    compare("ternary 64x64 to t = 1000", "grid.size=[64, 64]", "time={save_at: [1000]}")
    start = "initial={formula: 0.5 + 0.3 * cos(pi * x / 4) * cos(pi * y / 8) + 0.1 * cos(pi * x / 8)}"
    for cells, end in ((16, 100000), (64, 100), (64, 100000), (256, 100)):
        grid = f"grid={{size: [{cells}, {cells // 4}], spacing: {8 / cells}, boundary: no_flux}}"
        name = f"binary, spacing 1/{cells // 8}, to t = {end}"
        compare(name, "model={kind: binary}", grid, start, f"time={{save_at: [{end}]}}")


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"
    for part in (startup, output, ranks, memory, implicit):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
