"""`phasecast evaluate` and `forecast`, against direct calculations."""

import json
import shutil
import signal
import subprocess

import h5py
import numpy as np
import pytest
import torch
import torch_reference
from learning import TINY, frames, losses, picture, rows, sets, wait_for


@pytest.fixture
def evaluate(phasecast, model, tmp_path):
    def run(data, out="scores", ranks=1, code=0, model=model, **evaluation):
        settings = sets({"data": data, "evaluation": evaluation})
        done = phasecast("evaluate", "--model", model, "--out", tmp_path / out, *settings, ranks=ranks, code=code)
        return done.stderr if code else tmp_path / out

    return run


def scores(folder, method, metric, trajectory=0):
    wanted = (str(trajectory), method, metric)
    chosen = (row for row in rows(folder / "scores.csv") if (row["trajectory"], row["method"], row["metric"]) == wanted)
    return {float(row["time"]): float(row["value"]) for row in chosen}


def roll_out(model, truth, start, steps):
    """The pictures that PyTorch forecasts, by time."""
    reference = torch_reference.load(model).double()
    known = [torch.tensor(picture(truth[time]))[None] for time in (start - 10, start)]
    for _ in range(steps):
        known.append(reference(known[-2:]).detach())
    return {start + 10 * step: known[step + 1][0].numpy() for step in range(1, steps + 1)}


def compositions(rgb):
    return (rgb + (1 - rgb.sum(0)) / 3)[1:]


def check_scores(folder, method, forecasts, truth, persistence):
    metrics = {
        "mse": lambda c, t: np.mean((c - truth[t]) ** 2),
        "vrmse": lambda c, t: np.mean(np.sqrt(((c - truth[t]) ** 2).mean((1, 2)) / (truth[t].var((1, 2)) + 1e-7))),
        "mass_drift": lambda c, t: np.abs((c - truth[t]).mean((1, 2))).max(),
        "skill": lambda c, t: 1 - np.mean((c - truth[t]) ** 2) / np.mean((persistence[t] - truth[t]) ** 2),
    }
    for metric, measure in metrics.items():
        expected = {time: measure(forecast, time) for time, forecast in forecasts.items()}
        floor = 0 if metric == "mse" else 1e-6
        assert scores(folder, method, metric) == pytest.approx(expected, rel=1e-3, abs=floor), (method, metric)


def test_one_step_scores_equal_a_direct_calculation(evaluate, model, unseen):
    out, truth = evaluate(unseen, **{"from": 20, "to": 110, "every": 40, "keep": [50]}), frames(unseen)
    times = [30, 50, 70, 110]
    persistence = {t: truth[t - 10] for t in times}
    check_scores(out, "persistence", persistence, truth, persistence)
    check_scores(out, "linear", {t: 2 * truth[t - 10] - truth[t - 20] for t in times}, truth, persistence)
    check_scores(
        out, "model", {t: compositions(roll_out(model, truth, t - 10, 1)[t]) for t in times}, truth, persistence
    )
    assert {row["lead"] for row in rows(out / "scores.csv")} == {"10"}
    assert list(frames(out / "frames/0.h5")) == [50]
    with h5py.File(unseen) as file:
        for metric in "free_energy", "domain_size":
            stored = {t: file["scalars"][metric][0, t // 10] for t in times}
            assert scores(out, "truth", metric) == pytest.approx(stored, rel=1e-5)


def test_a_rollout_feeds_on_its_own_forecasts(evaluate, model, unseen):
    out, truth = evaluate(unseen, kind="rollout", steps=5, keep="all", **{"from": 40}), frames(unseen)
    pictures = roll_out(model, truth, 40, 5)
    persistence = dict.fromkeys(pictures, truth[40])
    linear = {t: truth[40] + (t - 40) / 10 * (truth[40] - truth[30]) for t in pictures}
    check_scores(out, "persistence", persistence, truth, persistence)
    check_scores(out, "linear", linear, truth, persistence)
    check_scores(out, "model", {t: compositions(rgb) for t, rgb in pictures.items()}, truth, persistence)
    on_pictures = {t: np.mean((rgb - picture(truth[t])) ** 2) for t, rgb in pictures.items()}
    assert scores(out, "model", "picture_mse") == pytest.approx(on_pictures, rel=1e-4)
    for time, frame in frames(out / "frames/0.h5").items():
        np.testing.assert_allclose(frame, compositions(pictures[time]), atol=1e-5)
    assert_valid(frames(out / "frames/0.projected.h5"), truth[40])
    assert_valid(frames(out / "frames/0.linear.projected.h5"), truth[40])
    record = json.loads((out / "evaluation.json").read_text())
    assert record["network_frames"] == 5 and record["network_seconds_per_frame"] > 0


def test_an_alternation_hands_valid_frames_to_the_solver_and_takes_its_frames_back(evaluate, simulate, model, unseen):
    out = evaluate(unseen, kind="alternation", leap=2, solve=2, steps=5, keep="all", **{"from": 70})
    truth, mixed = frames(unseen), frames(out / "frames/0.h5")
    np.testing.assert_allclose(mixed[90], compositions(roll_out(model, truth, 70, 2)[90]), atol=1e-5)
    np.testing.assert_allclose(mixed[120], compositions(roll_out(model, mixed, 110, 1)[120]), atol=1e-5)
    start = {"file": out / "frames/0.projected.h5", "at": 90}
    solved = frames(simulate("solved.h5", grid__size=[16, 24], initial=start, time__end=110))
    for time in 100, 110:
        np.testing.assert_allclose(mixed[time], solved[time], atol=1e-3)  # The steps differ.
    # Persistence in the network's place only delays the solver by the frames that it leaps.
    assert scores(out, "persistence", "mse")[110] == pytest.approx(np.mean((truth[90] - truth[110]) ** 2), rel=0.01)
    record = json.loads((out / "evaluation.json").read_text())
    assert record["network_frames"] == 3 and record["solver_seconds"] > 0 and record["solver_alone_seconds"] > 0


def assert_valid(forecasts, start):
    for frame in forecasts.values():
        assert frame.min() > 0 and frame.sum(0).max() < 1
        np.testing.assert_allclose(frame.mean((1, 2)), start.mean((1, 2)), atol=1e-7)


def test_a_reloaded_model_gives_its_logged_score_whatever_is_beside_it(evaluate, model, ternary, unseen):
    """Pictures are not normalised by any statistics, so no split can be scaled differently from another."""
    alone = scores(evaluate(unseen, "alone"), "model", "picture_mse")
    assert np.mean(list(alone.values())) == pytest.approx(losses(model, "valid_loss")[-1], rel=1e-5)
    assert scores(evaluate([ternary, unseen], "both"), "model", "picture_mse", trajectory=1) == alone


def test_scores_are_the_same_on_any_ranks(evaluate, ternary, unseen):
    tables = [(evaluate([ternary, unseen], f"on{n}", ranks=n) / "scores.csv").read_text() for n in (1, 2, 3)]
    assert tables[0] == tables[1] == tables[2]


def test_binary_pictures_and_awkward_names(evaluate, train, binary, tmp_path):
    model, shard = tmp_path / "binary.safetensors", shutil.copy(binary, tmp_path / 'a,"b".h5')
    train(model, binary, training={"updates": 1})
    out, truth = evaluate(shard, model=model, steps=1), frames(binary)
    error = np.mean((roll_out(model, truth, 10, 1)[20] - picture(truth[20])) ** 2)
    assert scores(out, "model", "picture_mse") == pytest.approx({20: error}, rel=1e-4)
    assert {row["shard"] for row in rows(out / "scores.csv")} == {'a,"b"'}


def test_the_growth_rate_from_stored_times_matches_theory(evaluate, train, simulate, tmp_path):
    """One small mode grows as exp(rate t), so persistence errs by (1 - exp(-rate lead)) of the truth's deviation."""
    initial = {"formula": "0.5 + 0.01 * cos(6.283185307179586 * x / 8)"}
    time = {"end": 120, "save_every": 5, "tolerance": 1e-9}
    shard = simulate(
        "mode.h5", model={"kind": "binary", "mobility": 0.02}, grid__size=[8, 2], initial=initial, time=time
    )
    model = tmp_path / "binary.safetensors"
    train(model, shard, training={"updates": 1}, network__interval=20)
    q = 4 * np.sin(np.pi / 8) ** 2  # The cubic term and VRMSE's floor each shift the rate by about 0.1%.
    for time, vrmse in scores(evaluate(shard, model=model, kind="rollout", to=100), "persistence", "vrmse").items():
        assert -np.log(1 - vrmse) / (time - 20) == pytest.approx(0.02 * q * (1 - q), rel=0.01)


def test_an_evaluation_is_reused_only_for_the_same_inputs(evaluate, ternary, unseen):
    table = evaluate(unseen) / "scores.csv"
    written = table.stat().st_mtime_ns
    evaluate(unseen)
    assert "evaluation.steps was not set, and is now 2" in evaluate(unseen, code=2, steps=2)
    assert "data.0 differ" in evaluate(ternary, code=2)
    assert table.stat().st_mtime_ns == written


def test_a_stopped_evaluation_does_only_what_is_left(phasecast, evaluate, simulate, model, ternary, tmp_path):
    data, out = [ternary, simulate("long.h5", time__end=5000)], tmp_path / "scores"
    with subprocess.Popen(phasecast.command("evaluate", "--model", model, "--data", *data, "--out", out)) as process:
        first = out / "evaluation.work/0.json"
        wait_for(first, process)
        process.send_signal(signal.SIGUSR1)
    assert process.returncode == 75 and not (out / "scores.csv").exists()
    first.write_text(first.read_text().replace("ternary", "kept"))
    resumed, whole = (evaluate(data, name) / "scores.csv" for name in ("scores", "whole"))
    assert resumed.read_text() == whole.read_text().replace("ternary", "kept")
    assert sorted(file.name for file in out.iterdir()) == ["evaluation.json", "scores.csv"]


def test_impossible_evaluations_are_refused(evaluate, ternary, binary, tmp_path):
    assert "binary.h5: is binary" in evaluate([ternary, binary], ranks=2, code=2)
    assert "130" in evaluate(ternary, code=2, kind="rollout", steps=12)
    assert "2 frames are needed" in evaluate(ternary, code=2, **{"from": 0})
    assert "t = 90 is not forecast" in evaluate(ternary, code=2, kind="rollout", steps=2, keep=[90])
    assert not list(tmp_path.iterdir())


def test_a_forecast_starts_at_the_start_and_the_solver_can_go_on(phasecast, simulate, model, unseen, tmp_path):
    out, truth = tmp_path / "forecast.h5", frames(unseen)
    command = ["forecast", "--model", model, "--from", unseen, "--at", 100, "--out", out, "--duration"]
    phasecast(*command, 40)
    forecasts = frames(out)
    assert list(forecasts) == [100, 110, 120, 130, 140]
    np.testing.assert_array_equal(forecasts.pop(100), truth[100])
    assert_valid(forecasts, truth[100])
    for time, rgb in roll_out(model, truth, 100, 4).items():
        shift = forecasts[time] - compositions(rgb)  # Projection shifts each field, where no bound is met.
        assert np.median(np.abs(shift - np.median(shift, (1, 2), keepdims=True))) < 1e-5
    restarted = simulate("restarted.h5", grid__size=[16, 24], initial={"file": out, "at": 140}, time__end=200)
    assert_valid(frames(restarted), truth[100])

    assert "already" in phasecast(*command, 40).stderr
    phasecast(*command, 50, code=2)
    assert "whole steps of the model's interval, 10" in phasecast(*command, 45, code=2).stderr


def test_a_forecast_from_npy_fields(phasecast, train, model, unseen, tmp_path):
    truth = frames(unseen)
    for name, field in ("before", truth[110]), ("now", truth[120]), ("percent", 100 * truth[120]):
        np.save(tmp_path / name, field)

    def forecast(out, *options, model=model, code=0):
        command = ["forecast", "--model", model, "--duration", 20, "--out", out, *options]
        return phasecast(*command, code=code, cwd=tmp_path).stderr

    assert "--previous" in forecast("no.h5", "--from", "now.npy", code=2)
    assert "fractions" in forecast("no.h5", "--from", "percent.npy", "--previous", "before.npy", code=2)
    assert '"AB":3.5' in forecast("fields.h5", "--from", "now.npy", "--previous", "before.npy")
    forecast("shard.h5", "--from", unseen)
    np.testing.assert_array_equal(frames(tmp_path / "fields.h5")[20], frames(tmp_path / "shard.h5")[140])

    single = tmp_path / "single.safetensors"
    train(single, unseen, network={**TINY, "input_frames": 1}, training={"updates": 1})
    said = forecast("single.h5", "--from", "now.npy", "--set", "model.chi.AB=3", model=single)
    assert '"AB":3.0' in said and "trained on other physics" in said


@pytest.mark.parametrize("network", [TINY, {"kind": "leap", "filters": [32], "blocks": [1], "interval": 10}])
def test_scoring_the_training_frames_is_warned_of(phasecast, train, ternary, unseen, tmp_path, network):
    model = tmp_path / "early.safetensors"
    train(model, ternary, network=network, training={"updates": 1, "to": 65})

    def said(out, *shards, **evaluation):
        options = "--model", model, "--out", tmp_path / out, *sets({"evaluation": evaluation})
        return phasecast("evaluate", *options, "--data", *shards).stderr

    both = said("both", unseen, ternary)
    assert both.count("warning") == 1 and "ternary.h5: the model was trained on 5 of the 11 frames" in both
    assert "warning" not in said("later", ternary, **{"from": 60})
