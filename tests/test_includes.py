"""The rules of docs/architecture.md on who includes whom."""

import functools
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
LAYERS = ["core", "solver", "learn", "campaign", "tests"]
FILES = [str(file.relative_to(ROOT)) for layer in LAYERS for file in (ROOT / layer).rglob("*.[ch]pp")]


def layer(file):
    return file.split("/")[0]


@functools.cache
def included(file):
    return re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', (ROOT / file).read_text(), re.MULTILINE)


@functools.cache
def reached(file):
    """Through any number of our headers. A cycle among them overflows the stack, and so fails too."""
    return set(included(file)).union(*(reached(name) for name in included(file) if name in FILES))


def users(pattern):
    return {file for file in FILES if any(re.match(pattern, name) for name in reached(file))}


KOKKOS, LIBTORCH = "Kokkos_", "(ATen|c10|torch)/"


def test_includes_run_one_way():
    ours = [(file, name) for file in FILES for name in included(file) if layer(name) in LAYERS or ".." in name]
    assert len(ours) > 500
    assert [(file, name) for file, name in ours if name not in FILES] == []
    assert [(file, name) for file, name in ours if LAYERS.index(layer(name)) > LAYERS.index(layer(file))] == []


@pytest.mark.parametrize("library, home", [(KOKKOS, "solver"), (LIBTORCH, "learn")])
def test_each_large_library_stays_in_its_folder(library, home):
    assert {layer(file) for file in users(library)} - {"tests"} == {home}


def test_no_file_has_both_kokkos_and_libtorch():
    assert users(KOKKOS) & users(LIBTORCH) == set()


def test_only_the_hybrid_steps_the_solver():
    """The rest of learn/ may share the loops over a grid, and `evaluate` starts Kokkos for the hybrid."""
    above = [file for file in FILES if layer(file) in ("learn", "campaign") and not file.startswith("learn/hybrid/")]
    knowing = {file for file in above if any(re.match("solver/(?!grid/)", name) for name in included(file))}
    assert knowing <= {"learn/evaluate/evaluate.cpp"}
