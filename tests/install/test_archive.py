"""The archive of a bootstrap build, as on a machine that has neither the checkout nor its prefix."""

import csv
import subprocess
import tarfile
from pathlib import Path

import pytest

TWO_RANKS = "data: {small: {simulation: {grid: {size: [16, 16]}, time: {end: 20}}, split: {train: 1}, ranks: 2}}"


@pytest.fixture(scope="module")
def packages(cache):
    return Path(cache["MPIEXEC_EXECUTABLE"]).parents[1]


@pytest.fixture(scope="module")
def archive(build, cache, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    subprocess.run([cache["CMAKE_CPACK_COMMAND"], "-B", folder], cwd=build, check=True)
    return folder / f"phasecast-{cache['CMAKE_PROJECT_VERSION']}.tar.gz"


@pytest.fixture
def unpacked(archive, packages, build, configs, tmp_path_factory):
    """Every path of this machine that the programs know is misspelt, which is as if it were gone."""
    folder = tmp_path_factory.mktemp("unpacked")
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    (top,) = folder.iterdir()
    for program in top.glob("bin/*"):
        code = program.read_bytes()
        for path in packages, build, configs.parent:
            code = code.replace(bytes(path) + b"/", bytes(path)[:-1] + b"?/")
        program.write_bytes(code)
    return top


def test_it_names_what_is_missing_and_the_remedy(unpacked, packages, stranger, tmp_path):
    (tmp_path / "two.yaml").write_text(TWO_RANKS)
    command = [unpacked / "bin/phasecast", "run", "two.yaml", "--out", "out"]
    said = stranger(*command, code=1).stderr
    assert "libhdf5" in said
    assert f"--prefix {unpacked}/dependencies --file {unpacked}/share/phasecast/environment.yml" in said
    assert (unpacked / "share/phasecast/environment.yml").exists()

    (unpacked / "dependencies").mkdir()
    (unpacked / "dependencies/lib").symlink_to(packages / "lib")
    tools = tmp_path / "tools"
    tools.mkdir()
    for tool in "mpirun", "gnuplot":
        assert f"{tool} is missing" in stranger(*command, path=tools, code=2).stderr
        (tools / tool).symlink_to(packages / "bin" / tool)
    stranger(*command, path=f"{tools}:/usr/bin:/bin")
    assert len(list(tmp_path.glob("out/data/small/*/data/train/*.h5"))) == 1


def test_the_quickstarts_claims_hold(unpacked, packages, stranger, tmp_path):
    (unpacked / "dependencies").symlink_to(packages)
    quickstart = unpacked / "share/phasecast/configs/quickstart.yaml"
    # Two ranks that share their cores with other tests would mostly wait for each other.
    stranger(unpacked / "bin/phasecast", "run", quickstart, "--out", "out", "--set", "models.lstm.ranks=1")
    with open(tmp_path / "out/claims.csv") as claims:
        assert [row["verdict"] for row in csv.DictReader(claims)] == ["holds"] * 7
    assert "data:image/svg+xml" in (tmp_path / "out/report.html").read_text()
