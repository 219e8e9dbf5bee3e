"""A campaign and its folder, as a user drives them."""

import csv
import json
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import yaml
from safetensors.numpy import load_file

ROOT = Path(__file__).resolve().parents[2]
TEST_SITE = ROOT / "slurm/sites/test-cluster.yaml"

SMALL = {"simulation": {"grid": {"size": [24, 20]}, "time": {"end": 600, "save_every": 100}}}
# Euler's method takes about a second over this, which leaves time to interrupt it.
SLOW = {
    "simulation": {"grid": {"size": [32, 28]}, "time": {"end": 600, "save_every": 100, "method": "euler"}},
    "split": {"train": 1},
}
NETWORK = {"filters": [4], "hidden": 4, "interval": 100}


def wait_until(condition, seconds=240, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up after {seconds} s"
        time.sleep(pause)
    return result


@contextmanager
def private_cluster(cores):
    """Runs slurm/test-cluster, and points this process's children at it alone."""
    script, before = ROOT / "slurm/test-cluster", dict(os.environ)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        subprocess.run([script, "start", folder, str(cores)], check=True, stdout=subprocess.DEVNULL)
        try:
            for name in before:
                if name.startswith(("SLURM_", "SBATCH_")):
                    del os.environ[name]
            os.environ.update(SLURM_CONF=f"{folder}/slurm.conf", PHASECAST_SITE=str(TEST_SITE))
            yield
        finally:
            subprocess.run([script, "stop", folder], check=True)
            os.environ.clear()
            os.environ.update(before)


class Campaign:
    def __init__(self, program, folder, settings, out="out"):
        folder.mkdir(parents=True, exist_ok=True)
        self.program, self.file, self.out = program, folder / "campaign.yaml", folder / out
        self.file.write_text(yaml.safe_dump(settings, sort_keys=False))

    def command(self, name, *args):
        return [str(word) for word in (self.program, name, self.file, "--out", self.out, *args)]

    def __call__(self, name, *args, code=0, **options):
        done = subprocess.run(self.command(name, *args), capture_output=True, text=True, timeout=600, **options)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def submit(self, *args, code=0, **site):
        return self("submit", *args, *(f"--site-set={key}={json.dumps(site[key])}" for key in site), code=code)

    def status(self):
        return json.loads(subprocess.check_output([self.program, "status", self.out, "--json"]))

    def counts(self):
        return {state: count for state, count in self.status()["tasks"]["all"].items() if count > 0}

    def wait(self):
        wait_until(lambda: not self.status()["active"], pause=0.3)

    def finish(self):
        self.wait()
        assert set(self.counts()) == {"finished"} and self.status()["report"]["state"] == "written", self.logs()

    def logs(self, pattern="**/*.txt"):
        return "\n".join(log.read_text() for log in sorted(self.out.glob(pattern)))

    def tasks(self):
        with open(self.out / "tasks.csv") as file:
            return list(csv.DictReader(file))

    def processes(self):
        """The command line of each process that works in this folder."""
        found = {}
        for pid in filter(str.isdigit, os.listdir("/proc")):
            try:
                words = os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")
            except OSError:
                continue
            if any(f"{word}/".startswith(f"{self.out}/") for word in words):
                found[int(pid)] = words
        return found

    def ranks(self, stage):
        workers = ("phasecast-solver", "phasecast-learn")
        return [
            pid
            for pid, words in self.processes().items()
            if words[0].endswith(workers) and any(f"/tasks/{stage}-" in word for word in words)
        ]

    def products(self):
        """The bits of every result: each array of every shard and model, the statistics and the scores."""
        found = {}
        for path in self.out.glob("data/**/*.h5"):
            with h5py.File(path) as shard:
                names = []
                shard.visit(names.append)
                for name in names:
                    if isinstance(shard[name], h5py.Dataset):
                        found[str(path.relative_to(self.out)), name] = shard[name][()].tobytes()
        for path in self.out.glob("tasks/*/model.safetensors"):
            found.update({(path.parent.name, name): array.tobytes() for name, array in load_file(path).items()})
        for path in *self.out.glob("data/*/*/stats.yaml"), self.out / "results.csv":
            found[str(path.relative_to(self.out)), ""] = path.read_bytes()
        return found

    def assert_same_as(self, other):
        ours, theirs = self.products(), other.products()
        assert ours.keys() == theirs.keys() and len(ours) > 1
        assert [key for key in ours if ours[key] != theirs[key]] == []
