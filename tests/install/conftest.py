import os
import re
import subprocess

import pytest


@pytest.fixture(scope="session")
def build(phasecast):
    return phasecast.path.parents[1]


@pytest.fixture(scope="session")
def cache(build):
    """The build's CMake variables."""
    return dict(re.findall(r"^(\w+):\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE))


@pytest.fixture
def stranger(tmp_path):
    """Runs a command in an empty folder, with no environment activated, and asserts its exit code."""

    def run(*command, code=0, path=os.defpath):
        done = subprocess.run(list(map(str, command)), cwd=tmp_path, env={"PATH": path}, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    return run
