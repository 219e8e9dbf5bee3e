"""Work that cannot fit memory or disk is refused, and by a figure that is below what it would really take."""

import json
import os
import re
import resource
import subprocess
import sys

import pytest

# A child's peak starts at its parent's, so a small parent measures it.
PEAK = "import os, sys; _, s, u = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0); print(s, u.ru_maxrss)"
UNITS = {"kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12}
MOMENT = {"end": 1e-4, "save_every": 1e-4}
LEAP = {"kind": "leap", "filters": [32, 64], "blocks": [2, 1], "interval": 10, "shortest": 10, "longest": 10}


def sets(**settings):
    return [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]


def job_of(mebibytes):
    return {**os.environ, "SLURMD_NODENAME": "node", "SLURM_MEM_PER_NODE": str(mebibytes)}


def stated_need(message):
    number, unit = re.search(r"needs at least (\S+) (\w+) of memory", message).groups()
    return float(number) * UNITS[unit]


def peak(phasecast, *args):
    command = [sys.executable, "-S", "-c", PEAK, *phasecast.command(*args)]
    status, kibibytes = map(int, subprocess.check_output(command, timeout=300).split()[-2:])
    assert status == 0
    return 1024 * kibibytes


@pytest.fixture
def check_need(phasecast, tmp_path):
    """Holds the need that a refusal states between `share` and all of what the large run takes beyond the tiny one."""

    def check(share, tiny, large, name="out.h5"):
        need = stated_need(phasecast(*large, "--out", tmp_path / "refused" / name, code=2, env=job_of(1)).stderr)
        assert not [path for path in tmp_path.rglob("*") if path.is_file()]
        taken = peak(phasecast, *large, "--out", tmp_path / "large" / name)
        taken -= peak(phasecast, *tiny, "--out", tmp_path / "tiny" / name)
        print(f"stated {need / 1e6:.0f} MB of {taken / 1e6:.0f} MB: {need / taken:.0%}")
        assert share * taken < need < taken + 2e6  # Peaks vary by about 1 MB between runs.

    return check


@pytest.fixture(scope="module")
def shards(phasecast, configs, tmp_path_factory):
    """A tiny and a large binary alloy, separated."""
    folder = tmp_path_factory.mktemp("shards")
    for side in 32, 448:
        settings = sets(grid={"size": [side, side]}, time={"save_from": 400, "end": 450, "save_every": 10})
        phasecast("simulate", configs / "binary.yaml", "--out", folder / f"{side}.h5", *settings)
    return folder / "32.h5", folder / "448.h5"


@pytest.fixture(scope="module")
def recurrent(phasecast, shards, tmp_path_factory):
    model = tmp_path_factory.mktemp("model") / "model.safetensors"
    phasecast("train", "--data", shards[0], "--out", model, "--set=training.updates=1")
    return model


def needs(worker):
    built = os.path.exists(f"{os.environ.get('PHASECAST_BUILD', 'build')}/bin/phasecast-{worker}")
    return pytest.mark.skipif(not built, reason=f"this build has no {worker} worker")


@pytest.mark.parametrize(
    "alloy, method, size, share",
    [
        ("ternary", "adaptive", [701, 640], 0.7),
        ("binary", "adaptive", [96, 80, 90], 0.6),
        ("ternary", "euler", [701, 640], 0.7),
        pytest.param("ternary", "implicit", [128, 144], 0.5, marks=needs("implicit")),
        pytest.param("binary", "implicit", [32, 36, 40], 0.5, marks=needs("implicit")),
    ],
)
def test_simulate(check_need, configs, alloy, method, size, share):
    common = "simulate", configs / f"{alloy}.yaml", *sets(time={**MOMENT, "method": method})
    check_need(share, (*common, *sets(grid={"size": [8] * len(size)})), (*common, *sets(grid={"size": size})))


def test_ranks_count_together_and_a_finished_shard_needs_nothing(phasecast, configs, tmp_path):
    grid = {"size": [400, 300]}
    args = "simulate", configs / "ternary.yaml", "--out", tmp_path / "run.h5", *sets(grid=grid, time=MOMENT)
    alone = stated_need(phasecast(*args, code=2, env=job_of(10)).stderr)
    said = phasecast(*args, ranks=3, code=2, env=job_of(10)).stderr
    assert said.count("on 3 ranks of one machine") == 1 and stated_need(said) == alone
    phasecast(*args)
    assert "already complete" in phasecast(*args, env=job_of(1)).stderr
    assert stated_need(phasecast(*args, "--set=time.end=1", code=2, env=job_of(1)).stderr) == alone


def test_ulimit_limits_too(phasecast, configs, tmp_path):
    args = "simulate", configs / "ternary.yaml", "--out", tmp_path / "run.h5", "--set=grid.size=[20000, 20000]"
    limit = lambda: resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9,) * 2)  # noqa: E731
    assert "ulimit -v allows 3 GB" in phasecast(*args, code=2, preexec_fn=limit).stderr


@needs("learn")
@pytest.mark.parametrize(
    "network, share",
    [({}, 0.4), ({"cell": "gru", "filters": [], "hidden": 8, "layers": 2}, 0.3), (LEAP, 0.3)],
    ids=["paper", "no autoencoder", "leap"],
)
def test_train(check_need, shards, network, share):
    runs = (("train", "--data", shard, *sets(network=network, training={"updates": 1, "batch": 3})) for shard in shards)
    check_need(share, *runs, name="model.safetensors")


@needs("learn")
@pytest.mark.parametrize("kind", ["recurrent", "leap"])
def test_evaluate(check_need, shards, recurrent, kind):
    model = [recurrent] if kind == "recurrent" else ["binary", "--set=evaluation.interval=10"]
    check_need(0.3, *(("evaluate", "--data", shard, "--model", *model) for shard in shards), name="scores")


@pytest.mark.parametrize("kind", ["leap", "hybrid", pytest.param("recurrent", marks=needs("learn"))])
def test_forecast(check_need, shards, request, kind):
    model = request.getfixturevalue(kind) if kind == "recurrent" else "binary"
    flags = ["--hybrid", "--duration=100"] if kind == "hybrid" else ["--duration=10"]
    check_need(0.3, *(("forecast", "--from", shard, "--model", model, *flags) for shard in shards))


def test_render(check_need, shards):
    check_need(0.2, *(("render", shard, "--every=9") for shard in shards), name="pictures")


def write_campaign(folder, size, count=1, time=MOMENT, **more):
    alloys = {"simulation": {"grid": {"size": size}, "time": time}, "split": {"test": count}}
    (folder / "campaign.yaml").write_text(json.dumps({"data": {"alloys": alloys}, **more}))
    return folder / "campaign.yaml", "--out", folder / "out"


def test_a_campaign_is_refused_before_its_first_task(phasecast, tmp_path):
    args = write_campaign(tmp_path, [1000, 1000], 10000, {"end": 5000, "save_every": 0.25})
    assert "needs 1.6 PB more, but its disk has" in phasecast("run", *args, code=2).stderr
    args = write_campaign(tmp_path, [1000, 1000])
    assert "124 MB" in phasecast("plan", *args).stdout
    assert "simulate alloys" in (said := phasecast("run", *args, code=2, env=job_of(100)).stderr)
    assert stated_need(said) == 124e6 and not (tmp_path / "out").exists()

    submit = "submit", *args, "--dry-run", "--site-set=cores_per_node=2", "--site-set=time=5"
    assert stated_need(phasecast(*submit, "--site-set=memory_per_core=50", code=2).stderr) == 124e6
    assert "its job asks for 105 MB" in phasecast(*submit, "--site-set=memory_per_core=100M").stderr
    assert "memory" not in phasecast(*submit, "--site-set=memory_per_core=1G").stderr


@needs("learn")
def test_a_campaigns_training_is_judged_before_its_data_exist(phasecast, tmp_path):
    model = {"data": "alloys", "training": {"batch": 400}}
    args = write_campaign(tmp_path, [128, 128], time={"end": 5000}, models={"m": model})
    said = phasecast("run", *args, "--set=data.alloys.split.train=1", code=2, env=job_of(1000)).stderr
    assert "train m" in said and 4e9 < stated_need(said) < 8e9 and not (tmp_path / "out").exists()


def test_tasks_that_do_not_fit_together_take_turns(phasecast, tmp_path):
    args = write_campaign(tmp_path, [500, 500], count=2)
    phasecast("run", *args, "--cores=2", env=job_of(100))
    spans = sorted(
        [(task / name).stat().st_mtime for name in ("job.json", "trajectory.h5")]
        for task in tmp_path.glob("out/tasks/simulate-*")
    )
    assert len(spans) == 2 and spans[0][1] <= spans[1][0]
