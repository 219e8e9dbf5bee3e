import io
import os
import runpy
from contextlib import redirect_stdout
from unittest import mock

import pytest


@pytest.fixture(scope="session")
def synthetic(program):
    """The recorder behind a stand-in solver; see synthetic_run.cpp."""
    return program("tests/bin/synthetic_run")


@pytest.fixture(scope="session")
def record(synthetic):
    def run(out, *settings, checkpoint_every=0, **options):
        synthetic(out, checkpoint_every, "grid.size=[12, 10]", *settings, **options)
        return out

    return run


@pytest.fixture(scope="session")
def example(configs):
    """Runs a script of examples/ as Python would, but in this process, and returns what it prints."""

    def run(name, *arguments):
        with mock.patch("sys.argv", [name, *map(str, arguments)]), redirect_stdout(io.StringIO()) as printed:
            runpy.run_path(str(configs.parent / "examples" / name), run_name="__main__")
        return printed.getvalue()

    return run


@pytest.fixture(scope="session")
def check_well_format():
    """The Well's own check is in its repository, and in neither its wheel nor its source package."""

    def check(path):
        if source := os.environ.get("THE_WELL_SOURCE"):
            runpy.run_path(f"{source}/scripts/check_thewell_formatting.py")["check_hdf5_format"](str(path))

    return check
