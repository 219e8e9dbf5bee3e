"""Times every command at a usual size and at ten times that, with its peak memory, and prints a Markdown table.

    ./bootstrap exec python tests/bench/growth.py [--inputs FOLDER] [PATTERN]

PATTERN, a regular expression, picks rows by "command: dimension". With --inputs, later calls reuse the rows' inputs.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SIDE, FRAMES, SHARDS, TASKS = 128, 101, 100, 1000
SMALL = {"model": {"kind": "binary"}, "grid": {"size": [32, 32]}, "time": {"end": 1400, "save_every": 100}}
LEAP = {"kind": "leap", "filters": [32, 64], "blocks": [1, 1], "interval": 10, "shortest": 10, "longest": 100}


def sets(**settings):
    return [f"--set={key}={json.dumps(value, default=str)}" for key, value in settings.items()]


def phasecast(*args):
    """Wall seconds, CPU seconds, the largest process's peak bytes, and what it printed."""
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen([options.program, *map(str, args)], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        log.seek(0)
        assert status == 0, log.read()
        return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, log.read() if "--list" in args else ""


def made(name, make):
    """An input, made when it is first needed."""
    path = options.inputs / name
    done = options.inputs / f"{name}.done"
    if not done.exists():
        make(path)
        done.touch()
    return path


def written(name, settings):
    return made(name, lambda path: path.write_text(json.dumps(settings)))


def simulation(cells=1, frames=1, end=2000):
    """The default alloy, with `frames` times FRAMES in the second half of its time, and `cells` times SIDE squared."""
    size = {1: [SIDE, SIDE], 10: [320, 512], 16: [512, 512], 160: [1280, 2048]}[cells]
    times = {"end": end, "save_from": end / 2, "save_every": end / 2 / (FRAMES - 1) / frames}
    return written(f"{cells}-{frames}-{end}.yaml", {"grid": {"size": size}, "time": times})


def shard(cells=1, frames=1):
    return made(f"{cells}-{frames}.h5", lambda path: phasecast("simulate", simulation(cells, frames), "--out", path))


def shards(times):
    def make(folder):
        numbers = range(times * SHARDS)
        files = [written(f"seed-{seed}.yaml", {**SMALL, "initial": {"seed": seed}}) for seed in numbers]
        phasecast("simulate", *files, *(f"--out={folder}/{seed}.h5" for seed in numbers))

    return made(f"shards-{times}", make)


def campaign(tasks):
    """In every ten tasks, a point's nine simulations and the evaluation of a shipped model on one of them."""
    sweep = {"initial.composition": [0.4 + point / tasks for point in range(tasks // 10)]}
    settings = {
        "data": {"alloys": {"simulation": SMALL, "sweep": sweep, "split": {"train": 8, "test": 1}}},
        "models": {"shipped": {"file": "binary", "data": "alloys"}},
        "studies": {
            "alloys": {"kind": "microstructures", "data": "alloys", "show": [1000]},
            "ahead": {"kind": "rollout", "from": 900, "steps": 5, "show": [1400]},
        },
    }
    return written(f"campaign-{tasks}.yaml", settings)


def finished(tasks):
    """A campaign and its folder, in which every task has the files of a real one of its stage."""

    def make(folder):
        real = made("real", lambda path: phasecast("run", campaign(10), "--out", path))
        examples = {task.name.split("-")[0]: task for task in (real / "tasks").iterdir()}
        phasecast("submit", campaign(tasks), "--out", folder, "--dry-run")
        for task in re.findall(r"tasks/((\w+)-\w+)", phasecast("plan", campaign(tasks), "--list")[-1]):
            shutil.copytree(examples[task[1]], folder / "tasks" / task[0], copy_function=os.link)
        phasecast("run", campaign(tasks), "--out", folder)

    return campaign(tasks), "--out", made(f"finished-{tasks}", make)


def imported(out, files, kind):
    """Our shards, read as any other code's HDF5 files."""
    names = "t0_fields/c_A" + ",t0_fields/c_B" * (kind == "ternary")
    physics = "--config", ROOT / f"configs/{kind}.yaml", *sets(grid={"spacing": 1, "boundary": "periodic"})
    layout = "--dataset", names, "--axes=trajectory,time,x,y", "--interval=10"
    return "import", *files, *layout, *physics, "--out", out / "set"


def train(out, data, network, updates):
    return (
        "train",
        "--data",
        data,
        "--out",
        out / "m.safetensors",
        *sets(network=network, training={"updates": updates}),
    )


def evaluate(out, data, model="ternary", **evaluation):
    return "evaluate", "--model", model, "--data", data, "--out", out, *sets(evaluation=evaluation)


def forecast(out, start, duration, *flags):
    return "forecast", "--model=ternary", "--from", start, "--duration", duration, "--out", out / "f.h5", *flags


def recurrent():
    return made("recurrent", lambda folder: phasecast(*train(folder, shard(), {}, 1))) / "m.safetensors"


def simulate(out, *size):
    return "simulate", simulation(*size), "--out", out / "s.h5"


CELLS, TIMES, FILES, JOBS = f"{SIDE}² cells", f"{FRAMES} frames", f"{SHARDS} shards", f"{TASKS} tasks"
TRAIN_LEAPS, EVALUATE_LEAPS = "`train`, 50 updates of a leap network", "`evaluate` a leap model"
# The command, what grows if anything does, and its arguments for an output folder and n = 1 or 10 times the usual size.
ROWS = [
    ("`simulate`", CELLS, lambda out, n: simulate(out, n)),
    ("`simulate`", TIMES, lambda out, n: simulate(out, 1, n)),
    ("`simulate`, to t = 100", "512² cells", lambda out, n: simulate(out, 16 * n, 0.1, 100)),
    ("`simulate`, nothing to do", CELLS, lambda out, n: ("simulate", simulation(n), "--out", shard(cells=n))),
    ("`inspect`", CELLS, lambda out, n: ("inspect", shard(cells=n))),
    ("`inspect`", TIMES, lambda out, n: ("inspect", shard(frames=n))),
    ("`inspect --all`", CELLS, lambda out, n: ("inspect", "--all", shard(cells=n))),
    ("`inspect --all`", TIMES, lambda out, n: ("inspect", "--all", shard(frames=n))),
    ("`inspect` a folder", FILES, lambda out, n: ("inspect", shards(n))),
    ("`render`", CELLS, lambda out, n: ("render", shard(cells=n), "--out", out)),
    ("`render`", TIMES, lambda out, n: ("render", shard(frames=n), "--out", out)),
    ("`import`", CELLS, lambda out, n: imported(out, [shard(cells=n)], "ternary")),
    ("`import`", TIMES, lambda out, n: imported(out, [shard(frames=n)], "ternary")),
    ("`import`", FILES, lambda out, n: imported(out, sorted(shards(n).glob("*.h5")), "binary")),
    ("`train`, 10 updates of the paper's network", CELLS, lambda out, n: train(out, shard(cells=n), {}, 10)),
    (TRAIN_LEAPS, CELLS, lambda out, n: train(out, shard(cells=n), LEAP, 50)),
    (TRAIN_LEAPS, TIMES, lambda out, n: train(out, shard(frames=n), LEAP, 50)),
    (TRAIN_LEAPS, FILES, lambda out, n: train(out, shards(n), {**LEAP, "interval": 100}, 50)),
    ("`evaluate` the paper's network", CELLS, lambda out, n: evaluate(out, shard(cells=n), recurrent(), every=50)),
    (EVALUATE_LEAPS, CELLS, lambda out, n: evaluate(out, shard(cells=n), interval=10)),
    (EVALUATE_LEAPS, TIMES, lambda out, n: evaluate(out, shard(frames=n), interval=10, every=10 / n)),
    (EVALUATE_LEAPS, FILES, lambda out, n: evaluate(out, shards(n), "binary", **{"from": 900})),
    ("`forecast`", CELLS, lambda out, n: forecast(out, shard(cells=n), 5000)),
    ("`forecast`", "50 frames", lambda out, n: forecast(out, shard(), 500 * n, "--leap=10", "--save-every=10")),
    ("`forecast --hybrid`", CELLS, lambda out, n: forecast(out, shard(cells=n), 5000, "--hybrid")),
    (
        "`forecast --hybrid`",
        "10 frames",
        lambda out, n: forecast(out, shard(), 2000 * n, "--hybrid", "--save-every=200"),
    ),
    ("`init`", None, lambda out, n: ("init", out / "study.yaml")),
    ("`schema`", None, lambda out, n: ("schema",)),
    ("`plan`", JOBS, lambda out, n: ("plan", campaign(n * TASKS))),
    ("`run`", "20 tasks", lambda out, n: ("run", campaign(20 * n), "--out", out, "--cores=1")),
    ("`run`, nothing to do", JOBS, lambda out, n: ("run", *finished(n * TASKS))),
    ("`submit --dry-run`", JOBS, lambda out, n: ("submit", campaign(n * TASKS), "--out", out, "--dry-run")),
    ("`status`", JOBS, lambda out, n: ("status", *finished(n * TASKS))),
    ("`report`", JOBS, lambda out, n: ("report", *finished(n * TASKS))),
]


def measure(arguments, size):
    """The least seconds, and their peak memory, of as many as five runs as begin within a second."""
    runs = []
    while len(runs) < 5 and sum(run[0] for run in runs) < 1:
        with tempfile.TemporaryDirectory() as folder:
            runs.append(phasecast(*arguments(Path(folder), size)))
    return min((run[1] if options.cpu else run[0], run[2]) for run in runs)


def print_table():
    print("| Command | Usual size | Time | At ten times | Ratio | Memory | At ten times |\n" + "|---" * 7 + "|")
    for command, dimension, arguments in ROWS:
        if not re.search(options.pattern, f"{command.replace('`', '')}: {dimension}"):
            continue
        usual, memory = measure(arguments, 1)
        if dimension is None:
            print(f"| {command} | | {usual:.2f} s | | | {memory / 1e6:.0f} MB | |", flush=True)
            continue
        tenfold, more = measure(arguments, 10)
        cells = f"{usual:.2f} s", f"{tenfold:.2f} s", f"{tenfold / usual:.1f}", f"{memory / 1e6:.0f} MB"
        print(f"| {command} | {dimension} | {' | '.join(cells)} | {more / 1e6:.0f} MB |", flush=True)


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("pattern", nargs="?", default="")
parser.add_argument("--inputs", type=Path, help="a folder in which to keep the inputs")
parser.add_argument("--program", type=Path, default=ROOT / "build/bin/phasecast")
parser.add_argument("--cpu", action="store_true", help="give CPU time, which other work disturbs less than wall time")
options = parser.parse_args()
os.environ["OMP_NUM_THREADS"] = "1"
with tempfile.TemporaryDirectory() as scratch:
    options.inputs = (options.inputs or Path(scratch)).resolve()
    options.inputs.mkdir(parents=True, exist_ok=True)
    print_table()
