"""`phasecast inspect` and `phasecast render`."""

import json
import os

import h5py
import numpy as np
import pytest
from PIL import Image, ImageSequence


def read(path, name):
    with h5py.File(path) as shard:
        return shard[name][0]


def papers_picture(a, b):
    return np.rint(255 * np.stack([1 - a - b, a, b], axis=-1)).transpose(1, 0, 2)[::-1]


def test_inspect_agrees_with_numpy(record, phasecast, tmp_path):
    path = record(tmp_path / "run.h5", "grid.size=[32, 32]", "time.end=30")
    summary = json.loads(phasecast("inspect", path, "--at", 7, "--json").stdout)
    a, b = (read(path, f"t0_fields/c_{name}")[7].astype(float) for name in "AB")
    (frame,) = summary["frames"]
    assert (summary["frame_count"], frame["time"]) == (31, 7)
    assert frame["mean_composition"] == pytest.approx([a.mean(), b.mean()])
    assert frame["phase_fractions"] == pytest.approx(np.bincount(np.argmax([a, b, 1 - a - b], 0).ravel()) / a.size)

    k = np.hypot(*np.meshgrid(*[2 * np.pi * np.fft.fftfreq(32)] * 2)).ravel()
    shell = np.rint(k * 32 / (2 * np.pi)).astype(int)
    power = np.abs(np.fft.fft2(a - a.mean())).ravel() ** 2 / a.size
    k, power = ((np.bincount(shell, values) / np.bincount(shell))[1:] for values in (k, power))
    np.testing.assert_allclose([row["power"] for row in summary["structure_factor"]], power, rtol=1e-4)
    assert frame["domain_size"] == pytest.approx(2 * np.pi * power.sum() / (k @ power))
    assert frame["domain_size_by_peak"] == pytest.approx(2 * np.pi / k[power.argmax()])

    assert len(json.loads(phasecast("inspect", path, "--all", "--json").stdout)["frames"]) == 31
    assert f"{frame['free_energy']:.7g}" in phasecast("inspect", path, "--all").stdout
    assert "nearest are at 7 and 8" in phasecast("inspect", path, "--at", 7.5, code=2).stderr


def test_inspect_lists_a_data_set_and_its_unreadable_files(record, phasecast, tmp_path):
    assert "no shards" in phasecast("inspect", tmp_path, code=2).stderr
    record(tmp_path / "data/train/a.h5")
    record(tmp_path / 'data/test/"b".h5', "time.end=9")
    summary = json.loads(phasecast("inspect", tmp_path, "--json").stdout)
    assert [row["file"] for row in summary["shards"]] == ['data/test/"b".h5', "data/train/a.h5"]
    assert summary["frame_count"] == 16
    with h5py.File(tmp_path / "foreign.h5", "w"), h5py.File(record(tmp_path / "later.h5"), "r+") as later:
        later["provenance"].attrs["format_version"] = 2
    done = phasecast("inspect", tmp_path, code=2)
    for words in "data/train/a.h5", "foreign.h5 is damaged or is not", "later.h5 has format version 2":
        assert words in done.stdout


def test_render_shows_the_frames(record, phasecast, tmp_path):
    path, out = record(tmp_path / "run.h5"), tmp_path / "pictures"
    phasecast("render", path, "--out", out, "--every", 2)
    frames = [f"frame_000{frame}.png" for frame in (0, 2, 4, 5)]
    assert sorted(os.listdir(out)) == ["animation.gif", "contact_sheet.png", *frames, "render.json"]
    last = papers_picture(*(read(path, f"t0_fields/c_{name}")[5] for name in "AB"))
    np.testing.assert_allclose(Image.open(out / frames[-1]), last, atol=1)
    pages = [np.array(page.convert("RGB")) for page in ImageSequence.Iterator(Image.open(out / "animation.gif"))]
    assert len(pages) == 4
    np.testing.assert_allclose(pages[-1][-250::25, ::25], last, atol=13)  # One step of the palette.
    np.testing.assert_allclose(np.array(Image.open(out / "contact_sheet.png"))[-260:-10:25, -310:-10:25], last, atol=1)


def test_render_slices_3d(record, phasecast, tmp_path):
    path = record(tmp_path / "run.h5", "grid.size=[6, 5, 4]")
    phasecast("render", path, "--out", tmp_path / "y", "--axis", "y", "--index", 3)
    expected = papers_picture(*(read(path, f"t0_fields/c_{name}")[1, :, 3] for name in "AB"))
    np.testing.assert_allclose(Image.open(tmp_path / "y/frame_0001.png"), expected, atol=1)
    assert "from 0 to 3" in phasecast("render", path, "--out", tmp_path / "z", "--index", 4, code=2).stderr


def test_render_resumes_but_overwrites_nothing(record, phasecast, tmp_path):
    path, out = record(tmp_path / "run.h5"), tmp_path / "pictures"
    phasecast("render", path, "--out", out)
    before = {file.name: file.read_bytes() for file in out.iterdir()}
    (out / "frame_0003.png").rename(out / ".frame_0003.png.partial-1")
    phasecast("render", path, "--out", out)
    assert "other options" in phasecast("render", path, "--out", out, "--colour-blind", code=2).stderr
    phasecast("render", record(tmp_path / "other.h5", "initial.seed=2"), "--out", out, code=2)
    assert {file.name: file.read_bytes() for file in out.iterdir()} == before
