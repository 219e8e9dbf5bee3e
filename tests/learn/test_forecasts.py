"""`forecast`, `evaluate` and campaigns with leap models, against the solver and direct calculations."""

import json
import shutil
import struct

import h5py
import numpy as np
import pytest
from learning import frames, rows, sets

NETWORK = {"kind": "leap", "filters": [32, 32], "interval": 200, "shortest": 50, "longest": 800}
BINARY = {"model__kind": "binary", "initial__noise": 0.01}


def mse(one, other):
    return np.mean((one - other) ** 2)


def provenance(shard, name):
    with h5py.File(shard) as file:
        return json.loads(file["provenance"].attrs[name])


def read_model(path):
    """Its header, and its tensors' bytes."""
    contents = path.read_bytes()
    end = 8 + struct.unpack("<Q", contents[:8])[0]
    return json.loads(contents[8:end]), contents[end:]


def validity(path):
    return json.loads(read_model(path)[0]["__metadata__"]["validity"])


@pytest.fixture(scope="module")
def data(simulate):
    times = {"end": 2000, "save_from": 300, "save_every": 50}
    return [
        simulate(f"leap{seed}.h5", **BINARY, grid__size=[64, 64], initial__seed=seed, time=times) for seed in range(8)
    ]


@pytest.fixture(scope="module")
def fit(train, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("leap")

    def run(name, shards=data, network=NETWORK, **settings):
        train(folder / name, shards, network=network, **settings)
        return folder / name

    return run


@pytest.fixture(scope="module")
def leaper(fit):
    return fit("good.safetensors", training={"updates": 600})


@pytest.fixture(scope="module")
def untrained(fit):
    return fit("untrained.safetensors", training={"updates": 1, "learning_rate": 1e-9})


@pytest.fixture(scope="module")
def truth(simulate):
    """Of a size that the network's pooling does not divide."""
    return simulate("truth.h5", **BINARY, grid__size=[101, 90], initial__seed=99, time={"end": 1600, "save_every": 50})


@pytest.fixture
def forecast(phasecast, leaper, truth, tmp_path):
    """Gives the shard and what was said."""

    def run(duration, *options, models=(leaper,), source=truth, at=600, code=0, ranks=1):
        out = tmp_path / f"forecast{len(list(tmp_path.iterdir()))}.h5"
        words = ["--model", *models, "--from", source, "--at", at, "--duration", duration, "--out", out, *options]
        said = phasecast("forecast", *words, code=code, ranks=ranks).stderr
        assert out.exists() == (code == 0)
        return out, said

    return run


def test_a_forecast_conserves_mass_and_beats_persistence(forecast, truth):
    exact, leapt = frames(truth), frames(forecast(500)[0])
    assert list(leapt) == [600, 800, 1000, 1100]
    np.testing.assert_array_equal(leapt.pop(600), exact[600])
    for time, frame in leapt.items():
        assert abs(frame.mean() - exact[600].mean()) < 1e-7
        assert mse(frame, exact[time]) < mse(exact[600], exact[time]) / 5
    np.testing.assert_array_equal(frames(forecast(500, ranks=2)[0])[1100], leapt[1100])


def test_no_frame_depends_on_which_others_are_saved(forecast):
    random = np.random.default_rng(5)
    for _ in range(4):
        leap, every, count = random.uniform(50, 300), random.uniform(5, 400), random.integers(2, 7)
        dense = frames(forecast(every * count, "--leap", leap, "--save-every", every)[0])
        np.testing.assert_allclose(list(dense), 600 + every * np.arange(count + 1))
        for index in 1, count:
            alone = frames(forecast(every * index, "--leap", leap, "--save-every", 1e6)[0])
            np.testing.assert_array_equal([*alone.values()][1], [*dense.values()][index])


def test_a_duration_below_the_shortest_leap_is_its_share_of_that_leap(forecast):
    short, shortest = frames(forecast(10)[0]), frames(forecast(50)[0])
    np.testing.assert_allclose(short[610], 0.8 * shortest[600] + 0.2 * shortest[650], atol=1e-6)


def test_a_field_gives_what_its_shard_does_and_nothing_is_overwritten(phasecast, forecast, leaper, truth, tmp_path):
    np.save(tmp_path / "field.npy", frames(truth)[600][0])
    from_field, said = forecast(400, source=tmp_path / "field.npy")
    assert '"kind":"binary"' in said
    from_shard = forecast(400)[0]
    np.testing.assert_array_equal(frames(from_field)[1000], frames(from_shard)[1000])
    again = ["forecast", "--model", leaper, "--from", truth, "--at", 600, "--duration", 400, "--out", from_shard]
    assert "already" in phasecast(*again).stderr
    assert "leap is 200.0 there" in phasecast(*again, "--leap", 100, "--save-every", 200, code=2).stderr
    assert "hybrid is not set there" in phasecast(*again, "--hybrid", "--leap", 200, code=2).stderr


def test_bad_options_are_refused(forecast, leaper, model):
    for duration, options, message in (
        ("nan", [], "--duration"),
        (-5, [], "--duration"),
        (1e12, [], "the limit is"),
        (100, ["--save-every", 1e-9], "the limit is"),
        (100, ["--leap", 801], "leaps of 50 to 800"),
        (100, ["--tolerance", 1e-3], "--hybrid"),
        (100, ["--model", leaper], "twice"),
        (100, ["--model", model], "needs leap models"),
        (100, ["--model", "absent"], "absent"),
    ):
        assert message in forecast(duration, *options, code=2)[1]
    assert "need leap models" in forecast(100, "--hybrid", models=[model], code=2)[1]


OUTSIDE = {
    "model.kappa is 2.0": {"model__kappa": 2},
    'model.kind is "ternary"': {"model__kind": "ternary"},
    "grid.spacing is 0.8": {"grid__spacing": 0.8},
    "the mean of A is 0.400": {"initial__composition": 0.4},
    "three-dimensional": {"grid__size": [9, 8, 7]},
}


@pytest.mark.parametrize("cause", OUTSIDE)
def test_another_alloy_is_refused_or_left_to_the_solver(forecast, simulate, cause):
    settings = {**BINARY, "time": {"save_at": [600, 700]}, **OUTSIDE[cause]}
    other = simulate(f"other{list(OUTSIDE).index(cause)}.h5", **settings)
    refusal = forecast(100, source=other, code=2)[1]
    assert cause in refusal and "--hybrid" in refusal
    out, said = forecast(100, "--hybrid", source=other)
    assert cause in said and provenance(out, "counts")["network_frames"] == 0
    assert mse(frames(out)[700], frames(other)[700]) < 1e-7


def test_the_solver_brings_an_early_or_sharp_start_within_reach(forecast, truth, tmp_path):
    assert "too little separated" in forecast(800, at=0, code=2)[1]
    out = forecast(800, "--hybrid", "--tolerance", 1e-2, at=0)[0]
    assert provenance(out, "counts")["attempts"][0]["lead"] > 100
    assert provenance(out, "counts")["network_time"] > 300
    assert mse(frames(out)[800], frames(truth)[800]) < mse(frames(truth)[200], frames(truth)[800]) / 3

    np.save(tmp_path / "sharp.npy", frames(truth)[600][0].round())
    assert "too sharp" in forecast(400, source=tmp_path / "sharp.npy", code=2)[1]
    assert (
        provenance(forecast(400, "--hybrid", "--tolerance", 1e-2, source=tmp_path / "sharp.npy")[0], "counts")[
            "network_time"
        ]
        > 0
    )


def test_a_cropped_field_needs_walls(forecast, truth, tmp_path):
    for axis, boundary in enumerate(["[no_flux, periodic]", "[periodic, no_flux]"]):
        np.save(tmp_path / "crop.npy", frames(truth)[600][0].take(range(60), axis))
        assert "periodic edge" in forecast(100, source=tmp_path / "crop.npy", code=2)[1]
        forecast(100, "--set", f"grid.boundary={boundary}", source=tmp_path / "crop.npy")


def test_a_long_forecast_with_a_shipped_model_stays_physical_or_stops(forecast, simulate):
    start = simulate("shipped.h5", grid__size=[128, 128], initial={"seed": 1001}, time={"save_at": [900, 20900]})
    shipped = {"models": ["ternary"], "source": start, "at": 900}
    out = forecast(20000, **shipped)[0]
    assert len(frames(out)) == 51
    with h5py.File(out) as leapt, h5py.File(start) as exact:
        assert leapt["scalars/free_energy"][0, -1] == pytest.approx(exact["scalars/free_energy"][0, -1], rel=0.02)
    said = forecast(20000, "--leap", 1000, **shipped, code=3)[1]
    assert "--leap below 1000" in said and "--hybrid" in said
    assert "no leap was tried" in forecast(100, "--hybrid", "--save-every", 20, **shipped)[1]


def test_the_hybrid_shortens_its_leaps_to_meet_its_tolerance(forecast, truth):
    errors = [mse(frames(forecast(800, "--leap", 800)[0])[1400], frames(truth)[1400])]
    for tolerance in 3e-4, 1e-9:
        out, said = forecast(800, "--hybrid", "--leap", 800, "--tolerance", tolerance)
        counts = provenance(out, "counts")
        accepted = [attempt for attempt in counts["attempts"] if attempt["verdict"] == "accepted"]
        assert all(attempt["disagreement"] <= tolerance for attempt in accepted)
        assert counts["attempts"][1]["length"] == counts["attempts"][0]["length"] / 2
        assert counts["network_time"] == pytest.approx(sum(attempt["length"] for attempt in accepted))
        assert counts["network_time"] + counts["solver_time"] == pytest.approx(800)
        assert f"network: {counts['network_time'] / 8:.0f}% of the simulated time" in said
        assert bool(accepted) == (tolerance > 1e-9)
        assert abs(frames(out)[1400].mean() - frames(truth)[600].mean()) < 1e-7
        errors.append(mse(frames(out)[1400], frames(truth)[1400]))
    assert errors[0] > 3 * errors[1] and errors[2] < 1e-6


def test_the_hybrid_ends_on_time_with_falling_energy(forecast):
    random = np.random.default_rng(8)
    for _ in range(6):
        duration, leap, every = 10 ** random.uniform([0, 1.7, 1], [3.5, 2.9, 3.5])
        out = forecast(duration, "--hybrid", "--leap", leap, "--save-every", every)[0]
        counts = provenance(out, "counts")
        assert counts["network_time"] + counts["solver_time"] == pytest.approx(duration)
        assert all(0 < attempt["length"] <= leap for attempt in counts["attempts"])
        with h5py.File(out) as file:
            assert file["dimensions/time"][-1] == pytest.approx(600 + duration)
            assert (np.diff(file["scalars/free_energy"][0]) < 0).all()


def test_the_energy_catches_a_network_that_agrees_with_itself(forecast, fit, untrained, simulate, truth):
    """One network does nothing, and one has learnt an alloy that is ten times as quick."""
    times = {"end": 2000, "save_from": 300, "save_every": 50}
    quick = [
        simulate(f"quick{seed}.h5", **BINARY, model__mobility=10, grid__size=[64, 64], initial__seed=seed, time=times)
        for seed in range(4)
    ]
    hasty = fit("hasty.safetensors", quick, training={"updates": 200})
    header, tensors = read_model(hasty)
    header["__metadata__"]["validity"] = json.dumps(validity(untrained))
    text = json.dumps(header).encode()
    hasty.write_bytes(struct.pack("<Q", len(text)) + text + tensors)
    for wrong in untrained, hasty:
        out = forecast(500, "--hybrid", "--tolerance", 1, models=[wrong])[0]
        verdicts = {attempt["verdict"] for attempt in provenance(out, "counts")["attempts"]}
        assert verdicts and verdicts <= {"wrong_rate", "energy_rose"}
        assert mse(frames(out)[1100], frames(truth)[1100]) < 1e-6


def test_an_ensemble_is_its_members_mean_and_reports_their_variance(forecast, fit, leaper, untrained, truth):
    models = [leaper, untrained, fit("third.safetensors", training={"updates": 30, "seed": 3})]
    members = np.array([frames(forecast(400, models=[one])[0])[1000] for one in models])
    out, said = forecast(400, models=models)
    np.testing.assert_allclose(frames(out)[1000], members.mean(0), atol=1e-6)
    spread = members.var(0, ddof=1).mean()
    assert provenance(out, "counts")["spread"][-1] == pytest.approx(spread, rel=1e-4)
    assert f"{spread:12.2e}{mse(members.mean(0), frames(truth)[1000]):12.2e}" in said
    assert len(provenance(forecast(400, "--hybrid", models=models)[0], "counts")["members"]) == 3


def test_validity_follows_the_data_their_symmetries_and_fine_tuning(forecast, fit, simulate):
    def alloy(name, means, chi=3.5):
        composition = dict(zip("AB", means, strict=True))
        settings = {"model__chi": dict.fromkeys(["AB", "BC", "AC"], chi), "time": {"save_at": [600, 700, 900]}}
        return simulate(f"{name}.h5", initial__composition=composition, **settings)

    def cause(model, shard):
        return forecast(100, models=[model], source=shard, code=2)[1]

    network, brief = {**NETWORK, "conditions": ["chi"]}, {"updates": 1, "learning_rate": 1e-9}
    shards = [alloy("weak", (0.2, 0.3), 3.4), alloy("strong", (0.3, 0.35), 3.8)]
    wide = fit("wide.safetensors", shards, network, training=brief)
    assert (validity(wide)["shortest"], validity(wide)["longest"]) == (100, 300)
    relabelled = alloy("relabelled", (0.47, 0.22), 3.6)
    leapt = frames(forecast(300, models=[wide], source=relabelled)[0])[900]
    assert leapt.min() > 0 and leapt.sum(0).max() < 1
    deep = alloy("deep", (0.3, 0.3), 4)
    assert "model.chi.AB is 4.0, but the model was trained on 3.4 to 3.8" in cause(wide, deep)
    plain = fit("plain.safetensors", shards, network, training={**brief, "augment": False})
    assert "the mean of A is 0.47" in cause(plain, relabelled)

    tuned = fit("tuned.safetensors", [deep], {}, training=brief, start_from=wide)
    forecast(100, models=[tuned], source=deep)
    assert "trained on 4" in cause(tuned, relabelled)


@pytest.fixture
def evaluate(phasecast, leaper, truth, tmp_path):
    """Gives each method's, metric's and time's score."""

    def run(name, shard=truth, **evaluation):
        phasecast(
            "evaluate", "--model", leaper, "--data", shard, "--out", tmp_path / name, *sets({"evaluation": evaluation})
        )
        table = rows(tmp_path / name / "scores.csv")
        return {(row["method"], row["metric"], float(row["time"])): float(row["value"]) for row in table}

    return run


def test_evaluations_score_what_forecast_gives(evaluate, forecast, truth):
    exact = frames(truth)
    rollout = evaluate("rollout", kind="rollout", interval=400, **{"from": 600})
    one_step = evaluate("one_step", interval=700, every=500, **{"from": 400})
    for scores, start, leap, time in (rollout, 600, 400, 1400), (one_step, 400, 700, 1100), (one_step, 900, 700, 1600):
        leapt = frames(forecast(time - start, "--leap", leap, at=start)[0])[time]
        assert scores["model", "mse", time] == pytest.approx(mse(leapt, exact[time]), rel=1e-5)
        gap = leap if start >= leap else 50
        line = exact[start] + (exact[start] - exact[start - gap]) * (time - start) / gap
        assert scores["linear", "mse", time] == pytest.approx(mse(line, exact[time]), rel=1e-4)


def test_a_speed_evaluation_scores_every_method(evaluate, forecast, simulate):
    """On a fine grid with walls, a slightly coarser one must stay close."""
    grid = {"size": [100, 80], "spacing": 0.5, "boundary": {"x": "no_flux"}}
    fine = simulate("fine.h5", **BINARY, grid=grid, time={"save_at": [600, 900]})
    settings = {"leaps": [100, 300], "hybrid": 1e-3, "solver": 1e-3, "coarsen": [1.25, 3, 4]}
    scores = evaluate("speed", fine, kind="speed", **{"from": 600}, **settings)
    errors = {method: value for (method, metric, _), value in scores.items() if metric == "mse"}
    timed = {method for (method, metric, _), value in scores.items() if metric == "seconds" and value > 0}
    assert timed == {"model 100", "model 300", "hybrid 0.001", "solver 0.001", "coarse 1.25", "coarse 4"}
    assert errors["persistence"] == pytest.approx(mse(*frames(fine).values()), rel=1e-5)
    assert errors["solver 0.001"] < 1e-6 < errors["coarse 1.25"] < errors["persistence"] / 100 < errors["coarse 4"]


def test_a_campaign_tests_tunes_and_times_an_existing_model(phasecast, leaper, untrained, tmp_path):
    simulation = {"model": {"kind": "binary"}, "grid": {"size": [48, 40]}, "time": {"end": 1200, "save_every": 100}}
    shutil.copy(leaper, tmp_path / "mine.safetensors")
    span, usual = {"from": 400, "to": 1200}, {"name": "mine", "interval": 200}
    campaign = {
        "data": {"alloy": {"simulation": simulation}},
        "models": {
            "mine": {"file": "mine.safetensors", "data": "alloy", "core_hours": 2, "sweep": {"interval": [200, 400]}},
            "tuned": {"start_from": usual, "data": "alloy", "training": {"updates": 2, "from": 300}, "seeds": 2},
        },
        "studies": {
            "learning": {"kind": "learning"},
            "ahead": {"kind": "rollout", **span, "show": 1200},
            "turns": {"kind": "alternation", "models": usual, **span, "leaps": [1], "solve": 1},
            "race": {"kind": "speed", "models": [usual, "tuned"], **span, "leaps": [200, 400], "bound": 0.1},
        },
        "claims": [{"says": "Exact", "study": "race", "predictor": "solver", "setting": 1e-3, "below": 1e-6}],
    }
    (tmp_path / "campaign.yaml").write_text(json.dumps(campaign))
    command = [tmp_path / "campaign.yaml", "--out", tmp_path / "out"]
    phasecast("run", *command)
    assert [task["stage"] for task in rows(tmp_path / "out/tasks.csv")].count("train") == 3
    assert rows(tmp_path / "out/claims.csv")[0]["verdict"] == "holds"

    results = rows(tmp_path / "out/results.csv")

    def values(key, **wanted):
        return {row[key]: float(row["value"]) for row in results if wanted.items() <= row.items()}

    def race(predictor, metric):
        return values("setting", study="race", model="mine", predictor=predictor, metric=metric)

    ahead = values("model_settings", study="ahead", model="mine", predictor="model", metric="mse", time="1200")
    assert race("model", "mse") == pytest.approx({"200": ahead["interval=200"], "400": ahead["interval=400"]})
    solver, leaps = min(race("solver", "seconds").values()), race("model", "seconds")
    assert race("model", "speed_up") == pytest.approx({leap: solver / seconds for leap, seconds in leaps.items()})
    assert set(values("seed", study="race", model="tuned", predictor="hybrid")) == {"1", "2"}
    page = (tmp_path / "out/report.html").read_text()
    assert "against wall time" in page
    saved = solver - min(seconds for leap, seconds in leaps.items() if race("model", "mse")[leap] <= 0.1)
    repayments = [int(words.split()[-1]) for words in page.split(" such forecasts repay the 7200 ")[:-1]]
    assert repayments[:1] == pytest.approx([7200 / saved] * (saved > 0), rel=1e-4)

    assert "to do" not in phasecast("plan", *command, "--list").stdout
    shutil.copy(untrained, tmp_path / "mine.safetensors")
    assert "to do    tasks/train" in phasecast("plan", *command, "--list").stdout
    for assignment, message in (
        ("models.mine.file=absent", "absent"),
        ("models.mine.seeds=2", "from a file"),
        ("models.mine.data=null", "has no data of its own"),
        ("models.tuned.interval=900", "800"),
        ("studies.race.leaps=[5]", "studies.race.leaps"),
        ("studies.learning.models=mine", "holds no losses"),
    ):
        assert message in phasecast("plan", *command, "--set", assignment, code=2).stderr
