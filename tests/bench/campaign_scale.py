"""Times `plan`, `submit` and `status` on large campaigns, and how busy a sweep keeps its cores. It needs root.

./bootstrap exec python tests/bench/campaign_scale.py [commands] [busy]
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cluster"))
from campaigns import ROOT, Campaign, private_cluster, wait_until

PROGRAM = ROOT / "build/bin/phasecast"
COMPOSITIONS = {"initial.composition": {"simplex": 0.1}}


def timed(campaign, *args):
    start = time.perf_counter()
    campaign(*args)
    return time.perf_counter() - start


def best(campaign, *args):
    return min(timed(campaign, *args) for _ in range(3))


def commands(folder, tasks):
    """Nine tenths of the tasks are simulations, and the rest evaluations of one model."""
    data = {
        "simulation": {"time": {"save_every": 100}, "output": {"compression": 1}},  # Or the disk must hold them all.
        "sweep": {"sample": {"count": tasks // 10, "over": COMPOSITIONS}},
        "split": {"train": 8, "test": 1},
    }
    settings = {
        "data": {"alloys": data},
        "models": {"m": {"data": "alloys", "network": {"interval": 100}}},
        "studies": {"ahead": {"kind": "rollout", "from": 1000, "steps": 5}},
    }
    campaign = Campaign(PROGRAM, folder / str(tasks), settings)
    seconds = {"plan": best(campaign, "plan"), "submit": timed(campaign, "submit", "--site-set=options=[--hold]")}
    seconds["status, queued"] = best(campaign, "status")
    seconds["submit again"] = best(campaign, "submit")
    status = campaign.status()
    campaign("cancel")
    for line in campaign("plan", "--list").stdout.splitlines():  # Only the files' names matter to `status`.
        task = campaign.out / line.split()[2]
        task.mkdir(parents=True)
        (task / "trajectory.h5").touch()
        (task / "record.json").write_text('{"attempts": 1, "wall_seconds": 1.5, "cpu_seconds": 1.4, "cause": ""}')
    seconds["status, simulated"] = best(campaign, "status")
    arrays = len({job["array"] for job in status["jobs"]})
    print(f"{status['tasks']['all']['queued']} tasks, {arrays} calls of sbatch, {len(status['jobs'])} jobs")
    return seconds


def busy(folder):
    data = {
        "simulation": {"time": {"end": 5000, "save_every": 500}},
        "sweep": {"sample": {"count": 50, "over": COMPOSITIONS}, "grid.size": [[n, n] for n in (48, 64, 96, 160)]},
        "split": {"test": 1},
    }
    for command in "run", "submit":
        campaign = Campaign(PROGRAM, folder / command, {"data": {"alloys": data}})
        if command == "run":
            seconds = timed(campaign, "run", "--cores=2")
        else:
            campaign.submit(max_array=1, setup="date +%s.%N")
            wait_until((campaign.out / "report.html").exists, pause=0.5)
            campaign.finish()
            log = campaign.out / "slurm/1/logs/simulate.0.txt"
            seconds = log.stat().st_mtime - float(log.read_text().split()[0])
        wall, cpu = ([float(task[key]) for task in campaign.tasks()] for key in ("wall_seconds", "cpu_seconds"))
        print(
            f"{command}: {len(wall)} tasks of {min(wall):.2f} to {max(wall):.2f} s in {seconds:.1f} s on 2 cores: "
            f"{sum(wall) / (2 * seconds):.1%} held by a task, {sum(cpu) / (2 * seconds):.1%} computing"
        )


with tempfile.TemporaryDirectory() as scratch, private_cluster(2):
    parts = sys.argv[1:] or ["commands", "busy"]
    if "commands" in parts:
        small, large = commands(Path(scratch), 10_000), commands(Path(scratch), 100_000)
        for name in small:
            print(f"{name:20}{small[name]:6.2f} s {large[name]:6.2f} s {large[name] / small[name]:6.1f} times")
    if "busy" in parts:
        busy(Path(scratch))
