"""The local executor and the campaign's folder: editing, failing, stopping and resuming."""

import csv
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
import yaml

SMALL = """
data:
  alloys:
    simulation: {time: {end: 100, save_every: 50}}
    sweep: {grid.size: [[16, 16], [20, 16]]}
    split: {train: 2, test: 1}
"""
# Euler's method takes seconds over this, which leaves time to interrupt it.
SLOW = """
data:
  slow:
    simulation: {grid: {size: [32, 32]}, time: {end: 300, save_every: 10, method: euler}}
    split: {train: 1}
"""


class Run:
    def __init__(self, phasecast, folder, text):
        self.phasecast = phasecast
        self.file = folder / "campaign.yaml"
        self.file.write_text(text)
        self.out = folder / "a 'folder' $(x) 100%"

    def __call__(self, *args, command="run", **options):
        return self.phasecast(command, self.file, "--out", self.out, *args, **options)

    def start(self, *args):
        """Starts the driver, and returns once a simulation is under way."""
        command = self.phasecast.command("run", self.file, "--out", self.out, *args)
        driver = subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)
        deadline = time.monotonic() + 300
        while not list(self.out.glob("tasks/*/trajectory.h5.work")):
            assert driver.poll() is None and time.monotonic() < deadline
            time.sleep(0.005)
        return driver

    def tasks(self):
        with open(self.out / "tasks.csv") as file:
            return list(csv.DictReader(file))

    def shards(self, pattern="**/*.h5"):
        return sorted((self.out / "data").glob(pattern))


@pytest.fixture
def small(phasecast, tmp_path):
    return Run(phasecast, tmp_path, SMALL)


@pytest.fixture
def slow(phasecast, tmp_path):
    return Run(phasecast, tmp_path, SLOW)


@pytest.fixture(scope="module")
def undisturbed(phasecast, tmp_path_factory):
    run = Run(phasecast, tmp_path_factory.mktemp("undisturbed"), SLOW)
    run()
    return field(*run.shards())


def field(shard):
    with h5py.File(shard) as file:
        return file["t0_fields/c_A"][:]


def test_each_grid_has_a_well_folder_with_statistics_of_its_training_shards(small):
    small("--set", "data.alloys.ranks=2", "--cores", 1, env={})
    for grid in "16x16", "20x16":
        train = small.shards(f"alloys/{grid}/data/train/*.h5")
        assert (len(train), len(small.shards(f"alloys/{grid}/data/test/*.h5"))) == (2, 1)
        statistics = yaml.safe_load((small.out / "data/alloys" / grid / "stats.yaml").read_text())
        assert statistics["std"]["c_A"] == pytest.approx(np.std([field(shard) for shard in train]), rel=1e-3)


def test_an_edit_leaves_no_stale_shard_and_loses_no_work(small):
    small()
    first = small.shards()
    foreign = first[0].with_name("mine.h5")
    foreign.write_text("not the campaign's")

    small("--set", "data.alloys.sweep={grid.size: [[16, 16]]}", "--set", "data.alloys.split={train: 1, test: [2]}")
    names = [str(shard.relative_to(small.out)).split("-")[0] for shard in small.shards()]
    assert names == ["data/alloys/16x16/data/test/seed2", "data/alloys/16x16/data/train/seed1"]
    assert not (small.out / "data/alloys/20x16").exists()
    assert (small.out / "retired" / foreign.relative_to(small.out)).read_text() == "not the campaign's"

    small()
    assert small.shards() == first
    assert {task["attempts"] for task in small.tasks()} == {"1"}


def test_a_copied_folder_is_still_finished(small, tmp_path):
    small()
    small.out = shutil.copytree(small.out, tmp_path / "copy")
    assert "to do" not in small("--list", command="plan").stdout
    small()
    assert {task["attempts"] for task in small.tasks()} == {"1"}
    assert not list(small.out.glob("retired/**/*.h5"))


def test_a_changed_start_file_is_simulated_again(phasecast, tmp_path):
    run = Run(phasecast, tmp_path, SMALL)
    start = "data.alloys={split: {train: 1}, simulation: {grid: {size: [8, 8]}, time: {end: 10}, initial: {file: %s}}}"
    for value in 0.25, 0.3:
        np.save(tmp_path / "start.npy", np.full((2, 8, 8), value))
        run("--set", start % (tmp_path / "start.npy"))
        assert field(*run.shards()).mean() == pytest.approx(value)


def test_a_continuation_stays_in_its_sources_split(small):
    small()
    source = str(small.shards("**/train/seed1-*.h5")[0].rename(small.file.with_name("source.h5")))
    later = {"split": {"test": 1}, "simulation": {"grid": {"size": [16, 16]}, "initial": {"file": source, "at": 50}}}
    assert "seed 1 would be in both train" in small("--set", f"data.later={later}", code=2).stderr


def test_a_report_on_another_campaign_changes_nothing(small):
    small()
    before = small.shards(), small.tasks()
    small("--set", "data.alloys.simulation.model.kind=binary", command="report", code=2)
    assert (small.shards(), small.tasks()) == before


def test_bad_input_is_refused_before_anything_is_written(small):
    assert "did you mean 'train'" in small("--set", "data.alloys.split.trian=1", code=2).stderr
    unstable = "data.alloys.simulation.time={end: 10, method: euler, step: 0.1}"
    assert "time.step" in small("--set", unstable, code=2).stderr
    small("--cores", 0, code=2)
    small(command="report", code=2)
    small(command="plan")
    assert not small.out.exists()

    (small.out / "data").mkdir(parents=True)
    assert "not a campaign's folder" in small(code=2).stderr
    assert os.listdir(small.out) == ["data"]
    small.out = small.file / "below a file"
    assert "below a file" in small(code=2).stderr


def test_a_missing_worker_names_its_package(phasecast, small, tmp_path):
    for name in "phasecast", "phasecast-campaign", "phasecast-solver":
        shutil.copy(phasecast.path.with_name(name), tmp_path)
    small.phasecast = type(phasecast)(tmp_path / "phasecast")
    assert "LibTorch" in small("--set", "models.m={data: alloys, network: {interval: 50}}", code=2).stderr
    assert "LibTorch" in small.phasecast("train", code=2).stderr
    assert not small.out.exists()


@pytest.mark.parametrize("ranks, send, number", [(1, os.kill, signal.SIGTERM), (2, os.killpg, signal.SIGINT)])
def test_a_stopped_campaign_resumes_from_its_checkpoint(slow, undisturbed, ranks, send, number):
    driver = slow.start("--set", f"data.slow.ranks={ranks}")
    send(driver.pid, number)
    assert driver.wait(300) == 75
    assert list(slow.out.glob("tasks/*/trajectory.h5.work/checkpoint")) and not slow.shards()
    slow()
    assert np.array_equal(field(*slow.shards()), undisturbed)


def test_a_second_driver_is_refused_but_follows_a_killed_one(slow, undisturbed):
    driver = slow.start()
    os.killpg(driver.pid, signal.SIGSTOP)
    try:
        assert f"process {driver.pid}" in slow(code=2).stderr
    finally:
        os.killpg(driver.pid, signal.SIGCONT)
        driver.kill()
    driver.wait()
    slow()
    assert np.array_equal(field(*slow.shards()), undisturbed)


def test_a_failure_stops_only_what_needs_it_and_is_reported(phasecast, tmp_path):
    run = Run(phasecast, tmp_path, SLOW + SMALL.replace("data:\n", ""))
    quick = "data.alloys.sweep={grid.size: [[8, 8]]}"
    driver = run.start("--cores", 1, "--set", quick)
    killed = set()
    while len(killed) < 3:  # A crash is tried again, twice.
        assert driver.poll() is None
        for worker in set(Path(f"/proc/{driver.pid}/task/{driver.pid}/children").read_text().split()) - killed:
            os.kill(int(worker), signal.SIGKILL)
            killed.add(worker)
    assert driver.wait(300) == 1
    states = [(task["state"], task["cause"]) for task in run.tasks()]
    assert states == [("failed", "ended by a signal: Killed"), ("blocked", "")] + [("finished", "")] * 4
    assert "2 of 6 tasks are not finished" in (run.out / "report.html").read_text()

    run("--set", quick)
    assert [task["attempts"] for task in run.tasks()] == ["4"] + ["1"] * 5
    assert "Missing results" not in (run.out / "report.html").read_text()


def test_the_shipped_campaigns_are_valid(phasecast, configs):
    for name in "quickstart.yaml", "paper.yaml", "leap_ablation.yaml", "fine_tune.yaml":
        assert "train" in phasecast("plan", configs / name, "--list").stdout
