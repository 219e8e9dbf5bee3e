"""Times a batch of 128x128 trajectories beside Exponax on the same card, at equal error.

    PYTHONPATH=tests/bench python3 tests/gpu/exponax_race.py build-cuda/tests/bin/device_bench

The alloy, the errors and Exponax's settings are those of tests/bench/solver_peers.py. Neither side writes to disk
while it is timed. PhaseCast's time includes bringing its frames to the host, and Exponax's does not.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from solver_peers import distance, exponax_seconds_at

SIZE = 128
DEFAULT_TOLERANCE = 4e-6


def phasecast(program, starts, end, tolerance):
    with tempfile.TemporaryDirectory() as name:
        given, made = Path(name) / "starts", Path(name) / "frames"
        starts.tofile(given)
        seconds = float(subprocess.check_output([program, "batch", given, made, str(end), str(tolerance)]))
        return np.fromfile(made, "f4").reshape(len(starts), -1, SIZE, SIZE), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--batch", type=int, default=128)
    parser.add_argument("--end", type=int, default=500)
    arguments = parser.parse_args()
    program, end = arguments.program, arguments.end
    starts = np.random.default_rng(1).uniform(0.49, 0.51, (arguments.batch, SIZE, SIZE))

    truth, _ = phasecast(program, starts, end, 1e-9)
    frames, ours = phasecast(program, starts, end, DEFAULT_TOLERANCE)
    error = distance(frames, truth)
    print(f"PhaseCast: {len(starts)} trajectories to t = {end} in {ours:.3f} s, at error {error:.1e}", flush=True)
    if theirs := exponax_seconds_at(error, starts, end):
        print(f"Exponax: {theirs:.2f} s at that error, {theirs / ours:.1f} times PhaseCast (target 2)")
    else:
        print("Exponax: no run reached that error")


if __name__ == "__main__":
    main()
