"""What `cmake --install` gives a user, and an outside project."""

import re
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(build, cache, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run(cache["CMAKE_COMMAND"], "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def coarsening(prefix, cache, program, tmp_path_factory):
    """The example, built by a caller whose flags change arithmetic and the layout of containers."""
    folder = tmp_path_factory.mktemp("example")
    flags = f"-O1 -ffast-math -D_GLIBCXX_DEBUG -include {Path(__file__).with_name('rounding_up.hpp')}"
    run(
        *[cache["CMAKE_COMMAND"], "-S", prefix / "share/phasecast/examples/find_package", "-B", folder],
        *["-G", cache["CMAKE_GENERATOR"], f"-DCMAKE_CXX_COMPILER={cache['CMAKE_CXX_COMPILER']}"],
        *[f"-DPhaseCast_ROOT={prefix}", f"-DCMAKE_CXX_FLAGS={cache['CMAKE_CXX_FLAGS']} {flags}"],
    )
    run(cache["CMAKE_COMMAND"], "--build", folder)
    return program(folder / "coarsening")


@pytest.mark.parametrize("kind", ["binary", "ternary"])
def test_it_simulates_and_forecasts_with_its_own_files(prefix, stranger, tmp_path, kind):
    phasecast, config = prefix / "bin/phasecast", prefix / f"share/phasecast/configs/{kind}.yaml"
    stranger(phasecast, "simulate", config, "--out", "run.h5", "--set", "time.end=900")
    stranger(phasecast, "forecast", "--model", kind, "--from", "run.h5", "--duration", 200, "--out", "later.h5")
    with h5py.File(tmp_path / "later.h5") as file:
        assert file["dimensions/time"][-1] == 1100


def test_a_lost_model_is_named(prefix, stranger, tmp_path):
    shutil.copytree(prefix / "bin", tmp_path / "bin")
    np.save(tmp_path / "start.npy", np.full((1, 32, 32), 0.5))
    command = ["bin/phasecast", "forecast", "--model", "binary", "--from", "start.npy", "--duration", 200]
    assert "shipped model 'binary' is missing" in stranger(*command, "--out", "out.h5", code=2).stderr


def test_the_manuals_links_hold_but_for_those_to_source_code(prefix):
    shipped = prefix / "share/phasecast"
    pages = [shipped / "README.md", *shipped.glob("docs/*.md")]
    link = re.compile(r"\]\(([\w./-]+)[#)]")
    targets = {(page.parent / name).resolve() for page in pages for name in link.findall(page.read_text())}
    assert {shipped / "configs/quickstart.yaml", shipped / "docs/installation.md"} <= targets
    lost = {target.relative_to(shipped).parts[0] for target in targets if not target.exists()}
    assert lost <= {"campaign", "core", "learn", "solver", "tests"}


@pytest.mark.parametrize("ranks, method", [(1, "adaptive"), (3, "adaptive"), (1, "euler")])
def test_an_outside_project_gets_the_bits_of_simulate(coarsening, phasecast, configs, tmp_path, ranks, method):
    settings = ["grid.size=[37, 29]", "time.end=500", "time.save_every=100", f"time.method={method}"]
    said = coarsening(configs / "ternary.yaml", *settings, ranks=ranks).stdout
    phasecast("simulate", configs / "ternary.yaml", "--out", tmp_path / "run.h5", *(f"--set={s}" for s in settings))
    with h5py.File(tmp_path / "run.h5") as file:
        frames = file["t0_fields/c_A"][0]
        expected = np.c_[file["dimensions/time"], frames.min((1, 2)), frames.max((1, 2))]
    assert np.ptp(frames[-1]) > 0.3
    np.testing.assert_array_equal(np.loadtxt(said.splitlines()).astype(np.float32), expected)


@pytest.mark.parametrize(
    "setting, cause",
    [("grid.sise=[8, 8]", "sise"), ("time.method=implicit", "adaptive or euler"), ("time.start=50", "t = 50 to t = 0")],
)
def test_the_caller_can_catch_errors_on_every_rank(coarsening, configs, setting, cause):
    assert cause in coarsening(configs / "ternary.yaml", setting, ranks=2, code=1).stderr


def test_the_library_shares_no_code_with_its_caller(prefix, cache):
    symbols = run(cache["CMAKE_NM"], "--dynamic", "--defined-only", "--demangle", prefix / "lib/libphasecast.so")
    names = [line.split(maxsplit=2)[2] for line in symbols.splitlines()]
    assert "phasecast::Solver::advance_to(double)" in names
    assert all(re.match(r"phasecast::Solver::[~\w]+\(", name) for name in names), names
    assert "Kokkos" not in run(cache["CMAKE_NM"], "--dynamic", "--demangle", prefix / "lib/libphasecast.so")


def test_a_later_version_is_not_promised(prefix, cache, tmp_path):
    lines = ["cmake_minimum_required(VERSION 3.24)", "project(Caller NONE)", "find_package(PhaseCast 9 REQUIRED)"]
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    command = [cache["CMAKE_COMMAND"], "-S", tmp_path, "-B", tmp_path / "build", f"-DPhaseCast_ROOT={prefix}"]
    said = subprocess.run(command, capture_output=True, text=True).stderr
    assert f"version: {cache['CMAKE_PROJECT_VERSION']}" in said
