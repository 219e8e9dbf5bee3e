"""Times a training step of the paper's ConvLSTM (batch 4, 128x128, float32) beside Keras and PyTorch on one core.

    python -m venv /tmp/keras && /tmp/keras/bin/pip install tensorflow-cpu 'numpy<2.4'
    ./bootstrap exec python tests/bench/training.py --keras-python /tmp/keras/bin/python

PhaseCast runs as users run it, reading a shard ten times its cache. The peers are given one batch in memory.
The contestants take turns, and each keeps its best round.
"""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

HERE = Path(__file__).resolve().parent
FRAMES, UPDATES_PER_EPOCH, PARAMETERS = 42, 10, 1_366_531
CACHE_MB = FRAMES * 128 * 128 * 3 * 4 / 2**20 / 10
ONE_CORE = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
TWO_RANKS = ["mpirun", "-n", "2", *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]


def cpu_seconds(stat):
    user, system = Path(stat).read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def phasecast(launcher, program, shard):
    """Seconds per step, and the share of the time that threads other than the first, which do the loading, ran."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--data", shard, "--set", "training.epochs=6", "--cache-mb", str(CACHE_MB), "--quiet"]
        with subprocess.Popen([*launcher, program, "train", "--out", f"{folder}/m.safetensors", *options]) as process:
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            home = f"/proc/{process.pid}"
            loading = cpu_seconds(f"{home}/stat") - cpu_seconds(f"{home}/task/{process.pid}/stat")
        assert process.returncode == 0
        with open(f"{folder}/m.loss.csv") as table:
            clock = [float(row["seconds"]) for row in csv.DictReader(table)]
    return statistics.median(b - a for a, b in pairwise(clock)) / UPDATES_PER_EPOCH, loading / clock[-1]


def peer(python, name):
    done = subprocess.run([*ONE_CORE, python, HERE / "training_peer.py", name], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    parameters, seconds = done.stdout.split()
    assert int(parameters) == PARAMETERS
    return float(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", default=HERE.parent.parent / "build/bin/phasecast")
    parser.add_argument("--keras-python", default=sys.executable, help="a Python that has TensorFlow")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"

    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        config, shard = Path(folder, "run.yaml"), Path(folder, "run.h5")
        config.write_text(f"time: {{save_from: 500, end: {490 + 10 * FRAMES}}}")
        subprocess.run([arguments.program, "simulate", config, "--out", shard, "--quiet"], check=True)
        for _ in range(arguments.rounds):
            one, loading = phasecast(ONE_CORE, arguments.program, shard)
            two, _ = phasecast(TWO_RANKS, arguments.program, shard)
            rounds.append((one, two, peer(sys.executable, "pytorch"), peer(arguments.keras_python, "keras"), loading))
            print("round:", *(f"{value:.4f}" for value in rounds[-1]), file=sys.stderr)

    one, two, pytorch, keras, loading = map(min, zip(*rounds, strict=True))
    print(f"PhaseCast, one rank     {one * 1e3:6.1f} ms per step, {loading:.1%} of it loading")
    print(f"PhaseCast, two ranks    {two * 1e3:6.1f} ms, {one / two:.2f} times as fast")
    print(f"PyTorch, channels last  {pytorch * 1e3:6.1f} ms, {pytorch / one:.2f} times as long")
    print(f"Keras on TensorFlow     {keras * 1e3:6.1f} ms, {keras / one:.2f} times as long")


if __name__ == "__main__":
    main()
