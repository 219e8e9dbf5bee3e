"""Kills and damage, which `run` and `submit` meet with the same code."""

import signal
import subprocess

import pytest
from campaigns import NETWORK, SLOW, SMALL, wait_until
from soak import soak

MODEL = {"data": "alloys", "network": NETWORK, "training": {"updates": 300}}


def spoil(file, how):
    contents = bytearray(file.read_bytes())
    if how == "cut":
        del contents[len(contents) // 2 :]
    else:
        contents[-8] ^= 1
    file.write_bytes(contents)


def test_random_kills_change_no_bit(phasecast, tmp_path):
    assert soak(phasecast.path, tmp_path, "run", kills=10).total() == 10


@pytest.mark.parametrize(
    "settings, checkpoint, how",
    [
        ({"data": {"slow": SLOW}}, "trajectory.h5.work/checkpoint", "cut"),
        ({"data": {"alloys": SMALL}, "models": {"m": MODEL}}, "model.checkpoint", "flip a bit"),
    ],
)
def test_a_damaged_checkpoint_is_set_aside_and_its_task_redone(campaign, settings, checkpoint, how):
    undisturbed, damaged = campaign(settings), campaign(settings, "second")
    undisturbed("run")
    driver = subprocess.Popen(damaged.command("run", "--checkpoint-every=0.02"), stderr=subprocess.DEVNULL)
    (file,) = wait_until(lambda: list(damaged.out.glob(f"tasks/*/{checkpoint}")), pause=0.002)
    driver.send_signal(signal.SIGTERM)
    assert driver.wait(300) == 75
    spoil(file, how)
    assert "was damaged, and has been set aside" in damaged("run").stderr
    assert len(list(damaged.out.glob("tasks/*/*.damaged"))) == 1
    damaged.assert_same_as(undisturbed)


def test_a_damaged_shard_is_named_and_simulated_again(campaign):
    settings = {"data": {"alloys": {**SMALL, "split": {"train": 3}}}}
    undisturbed, damaged = campaign(settings), campaign(settings, "second")
    undisturbed("run")
    damaged("run", "--set", "data.alloys.split.train=2")
    folder = damaged.tasks()[0]["folder"]
    spoil(damaged.out / folder / "trajectory.h5", "cut")
    assert f"{folder}/trajectory.h5 is damaged" in damaged("run").stderr
    assert [task["attempts"] for task in damaged.tasks() if task["stage"] == "simulate"] == ["2", "1", "1"]
    damaged.assert_same_as(undisturbed)


def test_a_job_that_is_requeued_with_nothing_to_show_gives_up(campaign):
    one = campaign({"data": {"alloys": SMALL}})
    one("submit", "--dry-run", env={"PATH": ""})
    job = [one.program, "job", one.out / "slurm/1/simulate.tasks", "--cores=1", "--warned"]
    restarted = {f"SLURM_{name}": "0" for name in ("ARRAY_JOB_ID", "ARRAY_TASK_ID", "JOB_NODELIST", "RESTART_COUNT")}
    starts = [subprocess.run(job, env=restarted, capture_output=True, text=True) for _ in range(6)]
    assert [start.returncode for start in starts] == [75] * 5 + [1]
    assert "5 starts in a row saved no work" in starts[-1].stderr
