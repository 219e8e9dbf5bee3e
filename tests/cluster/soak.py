"""Kills a campaign's ranks, launchers and drivers at random, and compares the end with an undisturbed run's.

The tests run short soaks. For a long one (`submit` needs root, for slurm/test-cluster):

    ./bootstrap exec python tests/cluster/soak.py run --kills 50
"""

import argparse
import os
import random
import signal
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import nullcontext
from itertools import count
from pathlib import Path

from campaigns import NETWORK, ROOT, SLOW, SMALL, Campaign, private_cluster

BRIEF = {"end": 60, "save_every": 10, "method": "euler"}
SETTINGS = {
    "data": {
        "alloys": {**SMALL, "split": {"train": 2, "test": 2}},
        "slow": {**SLOW, "simulation": {**SLOW["simulation"], "time": BRIEF}, "ranks": 2},
    },
    "models": {"m": {"data": "alloys", "network": NETWORK, "training": {"updates": 150}, "ranks": 2}},
    "studies": {"ahead": {"kind": "rollout", "from": 300}, "learning": {"kind": "learning"}},
}
CHECKPOINT_SECONDS = 0.1
STAGES = ("simulate", "summarise", "train", "evaluate", "report")


class Soak:
    def __init__(self, reference, command, kills, seed):
        self.command = command
        self.random = random.Random(seed)
        self.left = Counter(STAGES[kill % len(STAGES)] for kill in range(kills))
        self.victims = Counter()
        self.misses = Counter()  # Each halves the next wait, so that the briefest stage is hit too.
        self.tasks = len(reference.tasks())
        self.seconds = {"report": 0.1}
        for task in reference.tasks():
            self.seconds[task["stage"]] = max(self.seconds.get(task["stage"], 0), float(task["wall_seconds"]))

    def targets(self, campaign):
        """For each stage under way, its processes and their roles."""
        drivers, stages = [], {}
        for pid, words in campaign.processes().items():
            stage = next((stage for stage in STAGES if f"/tasks/{stage}-" in " ".join(words)), None)
            if stage:
                stages.setdefault(stage, []).append((pid, "rank" if "phasecast-" in words[0] else "launcher"))
            elif words[1] in ("run", "job"):
                drivers.append((pid, "driver"))
        if drivers and not stages and len(list(campaign.out.glob("tasks/*/record.json"))) == self.tasks:
            stages["report"] = []
        return {stage: processes + drivers for stage, processes in stages.items()}

    def strike(self, campaign):
        stages = [stage for stage in self.targets(campaign) if self.left[stage] > 0]
        if not stages:
            return time.sleep(0.005)
        stage = self.random.choice(stages)
        time.sleep(self.random.uniform(0, self.seconds[stage]) / 2 ** self.misses[stage])
        self.misses[stage] += 1
        if processes := self.targets(campaign).get(stage):
            pid, role = self.random.choice(processes)
            try:
                os.kill(pid, signal.SIGKILL)
            except ProcessLookupError:
                return
            self.misses[stage] = 0
            self.left[stage] -= 1
            self.victims[stage, role] += 1

    def run_once(self, campaign):
        command = campaign.command("run", "--cores=2", f"--checkpoint-every={CHECKPOINT_SECONDS}")
        driver = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        while driver.poll() is None:
            self.strike(campaign)
        return driver.returncode == 0

    def submit_once(self, campaign):
        campaign.submit(checkpoint_seconds=CHECKPOINT_SECONDS, max_array=1)
        while campaign.status()["active"]:
            until = time.monotonic() + 1
            while time.monotonic() < until:
                self.strike(campaign)
        return set(campaign.counts()) == {"finished"} and campaign.status()["report"]["state"] == "written"

    def complete(self, campaign):
        """Gives the command until the campaign is whole, and returns how often that was."""
        for commands in count(1):
            kills = self.victims.total()
            if self.run_once(campaign) if self.command == "run" else self.submit_once(campaign):
                return commands
            assert self.victims.total() > kills, "it failed undisturbed:\n" + campaign.logs()


def soak(program, folder, command, kills, seed=1):
    """Takes as many fresh campaigns as the kills need. Returns the victims, by stage and role."""
    reference = Campaign(program, folder / "undisturbed", SETTINGS)
    reference("run", "--cores=2")
    state = Soak(reference, command, kills, seed)
    for number in count(1):
        campaign = Campaign(program, folder / str(number), SETTINGS)
        commands = state.complete(campaign)
        campaign.assert_same_as(reference)
        print(f"campaign {number}: the same bits after {commands} commands; {state.victims.total()} kills so far")
        if state.victims.total() >= kills:
            return state.victims


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=["run", "submit"])
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/phasecast")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, private_cluster(2) if options.command == "submit" else nullcontext():
        victims = soak(options.program, Path(scratch), options.command, options.kills, options.seed)
    for (stage, role), times in sorted(victims.items()):
        print(f"{stage:10}{role:10}{times:3}")
