"""The commands of the README and the tutorial, as they are printed, and the manual's links."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import h5py

ROOT = Path(__file__).resolve().parents[1]


def commands(page):
    return "".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))


def follow(script, phasecast, folder):
    """Runs a script in a folder that looks like the checkout."""
    (folder / "build").symlink_to(phasecast.path.parents[1])
    for name in "configs", "examples", "slurm":
        (folder / name).symlink_to(ROOT / name)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(["bash", "-euxc", script], cwd=folder, env={**os.environ, "PATH": path}, check=True)


def rows(path):
    with open(path) as table:
        return list(csv.DictReader(table))


def last_time(path):
    with h5py.File(path) as shard:
        return shard["dimensions/time"][-1]


def test_the_readme(phasecast, tmp_path):
    lines = commands("README.md").splitlines()
    # These would run this test, or the whole quickstart beside it, so CI runs them itself.
    own = [line for line in lines if line.startswith("./bootstrap")]
    assert {line.partition("#")[0].strip() for line in own} <= set((ROOT / ".ci/run").read_text().splitlines())
    follow("\n".join(line for line in lines if line not in own), phasecast, tmp_path)
    assert last_time(tmp_path / "later.h5") == last_time(tmp_path / "run.h5") + 1000


def test_the_tutorial(phasecast, tmp_path):
    follow(commands("docs/tutorial.md"), phasecast, tmp_path)
    folder = tmp_path / "runs/tutorial"
    assert {claim["verdict"] for claim in rows(folder / "study/claims.csv")} == {"holds"}
    assert len(list(folder.glob("study/tasks/train-*"))) == 1
    assert len(list(folder.glob("study/tasks/evaluate-*"))) == 2 * 3
    assert last_time(folder / "forecast.h5") == 1500
    for table, column in ("scores/scores.csv", "method"), ("their-study/results.csv", "predictor"):
        errors = {row[column]: float(row["value"]) for row in rows(folder / table) if row["metric"] == "mse"}
        assert errors["model"] < errors["persistence"], table
    assert json.loads(phasecast("status", folder / "their-study", "--json").stdout)["failures"] == []
    assert (folder / "on-cluster/slurm/1/submit.sh").exists()


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
