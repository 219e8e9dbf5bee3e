"""Failed writes, kills and damage."""

import json
import os
import random
import subprocess
import time

import h5py
import numpy as np
import pytest

FRAME_BYTES = 2 * 64 * 64 * 4
RUN = ["grid.size=[64, 64]", "time.end=19"]


def contents(path):
    found = {}
    with h5py.File(path) as shard:
        shard.visititems(lambda name, item: found.update({name: item[()]} if isinstance(item, h5py.Dataset) else {}))
    return found


def limited(rank, size):
    return {**os.environ, "FILE_LIMIT": f"{rank}:{size}"}


# The limits fall in the skeleton, among the frames, and in the final state.
@pytest.mark.parametrize(
    "ranks, failing, frames, compression",
    [
        (1, 0, 0.1, 0),
        (1, 0, 7, 0),
        (1, 0, 23, 0),
        (2, 0, 0.1, 0),
        (2, 0, 7, 0),
        (2, 1, 7, 0),
        (2, 1, 23, 0),
        (2, 1, 7, 1),
    ],
)
def test_a_failed_write_is_an_error_not_a_hang(synthetic, tmp_path, ranks, failing, frames, compression):
    out = tmp_path / "run.h5"
    command = [out, 0, *RUN, f"output.compression={compression}"]
    done = synthetic(*command, ranks=ranks, code=1, timeout=120, env=limited(failing, int(frames * FRAME_BYTES)))
    assert f"cannot write {out}" in done.stderr
    assert "HDF5-DIAG" not in done.stderr
    assert not out.exists()
    synthetic(*command)
    assert sorted(os.listdir(tmp_path)) == ["run.h5", "run.xdmf"]


def test_a_failed_merge_keeps_the_checkpoint(synthetic, tmp_path):
    synthetic(tmp_path / "direct.h5", 0, *RUN)
    synthetic(tmp_path / "run.h5", 4, *RUN, code=1, env=limited(0, 12 * FRAME_BYTES))
    assert len(os.listdir(tmp_path / "run.h5.work")) == 1 + 4
    synthetic(tmp_path / "run.h5", 0, *RUN, ranks=2)
    np.testing.assert_equal(contents(tmp_path / "run.h5"), contents(tmp_path / "direct.h5"))


def test_kills_at_random_moments_lose_nothing_and_leave_nothing(synthetic, tmp_path):
    settings = ["grid.size=[16, 12]", "time.end=150"]
    synthetic(tmp_path / "direct.h5", 0, *settings)
    out = tmp_path / "killed/run.h5"
    work = tmp_path / "killed/run.h5.work"
    chance = random.Random(1)
    for attempt in range(25):
        before = set(work.glob("partial-*"))
        process = subprocess.Popen(synthetic.command(out, 2, *settings))
        while process.poll() is None and set(work.glob("partial-*")) <= before:
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.003 * attempt))
        process.kill()
        assert process.wait() in (0, -9)
        assert len(list(work.glob("partial-*"))) <= 1
    synthetic(out, 2, *settings)
    np.testing.assert_equal(contents(out), contents(tmp_path / "direct.h5"))
    assert sorted(os.listdir(out.parent)) == ["run.h5", "run.xdmf"]


def test_memory_does_not_grow_with_frames(synthetic, tmp_path):
    def peak_kilobytes(frames):
        command = synthetic.command(tmp_path / f"{frames}.h5", 0, "grid.size=[16, 16]", f"time.end={frames}")
        environment = os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0"}  # ASan would hold back what is freed.
        _, status, usage = os.wait4(os.spawnve(os.P_NOWAIT, command[0], command, environment), 0)
        assert status == 0
        return usage.ru_maxrss

    # The added frames are 40 MB. Their times, and HDF5's bounded cache of the chunk index, stay in memory.
    assert peak_kilobytes(22000) - peak_kilobytes(2000) < 4000


def test_damage_anywhere_is_refused_or_harmless(record, phasecast, tmp_path):
    good = record(tmp_path / "run.h5").read_bytes()
    chance = random.Random(2)
    cases = [good[:length] for length in (0, 10, len(good) // 2, len(good) - 1)]
    for place in chance.sample(range(len(good)), 150):
        cases.append(good[:place] + bytes([good[place] ^ 1 << chance.randrange(8)]) + good[place + 1 :])
    (tmp_path / "damaged").mkdir()
    for number, case in enumerate(cases):
        (tmp_path / f"damaged/{number}.h5").write_bytes(case)
    done = phasecast("inspect", tmp_path / "damaged", "--all", code=2)
    assert all(f"/{number}.h5 is damaged" in done.stdout for number in range(4))
    assert "does not match its checksum" in done.stdout
    assert len(done.stderr.splitlines()) == 1
    rows = json.loads(phasecast("inspect", tmp_path / "damaged", "--all", "--json", code=2).stdout)["shards"]
    assert len({json.dumps({**row, "file": ""}) for row in rows}) == 1


def replace(name, value=None, **options):
    def edit(shard):
        attributes = dict(shard[name].attrs)
        del shard[name]
        if value is not None or options:
            shard.create_dataset(name, data=value, **options).attrs.update(attributes)

    return edit


def describe(name, value):
    return lambda shard: shard["provenance"].attrs.create(name, value)


# HDF5 parses a shard's bytes, so these are well-formed files with the wrong contents.
EDITS = [
    replace("t0_fields/c_B"),
    replace("t0_fields/c_A", np.zeros((1, 6, 10, 12), "f4")),
    replace("t0_fields/c_A", np.zeros((6, 12, 10), "f4")),
    replace("t0_fields/c_A", np.zeros((1, 6, 12, 10), "S4")),
    replace("t0_fields/c_A", np.zeros((1, 6, 12, 10), "i1")),
    replace("t0_fields/c_A", h5py.Empty("f4")),
    replace("dimensions/time", 0.0),
    replace("dimensions/time", np.arange(6.0).reshape(2, 3)),
    replace("dimensions/time", np.zeros(6, complex)),
    replace("dimensions/time", shape=(10**13,), dtype="f8", chunks=(8,)),
    replace("scalars/free_energy", np.zeros(6)),
    replace("provenance/frame_checksums", np.zeros(5, "u8")),
    lambda shard: shard["dimensions/time"].attrs.create("checksum", [1, 2]),
    lambda shard: shard.move("provenance", "elsewhere"),
    describe("format_version", "one"),
    describe("format_version", [1, 1]),
    describe("configuration", 3),
    describe("configuration", ["{}", "{}"]),
    describe("configuration", "[]"),
    describe("configuration", '{"grid": {"size": [1e9, 1e9]}}'),
    describe("origin", '"simulation"'),
    describe("origin", '{"kind": "simulation", "deep": ' + "[" * 10**5 + "]" * 10**5 + "}"),
]


def test_a_well_formed_file_with_the_wrong_contents_is_refused(record, phasecast, tmp_path):
    good = record(tmp_path / "run.h5").read_bytes()
    (tmp_path / "edited").mkdir()
    for number, edit in enumerate(EDITS):
        (tmp_path / f"edited/{number}.h5").write_bytes(good)
        with h5py.File(tmp_path / f"edited/{number}.h5", "r+") as shard:
            edit(shard)
    summary = json.loads(phasecast("inspect", tmp_path / "edited", "--all", "--json", code=2).stdout)
    assert summary["shards"] == []
    assert sum(" is damaged" in row["error"] for row in summary["unreadable"]) == len(EDITS)


def test_a_checkpoint_is_no_trajectory(synthetic, phasecast, tmp_path):
    synthetic(tmp_path / "run.h5", 4, *RUN, code=1, env=limited(0, 12 * FRAME_BYTES))
    checkpoint = tmp_path / "run.h5.work/checkpoint"
    for *command, out in (
        ["forecast", "--model", "ternary", "--from", checkpoint, "--duration", 100, "forecast.h5"],
        ["evaluate", "--model", "ternary", "--data", checkpoint, "scores"],
        ["train", "--data", checkpoint, "model.safetensors"],
        ["render", checkpoint, "pictures"],
    ):
        assert "has no frames" in phasecast(*command, "--out", tmp_path / out, code=2).stderr
