"""The PETSc method, and through it an independent check of the default."""

import re

import numpy as np
import pytest

WETTING = "chi: {AB: 2.5, BC: 3.5, AC: 5}, kappa: {A: 2, B: 6, C: 6}"
CASES = {
    "binary": ("model={kind: binary}", "grid={size: [21, 16]}"),
    "degenerate": (
        "model={kind: binary, free_energy: regular_solution, chi: 3.5, kappa: 2, mobility: {degenerate: 2}}",
        "grid={size: [7, 6, 9], spacing: 1.4, boundary: {y: no_flux}}",
    ),
    "ternary": (f"model={{{WETTING}}}", "grid={size: [13, 19], boundary: no_flux}"),
    "components": (
        f"model={{{WETTING}, mobility: {{A: 1, B: 0.5, C: 2}}}}",
        "grid={size: [17, 14], spacing: 1.2, boundary: {x: no_flux}}",
    ),
}
SHORT = ("initial={noise: 0.05}", "time={end: 40, save_every: 4}")
IMPLICIT = "time.method=implicit"


@pytest.mark.parametrize("case", CASES)
def test_implicit_and_adaptive_converge_to_each_other(simulate, case):
    gaps = []
    for tolerance in (1e-5, 1e-8):
        sets = (*CASES[case], *SHORT, f"time.tolerance={tolerance}")
        implicit = simulate(f"implicit{tolerance}", *sets, IMPLICIT)
        gaps.append(abs(implicit.frames - simulate(f"adaptive{tolerance}", *sets).frames).max())
        assert (np.diff(implicit.energy) < 0).all()
    assert implicit.frames[-1].std() > 0.1, "the alloy has not separated"
    assert gaps[1] < min(gaps[0] / 30, 2e-5), gaps


@pytest.mark.parametrize("case", CASES)
def test_the_jacobian_matches_finite_differences(simulate, case):
    sets = (*CASES[case], "initial={noise: 0.05}", "time={end: 1e-4, method: implicit, petsc: -snes_test_jacobian}")
    ratios = re.findall(r"\|\|J - Jfd\|\|_F/\|\|J\|\|_F = ([^,]+),", simulate.run("run", *sets, ranks=2).stdout)
    assert ratios
    assert max(map(float, ratios)) < 1e-7


def test_ranks_and_stops_change_little_and_mass_stays(simulate, tmp_path):
    np.save(tmp_path / "start.npy", start := np.random.default_rng(2).uniform(0.2, 0.3, (2, 17, 14)))
    sets = (*CASES["components"], *SHORT, f"initial={{file: {tmp_path / 'start.npy'}}}", IMPLICIT)
    simulate.run("parallel", *sets, flags=("--deadline", 0), ranks=3, code=75)
    parallel = simulate("parallel", *sets, ranks=4)
    assert abs(parallel.frames - simulate("serial", *sets).frames).max() < 1e-3
    assert abs(parallel.final.mean(axis=(1, 2)) - start.mean(axis=(1, 2))).max() < 1e-11


def test_faint_and_dilute_starts_are_as_accurate_as_others(simulate):
    sets = ("grid.size=[16, 4]", "initial={formula: 0.5 + 1e-8 * cos(2 * pi * x / 8)}", "time={save_at: [50]}")
    wave = 2 - 2 * np.cos(np.pi / 4)
    grown = simulate("faint", *sets, IMPLICIT, config="binary").final.std() * np.sqrt(2)
    assert grown == pytest.approx(1e-8 * np.exp(50 * wave * (1 - wave)), rel=0.02)

    sets = ("grid.size=[12, 12]", "initial={composition: {A: 0.5, B: 1e-6}, noise: 1e-7}", "time={save_at: [20]}")
    assert np.allclose(simulate("dilute", *sets, IMPLICIT).final, simulate("adaptive", *sets).final, rtol=1e-3, atol=0)


def test_iterations_do_not_grow_as_the_grid_is_refined(simulate):
    start = "initial={formula: 0.5 + 0.3 * cos(pi * x / 8) * cos(pi * y / 8)}"
    work = []
    for cells in (16, 96):
        sets = (f"grid={{size: [{cells}, {cells}], spacing: {16 / cells}}}", start, "time.end=10", IMPLICIT)
        counts = simulate(str(cells), *sets, config="binary").counts
        work.append(counts["stages"] / counts["steps"])
    assert work[1] < 1.5 * work[0], work


@pytest.mark.parametrize("ranks", [1, 2])
def test_an_unconverged_solve_is_an_error(simulate, tmp_path, ranks):
    sets = (*CASES["ternary"], *SHORT, IMPLICIT, "time.petsc=-ksp_max_it 1 -ksp_rtol 1e-300")
    assert "DIVERGED_LINEAR_SOLVE" in simulate.run("run", *sets, ranks=ranks, code=3).stderr
    assert not (tmp_path / "run.h5").exists()


def test_petsc_options_are_honoured_or_refused(simulate):
    sets = (*CASES["binary"], *SHORT, IMPLICIT)
    viewed = simulate.run("lu", *sets, "time.petsc=-pc_type lu -ts_type arkimex -ts_view").stdout
    assert "type: lu" in viewed
    assert "type: arkimex" in viewed
    assert "-ksp_rtoll" in simulate.run("typo", *sets, "time.petsc=-ksp_rtoll 1e-3", code=2).stderr
    assert "magic" in simulate.run("magic", *sets, "time.petsc=-pc_type magic", code=2).stderr
