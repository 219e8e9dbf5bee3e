"""Samples and linear stability against independent results, and job scripts without a cluster."""

import json
import re
import subprocess

import h5py
import numpy as np
import pytest
from campaigns import NETWORK, ROOT, SMALL
from safetensors import safe_open
from scipy.stats import qmc

NO_SLURM = {"PATH": ""}


def test_sobol_points_are_scipys_with_a_digital_shift(campaign):
    keys = [f"time.save_at.{i}" for i in range(16)]
    sample = {"count": 256, "over": {key: [i, i + 1] for i, key in enumerate(keys)}}
    sampled = campaign({"data": {"a": {"simulation": {"time": {"save_at": [0] * 16}}, "sweep": {"sample": sample}}}})
    lines = [line for line in sampled("plan", "--list").stdout.splitlines() if line.endswith("seed 1")]
    points = np.array([re.findall(r"save_at\.\d+ ([^,]+)", line) for line in lines], dtype=float) - np.arange(16)
    cells = (points * 256).astype(int)
    assert np.array_equal(cells ^ cells[0], qmc.Sobol(16, scramble=False).random(256) * 256)


@pytest.mark.parametrize(
    "model, composition, size",
    [
        ({"kind": "binary"}, 0.5, [96, 80]),
        ({"kind": "binary", "kappa": 2, "mobility": 3}, 0.4, [24, 30, 28]),
        ({}, {"A": 0.25, "B": 0.25}, [160, 150]),
        ({"chi": {"AB": 2.5, "AC": 5}, "kappa": {"A": 2, "B": 6, "C": 6}}, {"A": 0.25, "B": 0.25}, [128, 120]),
        ({"mobility": {"A": 1, "B": 2, "C": 1}}, {"A": 0.4, "B": 0.2}, [160, 150]),
    ],
)
def test_the_solver_separates_at_the_planned_time_and_wavelength(campaign, model, composition, size):
    simulation = {"model": model, "grid": {"size": size}, "initial": {"composition": composition}}
    alloy = campaign({"data": {"a": {"simulation": simulation, "split": {"test": 1}}}})
    wavelength, _, time = map(float, alloy("plan").stdout.splitlines()[-1].split()[:3])
    alloy("run", f"--set=data.a.simulation.time={{end: {2 * time}, save_every: {time / 25}}}")
    with h5py.File(next(alloy.out.glob("data/**/*.h5"))) as shard:
        fields = np.array([field[0] for field in shard["t0_fields"].values()])
    spread = np.sqrt(fields.reshape(*fields.shape[:2], -1).var(axis=2).sum(axis=0))
    assert np.argmax(spread > 0.1) / 25 == pytest.approx(1, abs=0.25)

    power = sum(np.abs(np.fft.fftn(field[20] - field[20].mean())) ** 2 for field in fields)
    frequency = np.linalg.norm(np.meshgrid(*map(np.fft.fftfreq, size), indexing="ij"), axis=0)
    assert power.sum() / (power * frequency).sum() == pytest.approx(wavelength, rel=0.12)


def test_alloys_that_do_not_separate_are_named_or_left_out(campaign):
    sweep = {"initial.composition": [{"A": 0.25, "B": 0.25}, {"A": 0.05, "B": 0.05}], "grid.size": [[40, 36], [8, 8]]}
    model = {"data": "alloys", "network": NETWORK, "training": {"updates": 1}}
    mixed = campaign({"data": {"alloys": {**SMALL, "sweep": sweep}}, "models": {"m": model}})
    plan = mixed("plan")
    assert "outside the spinodal" in plan.stdout and "no growing wave fits the box" in plan.stdout
    assert "trains on 3 alloys that will not have separated" in plan.stderr

    separation = "--set=models.m.training.from=separation"
    assert "leaves out 3 alloys" in mixed("run", separation).stderr
    assert "leaves out 3 alloys" in (mixed.out / "report.html").read_text()
    assert "3 windows" in mixed.logs("tasks/train-*/log.txt")  # From t = 200, 300 and 400.
    with safe_open(next(mixed.out.glob("tasks/*/model.safetensors")), "numpy") as file:
        assert json.loads(file.metadata()["inputs"])["training"]["from"] == "separation"
    assert "no training alloy" in mixed("plan", separation, "--set=models.m.training.to=300", code=2).stderr


def test_the_examples_give_clean_scripts_for_every_site(phasecast, configs, tmp_path):
    for site in ROOT.glob("slurm/sites/*.yaml"):
        for example in "composition_sweep", "ablation":
            out = tmp_path / site.stem / example
            phasecast("submit", configs / f"{example}.yaml", "--out", out, "--site", site, "--dry-run", env=NO_SLURM)
        subprocess.run(["shellcheck", *out.glob("slurm/1/*.sh")], check=True)


def test_a_sites_text_stays_text(campaign, tmp_path):
    text = "a \"b\" 'c' %j $(touch x) `touch y` \\ #;*\nexit 9"
    one = campaign({"data": {"alloys": SMALL}})
    site = {"environment": {"TEXT": text}, "modules": [text.split("\n")[0]]}
    one("submit", "--dry-run", *(f"--site-set={key}={json.dumps(site[key])}" for key in site), env=NO_SLURM)
    script = (one.out / "slurm/1/simulate.sh").read_text().split(str(one.program))[0]
    shell = ["bash", "-c", f'module() {{ echo "$2"; }}\n{script}printf %s "$TEXT"']
    assert subprocess.check_output(shell, cwd=one.out, text=True) == site["modules"][0] + "\n" + text


@pytest.mark.parametrize(
    "out, setting, words",
    [
        ("line\nbreak", "time=5", "line\\nbreak"),
        ("back\\slash", "time=5", "a backslash"),
        ("out", 'account="a\\n#SBATCH --hold"', "account: must not hold a line break"),
        ("out", "environment={'a;b': 1}", "environment.a;b"),
        ("out", "options=[--output=elsewhere]", "is PhaseCast's to set"),
        ("out", "launcher=srun --mpi=pmix", "a list of words"),
        ("out", "time=4h", "time: expected a time limit"),
        ("out", "stages.trian.time=5", "did you mean 'train'"),
    ],
)
def test_what_cannot_be_text_is_refused_by_name(campaign, out, setting, words):
    one = campaign({"data": {"alloys": SMALL}}, out=out)
    assert words in one("submit", "--dry-run", "--site-set", setting, code=2, env=NO_SLURM).stderr
    assert not one.out.exists()


def test_without_slurm_submit_says_so_and_status_still_works(campaign):
    one = campaign({"data": {"alloys": SMALL}})
    assert "is not on PATH" in one("submit", code=2, env=NO_SLURM).stderr
    assert "not a campaign's folder" in one("status", code=2).stderr
    one("run")
    assert one.counts() == {"finished": 3} and "never been submitted" in one("cancel", code=2).stderr
