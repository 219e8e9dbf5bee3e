"""`phasecast simulate` as users run it: starts, frames, stops, extensions and faults."""

import signal
import subprocess
import time

import numpy as np
import pytest

SMALL = ("grid.size=[37, 26]", "time.end=600", "time.save_every=50")


def assert_same(first, second):
    for part in ("times", "frames", "energy", "size", "final"):
        assert np.array_equal(getattr(first, part), getattr(second, part)), part


def test_one_seed_gives_one_shard_on_any_rank_count(simulate):
    serial = simulate("1", *SMALL)
    for ranks in (2, 3, 4):
        assert_same(simulate(str(ranks), *SMALL, ranks=ranks), serial)
    assert np.array_equal(serial.times, np.arange(0, 601, 50))
    assert np.array_equal(serial.final.astype("f4"), serial.frames[-1])

    noise = (serial.frames[0] - 0.25).reshape(2, -1)
    other = (simulate("other", *SMALL, "initial.seed=2").frames[0] - 0.25).reshape(2, -1)
    assert 0.0099 < abs(noise).max() <= 0.01
    assert noise.std() == pytest.approx(0.01 / np.sqrt(3), rel=0.05)
    assert abs(np.corrcoef([*noise, *other, np.roll(noise[0], 1)]) - np.eye(5)).max() < 0.12


@pytest.mark.parametrize("mobility", ["{AA: 1, BB: 0.8, AB: 0.3}", "{A: 1, B: 0.5, C: 2}"])
def test_euler_matches_the_papers_equations_in_numpy(simulate, tmp_path, mobility):
    c = np.random.default_rng(1).uniform(0.2, 0.35, (2, 9, 14))
    np.save(tmp_path / "start.npy", c)
    result = simulate(
        "euler",
        "grid={size: [9, 14], spacing: 1.5, boundary: [no_flux, periodic]}",
        f"model={{chi: {{AB: 2.5, BC: 3.5, AC: 5}}, kappa: {{A: 2, B: 6, C: 5}}, mobility: {mobility}}}",
        f"initial={{file: {tmp_path / 'start.npy'}}}",
        "time={end: 0.4, save_every: 0.2, method: euler, step: 0.002}",
    )

    def neighbours(f):
        walled = np.pad(f, ((1, 1), (0, 0)), mode="edge")
        return walled[2:], walled[:-2], np.roll(f, 1, 1), np.roll(f, -1, 1)

    def diffuse(m, f):
        m = m + 0 * f
        return sum((m + mn) / 2 * (fn - f) for mn, fn in zip(neighbours(m), neighbours(f), strict=True)) / 1.5**2

    for _ in range(200):
        a, b, rest = *c, 1 - c.sum(axis=0)
        mu_a = np.log(a / rest) - b + 5 * (rest - a) - 14 * diffuse(1, a) - 10 * diffuse(1, b)
        mu_b = np.log(b / rest) - 2.5 * a + 3.5 * (rest - b) - 22 * diffuse(1, b) - 10 * diffuse(1, a)
        varying = (1 - a) ** 2 + 2.5 * a**2, 0.5 * (1 - b) ** 2 + 3 * b**2, (1 - a) * b + 0.5 * a * (1 - b) - 2 * a * b
        aa, bb, ab = (1, 0.8, 0.3) if "AA" in mobility else varying
        c = c + 0.002 * np.stack([diffuse(aa, mu_a) - diffuse(ab, mu_b), diffuse(bb, mu_b) - diffuse(ab, mu_a)])
    assert abs(result.final - c).max() < 1e-13


def test_a_formula_is_taken_at_cell_centres(simulate):
    sets = ("grid={size: [4, 6, 5], spacing: 0.5}", "initial={formula: x / 10 + y^2 / 50 + sin(pi * z) / 20}")
    x, y, z = np.meshgrid(*((np.arange(n) + 0.5) / 2 for n in (4, 6, 5)), indexing="ij")
    first = simulate("f", *sets, "time.end=0.1", config="binary", ranks=2).frames[0, 0]
    assert np.allclose(first, x / 10 + y**2 / 50 + np.sin(np.pi * z) / 20, atol=1e-7)


def test_a_start_from_a_frame_goes_on_along_the_trajectory(simulate, tmp_path):
    whole = simulate("whole", *SMALL)
    later = simulate("later", *SMALL, f"initial={{file: {tmp_path / 'whole.h5'}, at: 400}}", ranks=2)
    assert np.array_equal(later.times, whole.times[8:])
    assert np.array_equal(later.frames[0], whole.frames[8])
    assert abs(later.frames - whole.frames[8:]).max() < 1e-3
    other = ("grid.spacing=2", f"initial={{file: {tmp_path / 'whole.h5'}, at: 400}}")
    assert "grid.spacing" in simulate.run("other", *SMALL, *other, code=2).stderr


def test_listed_and_logarithmic_times_sample_one_trajectory(simulate):
    even = simulate("even", SMALL[0], "time={end: 100, save_every: 1}")
    for name, schedule, times in [
        ("listed", "{save_at: [3, 47, 100]}", [3, 47, 100]),
        ("decades", "{end: 100, save_per_decade: 1}", [1, 10, 100]),
        ("late", "{end: 100, save_from: 80, save_every: 15}", [80, 95, 100]),
    ]:
        result = simulate(name, SMALL[0], f"time={schedule}")
        assert list(result.times) == times
        assert np.array_equal(result.frames, even.frames[times])


@pytest.mark.parametrize("method", [(), ("time={method: euler, end: 6, save_every: 0.5}",)])
def test_deadlines_and_other_rank_counts_change_no_bit(simulate, method):
    for ranks in (1, 3, 2):
        stopped = simulate.run("stopped", *SMALL, *method, flags=("--deadline", 0), ranks=ranks, code=75)
        assert stopped.stderr.count("with a checkpoint") == 1
    assert_same(simulate("stopped", *SMALL, *method, ranks=4), simulate("direct", *SMALL, *method))


def test_a_check_writes_nothing(simulate, tmp_path):
    simulate.run("checked", *SMALL, flags=("--check",))
    assert not list(tmp_path.iterdir())


def test_inspect_tells_of_a_checkpoint(simulate, phasecast, tmp_path):
    sets = "grid.size=[16, 12]", "time={method: euler, step: 0.001, end: 5, save_every: 1}"
    simulate.run("run", *sets, flags=("--deadline", 0), code=75)
    state = "run.h5.work/checkpoint is at t = 0.064 of 5, with 1 frames"
    assert state in phasecast("inspect", tmp_path / "run.h5", code=2).stderr
    assert state in phasecast("inspect", tmp_path).stdout
    simulate.run("run", *sets)
    assert "checkpoint" not in phasecast("inspect", tmp_path / "run.h5").stdout.replace(str(tmp_path), "")
    simulate.run("run", *sets, "time.end=9", flags=("--deadline", 0), code=75)
    assert "is at t = 5.064 of 9, with 6 frames" in phasecast("inspect", tmp_path / "run.h5").stdout


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGUSR1, 75), (signal.SIGTERM, 75), (signal.SIGKILL, -9)])
def test_a_signal_loses_nothing(simulate, phasecast, tmp_path, sent, code):
    sets = ("grid.size=[160, 160]", "time={end: 2500, save_every: 250}")
    arguments = simulate.arguments("run", sets, flags=("--checkpoint-every", 0))
    with subprocess.Popen(phasecast.command(*arguments)) as process:
        while process.poll() is None and not (tmp_path / "run.h5.work/checkpoint").exists():
            time.sleep(0.005)
        process.send_signal(sent)
    assert process.returncode == code
    assert not (tmp_path / "run.h5").exists()
    assert "going on from" in simulate.run("run", *sets).stderr
    assert_same(simulate.read(tmp_path / "run.h5"), simulate("direct", *sets))


def test_an_extension_equals_the_direct_run_and_other_changes_are_refused(simulate):
    simulate("run", *SMALL, "time.end=275")
    assert_same(simulate("run", *SMALL, ranks=2), simulate("direct", *SMALL))
    assert "already complete" in simulate.run("run", *SMALL).stderr
    for change in ("model.chi.AB=3", "time.tolerance=1e-4", "initial.seed=5", "time.end=100"):
        assert change.split("=")[0] in simulate.run("run", *SMALL, change, code=2).stderr


def test_listing_later_times_extends_a_run(simulate):
    simulate("run", SMALL[0], "time={save_at: [1, 10]}")
    longer = (SMALL[0], "time={save_at: [1, 10, 30, 90]}")
    assert_same(simulate("run", *longer), simulate("direct", *longer))
    assert "time.save_at" in simulate.run("run", SMALL[0], "time={save_at: [1, 11, 30, 90, 99]}", code=2).stderr


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_step_that_becomes_unstable_keeps_the_good_frames(simulate, tmp_path, ranks):
    sets = ("grid.size=[24, 27]", "initial.composition={A: 0.33, B: 0.33}", "time={end: 2000, save_every: 20}")
    failed = simulate.run("run", *sets, "time.method=euler", "time.step=0.00255", ranks=ranks, code=3)
    assert failed.stderr.count("diverged after t =") == 1
    assert "stability limit" in failed.stderr
    assert not (tmp_path / "run.h5").exists()
    kept = simulate.read(tmp_path / "run.h5.diverged").frames
    assert len(kept) > 2
    assert abs(kept - simulate("adaptive", *sets).frames[: len(kept)]).max() < 1e-3


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("time.edn=5", ["time.edn", "did you mean 'end'"]),
        ("grid.spacing=wide", ["grid.spacing", "expected a number"]),
        ("initial.composition={A: 0.7, B: 0.6}", ["initial.composition", "simplex"]),
        ("time={method: euler, step: 0.005}", ["ternary.yaml", "time.step", "the limit is 0.0025"]),
        ("initial={file: absent.npy}", ["absent.npy", "No such file"]),
        ("initial={file: damaged.npy}", ["damaged.npy"]),
        ("initial={file: outside.npy}", ["outside.npy", "C is -0.15 in cell (120, 7)"]),
        ("initial={formula: {A: 0.2, B: 0.1 + w}}", ["initial.formula", '"w"']),
        ("initial={formula: {A: 0.2, B: 'x = 4 ? 0.1 : 0.2'}}", ["initial.formula", "=="]),
        ("time={save_at: [1, 50], end: 10}", ["time.save_at.1", "time.end"]),
        ("initial={formula: {A: 0.2, B: '0,3'}}", ["initial.formula", "comma"]),
    ],
)
@pytest.mark.parametrize("ranks", [1, 2])
def test_bad_input_is_named_once_and_leaves_nothing(simulate, tmp_path, fault, words, ranks):
    field = np.full((2, 128, 128), 0.25)
    field[0, 120, 7] = 0.9
    np.save(tmp_path / "outside.npy", field)
    (tmp_path / "damaged.npy").write_bytes((tmp_path / "outside.npy").read_bytes()[:5000])
    message = simulate.run("out/run", fault, ranks=ranks, code=2, cwd=tmp_path).stderr
    assert message.count("phasecast: error") == 1
    assert all(word in message for word in words), message
    assert not (tmp_path / "out").exists()


def test_an_unwritable_output_is_bad_input(simulate, tmp_path):
    (tmp_path / "file").write_text("mine")
    assert "file" in simulate.run("file/run", *SMALL, ranks=2, code=2).stderr
    assert (tmp_path / "file").read_text() == "mine"
