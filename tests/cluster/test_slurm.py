"""Campaigns on the real SLURM that slurm/test-cluster starts."""

import json
import os
import shlex
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml
from campaigns import NETWORK, ROOT, SLOW, SMALL, TEST_SITE, Campaign, private_cluster, wait_until
from soak import soak

AWKWARD = "a \"b\" 'c' %j 100% $(touch x) `touch y` #;*é"
SRUN = "srun --mpi=pmix --ntasks=1"
HELD = {"options": ["--hold"]}
SWEEP = {"data": {"alloys": {**SMALL, "split": {"train": 5, "test": 1}}}}
MODEL = {"data": "alloys", "network": NETWORK, "training": {"updates": 20}, "ranks": 2}
LONG_TASKS = {
    "simulate": {"data": {"slow": {**SLOW, "ranks": 2}}},
    "train": {"data": {"alloys": SMALL}, "models": {"m": {**MODEL, "training": {"updates": 300}}}},
}


def slurm(*command):
    return subprocess.check_output([str(word) for word in command], text=True).strip()


def queue(campaign, fields="%i"):
    ids = {job["id"] for job in campaign.status()["jobs"]}
    lines = slurm("squeue", "--noheader", "--array", f"--format=%i {fields}").splitlines()
    return sorted(line.split(" ", 1)[1] for line in lines if line.split()[0] in ids)


def job_of(campaign, array):
    return next(job["id"] for job in campaign.status()["jobs"] if job["array"] == array)


def release(campaign):
    slurm("scontrol", "release", ",".join(queue(campaign)))


def signal_ranks(campaign, stage, number):
    for pid in campaign.ranks(stage):
        os.kill(pid, number)


def outlast_time_limit(campaign, stage):
    """Holds a task's ranks still until SLURM itself warns their job, which it does within half a minute."""
    campaign.submit(stages={stage: {"time": 1, "warning_seconds": 50}})
    wait_until(lambda: list(campaign.out.glob(f"tasks/{stage}-*/*.lock")))
    signal_ranks(campaign, stage, signal.SIGSTOP)
    log = campaign.out / f"slurm/1/logs/{stage}.0.txt"
    wait_until(lambda: "stopping at the next checkpoints" in log.read_text().split("starts on")[-1], pause=0.2)
    signal_ranks(campaign, stage, signal.SIGCONT)
    campaign.finish()
    return campaign


@pytest.fixture(scope="module", autouse=True)
def time_limited(phasecast, tmp_path_factory):
    """Starts the cluster, and the campaigns that spend most of the other tests' time waiting for their limit."""
    with private_cluster(cores=4), ThreadPoolExecutor() as pool:
        yield {
            stage: pool.submit(outlast_time_limit, Campaign(phasecast.path, tmp_path_factory.mktemp(stage), job), stage)
            for stage, job in LONG_TASKS.items()
        }


def test_submit_gives_the_bits_that_run_does(campaign):
    settings = {
        "title": AWKWARD + "\n#SBATCH --hold",
        "data": {
            "alloys": {**SMALL, "label": AWKWARD + "\nexit 1", "split": {"train": 3, "valid": 1, "test": 1}},
            "large": {
                "simulation": {**SMALL["simulation"], "grid": {"size": [50, 33]}},
                "split": {"test": 1},
                "ranks": 3,
            },
        },
        "models": {"m": MODEL},
        "studies": {"ahead": {"kind": "rollout", "data": ["alloys", "large"], "from": 300}},
    }
    here, there = campaign(settings), campaign(settings, "second", out=AWKWARD)
    there.submit(cores_per_node=2, gpus_per_node=1, options=["--hold", f"--comment={AWKWARD}"])
    assert set(queue(there, "%k")) == {AWKWARD}
    assert "TresPerTask=gres:gpu:1" in slurm("scontrol", "show", "job", job_of(there, "train"))
    there.file.write_text("Queued jobs do not read this file.")
    release(there)
    here("run")
    there.finish()
    there.assert_same_as(here)
    assert {task["attempts"] for task in there.tasks()} == {"1"}
    assert len(list(there.out.glob("slurm/1/logs/simulate.*.txt"))) == 3
    for batch in "simulate-2", "train":
        assert "starts on one,two" in there.logs(f"slurm/1/logs/{batch}.0.txt")


def test_submitting_again_or_twice_at_once_doubles_nothing(campaign):
    sweep = campaign(SWEEP)
    command = sweep.command("submit", "--site-set=options=[--hold]")
    hiding = {**os.environ, "SQUEUE_STATES": "running", "SBATCH_JOB_NAME": "other"}
    for shell in [subprocess.Popen(command, env=hiding) for _ in range(2)]:
        assert shell.wait(120) == 0
    first = queue(sweep)
    assert len(first) == 5 and sweep.counts() == {"queued": 7}
    assert "in SLURM's queue" in sweep("run", code=2).stderr

    assert "6 in the queue, 2 to submit" in sweep.submit("--set=data.alloys.split.train=6", **HELD).stdout
    assert len(set(first) - set(queue(sweep))) == 2  # The summary's job and the report's have been replaced.
    release(sweep)
    sweep.finish()
    assert [task["attempts"] for task in sweep.tasks()] == ["1"] * 8
    assert "8 finished" in sweep.submit("--set=data.alloys.split.train=6").stdout
    assert not sweep.status()["active"]


def test_a_task_whose_input_left_the_queue_moves_to_a_new_job(campaign):
    sweep = campaign(SWEEP)
    sweep.submit(**HELD)
    slurm("scancel", job_of(sweep, "simulate"))
    assert sweep.counts() == {"queued": 5, "waiting": 2}
    assert "4 in the queue, 3 to submit" in sweep.submit(**HELD).stdout
    assert (sweep.out / "slurm/1/summarise.tasks").read_text() == "\n"
    release(sweep)
    sweep.finish()
    assert {task["attempts"] for task in sweep.tasks()} == {"1"}


def test_an_edit_takes_the_tasks_that_it_drops_from_the_queue(campaign):
    sweep = campaign(SWEEP)
    sweep.submit(**HELD)
    sweep.submit("--set=data.alloys.split={train: 1}", **HELD)
    assert sorted(job["array"] for job in sweep.status()["jobs"]) == ["report", "simulate", "summarise"]
    release(sweep)
    sweep.finish()
    assert len(list(sweep.out.glob("tasks/*"))) == 2

    sweep.submit(**HELD)
    sweep("cancel")
    assert sweep.status()["report"]["state"] == "out of date"
    sweep.submit(**HELD)
    assert "2 finished" in sweep.submit("--set=data.alloys.split={train: 1}").stdout
    sweep.finish()
    assert len(list(sweep.out.glob("tasks/*"))) == 2


@pytest.mark.parametrize(
    "mistake, array, reason",
    [
        ("--site-set=stages.simulate.time=4:00:00", "simulate", "PartitionTimeLimit"),
        ("--site-set=stages.report.time=4:00:00", "report", "PartitionTimeLimit"),
        ("--set=data.alloys.ranks=9", "simulate", "PartitionConfig"),
    ],
)
def test_a_job_that_can_never_start_is_named_and_replaced(campaign, mistake, array, reason):
    small = campaign({"data": {"alloys": {**SMALL, "split": {"test": 1}}}})
    small.submit(mistake)
    wait_until(lambda: f"({array}) cannot start: {reason}" in small("status").stdout, pause=0.2)
    small.submit()
    small.finish()


def test_a_dry_runs_script_records_its_campaign_and_doubles_nothing(campaign):
    sweep = campaign(SWEEP)
    sweep.submit("--dry-run", **HELD)
    sweep.submit("--dry-run", "--set=data.alloys.split.train=6", **HELD)
    slurm(sweep.out / "slurm/2/submit.sh")
    assert sweep.counts() == {"queued": 8}
    jobs = queue(sweep)
    assert subprocess.call([sweep.out / "slurm/1/submit.sh"]) == 2 and queue(sweep) == jobs
    sweep("cancel")


def test_a_dry_runs_script_takes_over_from_earlier_jobs(campaign):
    sweep = campaign(SWEEP)
    sweep.submit(**HELD)
    sweep.submit("--dry-run", "--set=data.alloys.split={train: 1}", **HELD)
    assert len(queue(sweep)) > 3
    slurm(sweep.out / "slurm/2/submit.sh")
    assert sorted(job["array"] for job in sweep.status()["jobs"]) == ["report", "simulate", "summarise"]
    release(sweep)
    sweep.finish()
    assert len(list(sweep.out.glob("tasks/*"))) == 2


@pytest.mark.parametrize("request_, allowed", [("--mem=20", "21 MB"), ("--mem-per-cpu=15", "31.5 MB")])
def test_a_jobs_memory_limits_a_simulation(phasecast, configs, tmp_path, request_, allowed):
    args = "simulate", configs / "ternary.yaml", "--out", tmp_path / "run.h5", "--set=grid.size=[600, 600]", "--check"
    log = tmp_path / "log.txt"
    job = ["sbatch", "--cpus-per-task=2", request_, f"--output={log}", "--wrap", shlex.join(phasecast.command(*args))]
    slurm(*job)
    wait_until(lambda: log.exists() and log.read_text())
    assert f"a node of its SLURM job allows {allowed}" in log.read_text()


def test_a_small_disk_is_refused_before_any_work(phasecast, configs, tmp_path):
    shard, disk = tmp_path / "run.h5", tmp_path / "disk"
    phasecast("simulate", configs / "ternary.yaml", "--out", shard, "--set=time={end: 1500, save_from: 900}")
    disk.mkdir()
    slurm("mount", "-t", "tmpfs", "-o", "size=500k", "tmpfs", disk)
    try:
        for *words, name in (
            ("render", shard, "pictures"),
            ("train", "--data", shard, "model.safetensors"),
            ("evaluate", "--model=ternary", "--data", shard, "--set=evaluation.keep=all", "scores"),
            ("forecast", "--model=ternary", "--from", shard, "--duration=1000", "forecast.h5"),
            ("submit", configs / "quickstart.yaml", "campaign"),
        ):
            assert "but its disk has" in phasecast(*words, "--out", disk / name, code=2).stderr
            assert not [path for path in disk.rglob("*") if path.is_file()]
    finally:
        slurm("umount", "--lazy", disk)


def test_a_dry_runs_scripts_work_by_hand_and_with_mpirun(campaign):
    settings = {"data": {"alloys": {**SMALL, "ranks": 2, "split": {"train": 1}}}}
    here, there = campaign(settings), campaign(settings, "second", out=AWKWARD)
    environment = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,sm", "OMPI_MCA_mpi_yield_when_idle": 1}
    # It is kept from the allocation, since mpirun's daemons will not talk over loopback.
    mpirun = ["env", "-u", "SLURM_JOBID", "mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    there.submit("--dry-run", launcher=mpirun, environment=environment)
    assert there.counts() == {"waiting": 2}
    slurm(there.out / "slurm/1/submit.sh")
    assert "waiting" not in there.counts() and subprocess.call([there.out / "slurm/1/submit.sh"]) == 2
    here("run")
    there.finish()
    there.assert_same_as(here)


@pytest.mark.parametrize("launcher, name", [("", "run"), (SRUN, "run"), (SRUN, "submit")])
def test_a_campaign_starts_from_inside_a_job(campaign, launcher, name):
    plain = campaign({"data": {"alloys": SMALL, "large": {"simulation": {"time": {"end": 10}}, "ranks": 2}}})
    command = shlex.join(plain.command(name))
    slurm("sbatch", "--ntasks=2", f"--output={plain.file}.txt", f"--wrap={launcher} {command}")
    wait_until((plain.out / ".campaign.json").exists)
    plain.finish()


def test_cancel_keeps_checkpoints_and_submit_resumes(campaign):
    slow = campaign({"data": {"slow": SLOW}})
    long = "--set=data.slow.simulation.time={end: 1e5, save_every: 1e4, method: euler}"
    slow.submit(long)
    wait_until(lambda: slow.counts() == {"running": 1, "queued": 1}, pause=0.1)
    assert "cancelled 3 jobs" in slow("cancel").stdout
    assert slow.counts() == {"waiting": 2} and not slow.status()["active"]
    slow.submit(long)
    wait_until(lambda: "going on from" in slow.logs("tasks/*/log.txt"))
    slow("cancel")


def test_failures_are_named_and_stop_only_what_needs_them(campaign):
    unstable = {
        "grid": {"size": [24, 27]},
        "initial": {"composition": {"A": 0.33, "B": 0.33}},
        "time": {"end": 2000, "save_every": 20, "method": "euler", "step": 0.00255},
    }
    mixed = campaign({"data": {"alloys": SMALL, "unstable": {"simulation": unstable, "split": {"train": 1}}}})
    mixed.submit(stages={"summarise": {"setup": "no-such-command"}})
    mixed.wait()
    assert mixed.counts() == {"finished": 2, "failed": 2, "blocked": 1}
    no_setup, diverged = mixed.status()["failures"]
    assert "no-such-command" in no_setup["cause"] and no_setup["log"].endswith(".txt")
    assert "diverged" in diverged["cause"] and diverged["cause"] in Path(diverged["log"]).read_text()
    assert diverged["cause"] in mixed("status").stdout
    assert "3 of 5 tasks are not finished, so the results below are partial" in (mixed.out / "report.html").read_text()


def test_a_launcher_that_does_not_join_the_ranks_is_named(campaign):
    apart = campaign({"data": {"alloys": {**SMALL, "ranks": 2, "split": {"test": 1}}}})
    apart.submit(launcher=["srun", "--mpi=none"])
    apart.wait()
    assert "MPI joined 1 of the task's 2 ranks" in apart.status()["failures"][0]["cause"]


def test_slurms_refusals_are_passed_on(campaign):
    sweep = campaign(SWEEP)
    assert "no partition 'absent'" in sweep.submit(partition="absent", code=2).stderr
    assert "max_jobs" in sweep.submit(max_jobs=2, code=2).stderr
    refusal = sweep.submit(stages={"report": {"options": "--constraint=absent"}}, code=1, **HELD).stderr
    assert "Invalid feature" in refusal and "2 of 3 job arrays" in refusal
    assert "0 to submit" in sweep.submit(**HELD).stdout and sweep.status()["report"]["state"] == "queued"
    sweep("cancel")


@pytest.mark.parametrize("command", ["run", "submit"])
def test_a_full_disk_is_named_and_loses_nothing(campaign, tmp_path, command):
    settings = {"data": {"alloys": {**SMALL, "split": {"train": 8}}}}
    roomy, cramped = campaign(settings), campaign(settings, "second")
    roomy("run")
    cramped.out.mkdir()
    slurm("mount", "-t", "tmpfs", "-o", "size=1700k", "tmpfs", cramped.out)
    try:
        if command == "run":
            said = cramped("run", "--cores=1", code=1).stderr
        else:
            cramped.submit(cores_per_pack=1, max_array=1)
            cramped.wait()
            said = json.dumps(cramped.status()["failures"])
        assert "No space left on device" in said
        kept = {shard: shard.stat().st_mtime_ns for shard in cramped.out.glob("tasks/*/trajectory.h5")}
        assert 0 < len(kept) < 8
        slurm("mount", "-o", "remount,size=32m", cramped.out)
        cramped(command)
        cramped.finish()
        cramped.assert_same_as(roomy)
        assert kept == {shard: shard.stat().st_mtime_ns for shard in kept}
    finally:
        slurm("umount", "--lazy", cramped.out)


@pytest.mark.parametrize("stage", LONG_TASKS)
def test_a_job_requeues_at_its_time_limit_and_ends_with_the_same_bits(campaign, time_limited, stage):
    undisturbed = campaign(LONG_TASKS[stage])
    undisturbed("run")
    limited = time_limited[stage].result()
    assert "requeueing after exit code 75" in limited.logs(f"slurm/1/logs/{stage}.0.txt")
    assert "phasecast: stopped " in limited.logs(f"tasks/{stage}-*/log.txt")
    limited.assert_same_as(undisturbed)


def test_random_kills_change_no_bit(phasecast, tmp_path):
    assert soak(phasecast.path, tmp_path, "submit", kills=3).total() == 3


def self_test(phasecast, tmp_path, **variables):
    site = {name: str(value) for name, value in yaml.safe_load(TEST_SITE.read_text())["environment"].items()}
    job = ["--wait", "--nodes=2", "--ntasks-per-node=1", ROOT / "slurm/self-test.sh", phasecast.path]
    done = subprocess.run(
        ["sbatch", *job, "--size=16", "--batch=1", "--updates=1"], cwd=tmp_path, env=os.environ | site | variables
    )
    return done.returncode, next(tmp_path.glob("phasecast-self-test.*.txt")).read_text()


def test_the_self_test_runs_as_a_job_on_two_nodes(phasecast, tmp_path):
    code, said = self_test(phasecast, tmp_path)
    assert code == 0 and "rank 1 on" in said and said.count("\nok ") == 5, said


def test_the_self_test_fails_if_its_ranks_run_alone(phasecast, tmp_path):
    code, said = self_test(phasecast, tmp_path, SLURM_MPI_TYPE="none")
    assert code != 0 and "MPI joined 1 of the task's 2 ranks" in said, said
