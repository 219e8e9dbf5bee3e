"""Fixtures for the tests that drive the built programs as a user would."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("PHASECAST_BUILD", ROOT / "build"))


class Program:
    """A built program, run alone or under mpirun."""

    def __init__(self, path):
        self.path = path

    def command(self, *args, ranks=1):
        launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]
        if os.geteuid() == 0:
            launcher.append("--allow-run-as-root")
        return [*(launcher if ranks > 1 else []), str(self.path), *map(str, args)]

    def __call__(self, *args, ranks=1, code=0, timeout=600, **options):
        """Runs it to the end and asserts its exit code."""
        done = subprocess.run(
            self.command(*args, ranks=ranks), capture_output=True, text=True, timeout=timeout, **options
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done


@pytest.fixture(scope="session")
def phasecast():
    return Program(BUILD / "bin" / "phasecast")


@pytest.fixture(scope="session")
def program():
    """Any other built program, by its path within the build folder."""
    return lambda path: Program(BUILD / path)


@pytest.fixture(scope="session")
def configs():
    return ROOT / "configs"
