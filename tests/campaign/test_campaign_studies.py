"""A small campaign of every study: its numbers against direct calculations, and its report in a browser."""

import base64
import csv
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
import yaml
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

FILE = Path(__file__).with_name("every_study.yaml")
CAMPAIGN = yaml.safe_load(FILE.read_text())
LABEL = CAMPAIGN["models"]["lstm"]["label"]


@pytest.fixture(scope="module")
def out(phasecast, tmp_path_factory):
    folder = tmp_path_factory.mktemp("every_study")
    phasecast("run", FILE, "--out", folder)
    return folder


@pytest.fixture(scope="module")
def page(browser, out, tmp_path_factory):
    """The report, opened far from its campaign's folder."""
    browser.get(Path(shutil.copy(out / "report.html", tmp_path_factory.mktemp("sent"))).as_uri())
    return browser


def rows(file, **wanted):
    with open(file, newline="") as stream:
        return [row for row in csv.DictReader(stream) if all(row[key] == str(value) for key, value in wanted.items())]


def values(out, **wanted):
    return np.array([float(row["value"]) for row in rows(out / "results.csv", **wanted)])


def frame(shard, time):
    with h5py.File(shard) as file:
        index = list(file["dimensions/time"]).index(time)
        return np.array([field[0, index] for field in file["t0_fields"].values()], dtype=float)


def job(out, label):
    (task,) = [task for task in rows(out / "tasks.csv") if task["task"] == label]
    return out / task["folder"]


def test_it_covers_every_kind_of_study_in_the_papers_campaign(configs):
    paper = yaml.safe_load((configs / "paper.yaml").read_text())
    assert {study["kind"] for study in paper["studies"].values()} == {s["kind"] for s in CAMPAIGN["studies"].values()}


def test_results_are_tidy_and_every_error_has_both_baselines(out):
    table = rows(out / "results.csv")
    assert len({tuple(row.values())[:-1] for row in table}) == len(table)
    for name, study in CAMPAIGN["studies"].items():
        metric = {"learning": "train_loss", "microstructures": "free_energy"}.get(study["kind"], "mse")
        found = {row["predictor"] for row in table if row["study"] == name and row["metric"] == metric}
        assert found == ({"truth"} if metric == "free_energy" else {"model", "persistence", "linear"}), name


def test_the_validation_loss_has_baselines_too(out):
    found = {row["predictor"] for row in rows(out / "results.csv", metric="valid_loss")}
    assert found == {"model", "persistence", "linear"}


def test_baselines_equal_a_direct_calculation_on_the_test_split(out):
    (shard,) = out.glob("data/ternary/48x48/data/test/seed2000002-*.h5")
    older, last, truth = (frame(shard, time) for time in (650, 660, 740))
    wanted = {"study": "rollout", "model": "lstm", "trajectory": 2000002, "time": 740, "metric": "mse"}
    for predictor, forecast in ("persistence", last), ("linear", last + 8 * (last - older)):
        error = np.mean((forecast - truth) ** 2)
        assert values(out, predictor=predictor, **wanted) == pytest.approx([error], rel=1e-3, abs=0)


def test_a_restart_follows_the_projected_forecast(out):
    restarted = job(out, "restart: ternary from t = 690 (model)")
    reference = job(out, "restart: ternary from t = 660 (truth)")
    initial = json.loads((restarted / "job.json").read_text())["initial"]
    assert initial["at"] == 690 and frame(restarted / initial["file"], 690).mean() == pytest.approx(0.25, abs=1e-3)
    error = np.mean((frame(restarted / "trajectory.h5", 900) - frame(reference / "trajectory.h5", 900)) ** 2)
    assert values(out, study="restart", leap=3, predictor="model", metric="mse") == pytest.approx(
        [error], rel=1e-5, abs=0
    )


def test_charts_and_claims_give_mean_and_spread_over_seeds(out):
    wanted = {"study": "one_step", "predictor": "model", "metric": "mse"}
    times = 670, 710, 750, 790
    errors = np.array([[values(out, seed=seed, time=t, **wanted).mean() for t in times] for seed in (1, 2)])
    assert len(values(out, **wanted)) == errors.size * 2

    chart = rows(out / "figures/one_step.1.csv", series="'" + LABEL)
    assert [float(row["Composition MSE"]) for row in chart] == pytest.approx(errors.mean(0))
    assert [float(row["deviation"]) for row in chart] == pytest.approx(errors.std(0, ddof=1))

    met, missed, ordered, _ = rows(out / "claims.csv")
    peak = np.mean([values(out, seed=seed, **wanted).max() for seed in (1, 2)])
    assert (met["claim"], float(met["mean"])) == ("'=A bound that is met", pytest.approx(peak))
    assert float(missed["deviation"]) == pytest.approx(errors.mean(1).std(ddof=1))
    assert [claim["verdict"] for claim in (met, missed, ordered)] == ["holds", "fails", "holds"]


def test_a_rerun_runs_nothing_and_gives_the_same_results(phasecast, out):
    before = [(out / name).read_bytes() for name in ("results.csv", "tasks.csv")]
    phasecast("run", FILE, "--out", out)
    assert [(out / name).read_bytes() for name in ("results.csv", "tasks.csv")] == before


def test_a_missing_seed_is_named_and_leaves_its_claims_unjudged(phasecast, out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy")
    phasecast("report", FILE, "--out", copy, "--set", "models.lstm.seeds=3", "--set", "studies.tuning.show=[]")
    assert {claim["verdict"] for claim in rows(copy / "claims.csv")} == {"not measured"}
    text = (copy / "report.html").read_text()
    assert "Missing results" in text and "seed 3" in text and "Incomplete: 1 of 1 cases" in text


def test_a_lost_by_product_is_named_with_its_remedy(phasecast, out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy")
    for table in copy.glob("tasks/evaluate-*/output/scores.csv"):
        table.unlink()
    message = phasecast("report", FILE, "--out", copy, code=2).stderr
    assert "scores.csv" in message and "remove that task's folder" in message


def test_users_text_stays_text(page, out):
    assert page.title == page.find_element(By.TAG_NAME, "h1").text == CAMPAIGN["title"]
    assert not page.find_elements(By.CSS_SELECTOR, "main i, main td b, main script")
    assert LABEL in page.find_element(By.ID, "study-one_step").text
    assert LABEL in "".join(ElementTree.parse(out / "figures/one_step.1.svg").getroot().itertext()).replace(
        "\u2060", ""
    )
    assert not list(out.rglob("x"))


def test_the_page_is_whole_and_needs_nothing_else(page):
    for name in CAMPAIGN["studies"]:
        assert page.find_elements(By.CSS_SELECTOR, f"#study-{name} .chart"), name
    assert page.execute_script("return [...document.images].filter(i => !i.naturalWidth).map(i => i.alt)") == []
    addresses = page.execute_script(
        "return [...document.querySelectorAll('[src], [href]')]"
        ".map(e => (e.getAttribute('src') ?? e.getAttribute('href')).slice(0, 5))"
    )
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert page.execute_script("return document.documentElement.scrollWidth <= window.innerWidth")
    assert [verdict.text for verdict in page.find_elements(By.CSS_SELECTOR, ".verdict span")] == [
        "holds",
        "fails",
        "holds",
    ]
    for pictures in page.find_elements(By.CSS_SELECTOR, ".gallery, .slider"):
        assert pictures.find_element(By.CLASS_NAME, "colour-bar").is_displayed()
    captions = " ".join(caption.text for caption in page.find_elements(By.TAG_NAME, "figcaption"))
    assert all(words in captions for words in ("Structure factor", "Morphology by composition", "MSE by composition"))


def test_each_chart_downloads_as_svg_pdf_and_csv(page, out):
    links = page.execute_script("return [...document.querySelectorAll('a[download]')].map(a => [a.download, a.href])")
    assert sorted(name for name, _ in links) == sorted(file.name for file in (out / "figures").glob("[!.]*"))
    for name, address in links:
        contents = base64.b64decode(address.split(",")[1])
        assert contents.startswith({"svg": b"<?xml", "pdf": b"%PDF", "csv": (b"series,", b"A,B,C,")}[name[-3:]])
        assert name.endswith(".pdf") or contents == (out / "figures" / name).read_bytes()


def shown(element):
    return [image.get_attribute("src") for image in element.find_elements(By.TAG_NAME, "img") if image.is_displayed()]


def test_the_slider_and_the_colour_switch_change_the_pictures(page):
    stage = page.find_element(By.CSS_SELECTOR, ".slider .stage")
    first = shown(stage)
    assert len(first) == 3 and stage.find_element(By.TAG_NAME, "output").text == "t = 670"
    stage.find_element(By.TAG_NAME, "input").send_keys(Keys.END)
    last = shown(stage)
    assert stage.find_element(By.TAG_NAME, "output").text == "t = 740" and not set(first) & set(last)

    page.find_element(By.ID, "safe-colours").click()
    assert [before == after for before, after in zip(last, shown(stage), strict=True)] == [False, False, True]
