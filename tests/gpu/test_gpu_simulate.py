"""`phasecast simulate --device gpu` against the CPU. In a CPU build the GPU's worker runs on Kokkos's host back end."""

import json
import os
import shutil

import h5py
import pytest


@pytest.fixture(scope="module")
def gpu(phasecast, program, tmp_path_factory):
    """A `phasecast` that has a GPU's worker beside it."""
    if program("bin/phasecast-gpu").path.exists():
        return phasecast
    folder = tmp_path_factory.mktemp("bin")
    for name in ("phasecast", "phasecast-solver", "phasecast-campaign"):
        shutil.copy(program("bin").path / name, folder)
    shutil.copy(program("tests/bin/phasecast-gpu-on-host").path, folder / "phasecast-gpu")
    return program(folder / "phasecast")


def settings(path, seed=1, kind="ternary", size=(19, 70), **time):
    time = {"end": 12, "save_every": 0.5, **time}
    path.write_text(
        json.dumps({"model": {"kind": kind}, "grid": {"size": size}, "initial": {"seed": seed}, "time": time})
    )
    return path


def contents(path):
    with h5py.File(path) as shard:
        names = ("t0_fields/c_A", "scalars/free_energy", "dimensions/time", "provenance/final_state")
        return [shard[name][...].tobytes() for name in names], shard["provenance"].attrs["counts"]


def expect_the_cpus(phasecast, config):
    phasecast("simulate", config, "--out", config.with_suffix(".cpu.h5"))
    assert contents(config.with_suffix(".h5")) == contents(config.with_suffix(".cpu.h5"))


def outs(files):
    return [word for file in files for word in ("--out", file.with_suffix(".h5"))]


@pytest.mark.parametrize(("ranks", "time"), [(1, {}), (3, {}), (2, {"method": "euler", "end": 1})])
def test_a_stopped_and_resumed_run_gives_the_cpus_shard(gpu, tmp_path, ranks, time):
    config = settings(tmp_path / "a.yaml", **time)
    arguments = ("simulate", config, *outs([config]), "--device", "gpu")
    gpu(*arguments, "--deadline", 0, ranks=ranks, code=75)
    said = gpu(*arguments, ranks=ranks).stderr
    assert f"rank {ranks - 1}: on " in said
    expect_the_cpus(gpu, config)


@pytest.mark.parametrize(("device", "ranks"), [("gpu", 1), ("gpu", 2), ("cpu", 1)])
def test_a_sweep_survives_a_stop_and_a_bad_member(gpu, tmp_path, device, ranks):
    good = [
        settings(tmp_path / "a.yaml"),
        settings(tmp_path / "b.yaml", seed=2, end=3, tolerance=1e-4),
        settings(tmp_path / "c.yaml", kind="binary", size=(9, 8, 7)),
        settings(tmp_path / "d.yaml", method="euler", end=1),
    ]
    bad = settings(tmp_path / "bad.yaml", method="euler", step=0.4)
    files = [*good[:2], bad, *good[2:]]
    arguments = ("simulate", *files, *outs(files), "--device", device)
    gpu(*arguments, "--deadline", 0, ranks=ranks, code=75)
    said = gpu(*arguments, ranks=ranks, code=2).stderr
    assert "bad.yaml: time.step" in said
    assert "1 of 5 trajectories failed" in said
    for config in good:
        expect_the_cpus(gpu, config)


def test_a_campaign_gives_one_worker_its_sweep_and_blames_only_the_member_that_fails(gpu, tmp_path):
    def run(device, code):
        simulation = {"grid": {"size": [20, 24]}, "time": {"end": 4, "save_every": 1}}
        sweep = {"model.chi.AB": [3, 3.5, 1e30]}
        data = {"a": {"simulation": simulation, "sweep": sweep, "split": {"test": 2}, "device": device}}
        (tmp_path / "campaign.yaml").write_text(json.dumps({"data": data}))
        gpu("run", tmp_path / "campaign.yaml", "--out", tmp_path / device, code=code)
        return {shard.parent.name: contents(shard) for shard in (tmp_path / device).glob("tasks/*/trajectory.h5")}

    shards = run("gpu", 3)
    assert len(shards) == 4
    assert shards == run("cpu", 3)
    logs = [log.read_text() for log in (tmp_path / "gpu").glob("tasks/simulate-*/log.txt")]
    assert sorted(log.count("5 frames to t = 4") for log in logs)[-1] == 4
    status = json.loads(gpu("status", tmp_path / "gpu", "--json").stdout)
    assert [("diverged" in failure["cause"]) for failure in status["failures"]] == [True, True]

    submit = ("submit", tmp_path / "campaign.yaml", "--out", tmp_path / "jobs", "--dry-run")
    (tmp_path / "campaign.yaml").write_text(json.dumps({"data": {"a": {"device": "gpu", "split": {"test": 600}}}}))
    assert "gpus_per_node" in gpu(*submit, code=2).stderr
    gpu(*submit, "--site-set", "stages.simulate.gpus_per_node=4")
    script = next((tmp_path / "jobs").glob("slurm/*/simulate.sh")).read_text()
    assert all(option in script for option in ("--array=0-1\n", "--gpus-per-task=1", "--cpus-per-task=2"))


def test_refusals(gpu, phasecast, tmp_path):
    config, out = settings(tmp_path / "a.yaml"), tmp_path / "a.h5"
    assert "one for each" in gpu("simulate", config, config, "--out", out, code=2).stderr
    assert "twice" in gpu("simulate", config, config, "--out", out, "--out", out, code=2).stderr
    on_gpu = ("simulate", config, "--out", out, "--device", "gpu")
    assert "a.yaml: time.method" in gpu(*on_gpu, "--set", "time.method=implicit", code=2).stderr
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    assert "--device gpu" in phasecast(*on_gpu, code=2, env=hidden).stderr
    assert list(tmp_path.iterdir()) == [config]
