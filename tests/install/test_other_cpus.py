"""A tuned build on CPUs that lack something, which QEMU emulates."""

import re
import subprocess

import pytest


@pytest.fixture(scope="module")
def qemu(phasecast):
    return type(phasecast)("qemu-x86_64")


def lacking(said):
    found = re.search(r"error: this build is tuned to another CPU; that of \S+ lacks (.*?)\. ", said)
    return set(found[1].split()) if found else set()


def test_every_program_says_what_an_old_cpu_lacks(qemu, build):
    programs = list(build.glob("bin/phasecast*"))
    assert len(programs) >= 4
    for path in programs:
        said = qemu("-cpu", "Nehalem", path, "--help", code=1).stderr
        assert {"avx", "avx2", "fma"} <= lacking(said)
        assert not {"sse4.2", "popcnt"} & lacking(said)
        assert "PHASECAST_CPU=x86-64-v2 " in said


def test_so_does_the_library(qemu, build):
    preload = f"LD_PRELOAD={build}/solver/library/libphasecast.so"
    assert "avx2" in lacking(qemu("-cpu", "Nehalem", "-E", preload, "/bin/true", code=1).stderr)


def test_ranks_say_so_and_write_nothing(qemu, build, configs, tmp_path):
    command = [build / "bin/phasecast-solver", configs / "binary.yaml", "--out", tmp_path / "run.h5"]
    assert "avx2" in lacking(qemu("-cpu", "Nehalem", *command, ranks=2, code=1, timeout=60).stderr)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "flag, names",
    [
        *((name, {name}) for name in ["avx2", "fma", "f16c", "bmi2", "movbe"]),
        ("abm", {"lzcnt"}),
        ("xsave", {"avx", "avx2", "fma", "f16c"}),
    ],
)
def test_exactly_what_is_taken_away_is_named(qemu, build, flag, names):
    def on(cpu):
        command = qemu.command("-cpu", cpu, build / "bin/phasecast-solver", "--help")
        return lacking(subprocess.run(command, capture_output=True, text=True).stderr)

    assert on(f"Haswell,-{flag}") - on("Haswell") == names
