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
        _, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, command[0], command), 0)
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
