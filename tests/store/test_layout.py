"""Shards as other people's tools see them."""

import json
import os
import shutil
import xml.etree.ElementTree as ET
from pathlib import Path

import h5py
import numpy as np
import pytest
import yaml
from the_well.data import WellDataset
from the_well.data.normalization import ZScoreNormalization

BINARY_3D = ["model.kind=binary", "grid.size=[6, 5, 4]", "grid.boundary={y: no_flux}", "grid.spacing=0.5"]


def expected(time, field, size):
    """The synthetic solver's values."""
    x, y, z = np.indices((*size, 1)[:3])
    return (0.25 + 0.2 * np.sin(time + 0.373 * field + 0.01 * (37 * x + 71 * y + 113 * z + x * y))).reshape(size)


def flags(item):
    pair = item.attrs["sample_varying"], item.attrs["time_varying"]
    assert all(isinstance(flag, np.bool_) for flag in pair)
    return pair


@pytest.mark.parametrize("ranks, compression", [(1, 0), (3, 0), (1, 4), (2, 4)])
@pytest.mark.parametrize(
    "settings, size, names, spacing", [([], (12, 10), ["c_A", "c_B"], 1), (BINARY_3D, (6, 5, 4), ["c_A"], 0.5)]
)
def test_h5py_finds_the_contract(
    record, check_well_format, tmp_path, ranks, compression, settings, size, names, spacing
):
    path = record(tmp_path / "run.h5", *settings, f"output.compression={compression}", ranks=ranks)
    axes = list("xyz"[: len(size)])
    with h5py.File(path) as shard:
        assert isinstance(shard.attrs["dataset_name"], str)
        assert [shard.attrs[key] for key in ("grid_type", "n_spatial_dims", "n_trajectories")] == [
            "cartesian",
            len(size),
            1,
        ]
        parameters = list(shard.attrs["simulation_parameters"])
        assert list(shard["scalars"].attrs["field_names"]) == [*parameters, "free_energy", "domain_size"]
        for name in parameters:
            assert shard["scalars"][name][()] == shard.attrs[name]
            assert flags(shard["scalars"][name]) == (False, False)
        for name in "free_energy", "domain_size":
            assert (shard["scalars"][name].shape, flags(shard["scalars"][name])) == ((1, 6), (True, True))

        assert list(shard["dimensions"].attrs["spatial_dims"]) == axes
        assert (list(shard["dimensions/time"]), flags(shard["dimensions/time"])) == (list(range(6)), (False, True))
        for axis, cells in zip(axes, size, strict=True):
            assert list(shard["dimensions"][axis]) == list((np.arange(cells) + 0.5) * spacing)
            kind = "WALL" if axis == "y" and settings else "PERIODIC"
            boundary = shard[f"boundary_conditions/{axis}_{kind.lower()}"]
            assert (boundary.attrs["bc_type"], list(boundary.attrs["associated_dims"])) == (kind, [axis])
            assert (boundary.attrs["associated_fields"].shape, flags(boundary)) == ((0,), (False, False))
            assert list(np.flatnonzero(boundary["mask"])) == [0, cells - 1]

        assert [list(shard[f"t{order}_fields"].attrs["field_names"]) for order in range(3)] == [names, [], []]
        for field, name in enumerate(names):
            data = shard["t0_fields"][name]
            assert (data.dtype, data.chunks, flags(data)) == (np.float32, (1, 1, *size), (True, True))
            assert list(data.attrs["dim_varying"]) == [True] * len(size)
            assert (data.compression, data.shuffle) == (("gzip", True) if compression else (None, False))
            np.testing.assert_allclose(data, [[expected(time, field, size) for time in range(6)]], atol=2e-8)
            np.testing.assert_allclose(shard["provenance/final_state"][field], expected(5, field, size), atol=1e-14)

        provenance = shard["provenance"].attrs
        assert (provenance["format_version"], json.loads(provenance["counts"])) == (1, {"steps": 7})
        assert json.loads(provenance["configuration"])["grid"]["size"] == list(size)
        words = np.stack([shard["t0_fields"][name][0, 2] for name in names]).view("u4").ravel()
        assert np.sum(words * (2 * np.arange(words.size, dtype="u8") + 1)) == shard["provenance/frame_checksums"][2]

    check_well_format(path)


@pytest.mark.parametrize("settings, size, fields", [([], (12, 10), 2), (BINARY_3D, (6, 5, 4), 1)])
def test_the_well_loads_a_data_set(record, program, tmp_path, settings, size, fields):
    train = tmp_path / "data/train"
    record(train / "a.h5", *settings)
    record(train / "b.h5", *settings, "time.end=8", "time.save_every=2", "output.compression=1", ranks=2)
    record(tmp_path / "data/test/c.h5", *settings, "time.end=30")
    (train / "unfinished.h5.work").mkdir()
    (train / "unfinished.h5.lock").touch()
    program("tests/bin/statistics")(tmp_path)

    stats = yaml.safe_load((tmp_path / "stats.yaml").read_text())
    runs = [np.array([expected(time, 0, size) for time in times]) for times in (range(6), range(0, 9, 2))]
    for suffix, parts in ("", runs), ("_delta", [np.diff(run, axis=0) for run in runs]):
        values = np.concatenate(parts)
        for name, value in ("mean", values.mean()), ("std", values.std()), ("rms", np.sqrt(np.mean(values**2))):
            assert stats[name + suffix]["c_A"] == pytest.approx(value, rel=1e-4, abs=1e-8)

    data = WellDataset(
        path=str(tmp_path),
        well_split_name="train",
        n_steps_input=2,
        use_normalization=True,
        normalization_type=ZScoreNormalization,
    )
    assert len(data) == 4 + 3
    sample = data[1]
    assert sample["input_fields"].shape == (2, *size, fields)
    normalised = (expected(3, 0, size) - stats["mean"]["c_A"]) / stats["std"]["c_A"]
    np.testing.assert_allclose(sample["output_fields"][0, ..., 0], normalised, atol=1e-5)
    assert sample["boundary_conditions"].tolist() == ([[2, 2], [0, 0], [2, 2]] if settings else [[2, 2]] * 2)


def test_xdmf_points_at_each_frame(record, tmp_path):
    record(tmp_path / "a<&>b.h5", *BINARY_3D)
    grids = ET.parse(tmp_path / "a<&>b.xdmf").findall("Domain/Grid/Grid")
    assert [float(grid.find("Time").get("Value")) for grid in grids] == list(range(6))
    box, source = grids[4].find("Attribute/DataItem")
    file, name = source.text.split(":")
    start, stride, count = np.array(box.text.split(), int).reshape(3, -1)
    with h5py.File(tmp_path / file) as shard:
        values = shard[name][tuple(map(slice, start, start + count, stride))]
    np.testing.assert_allclose(values[0, 0], expected(4, 0, (6, 5, 4)), atol=2e-8)


def test_someone_elses_xdmf_stays(record, tmp_path):
    (tmp_path / "run.xdmf").write_text("mine")
    record(tmp_path / "run.h5")
    assert (tmp_path / "run.xdmf").read_text() == "mine"


def test_format_1_still_resumes(record, tmp_path):
    """The fixture is a shard to time 2 whose extension to 5 failed after a checkpoint at 4."""
    shutil.unpack_archive(Path(__file__).with_name("format_1.tar.xz"), tmp_path, filter="data")
    with h5py.File(record(tmp_path / "run.h5", "grid.size=[4, 3]", "time.tolerance=1e-5")) as shard:
        np.testing.assert_allclose(shard["t0_fields/c_B"][0], [expected(t, 1, (4, 3)) for t in range(6)], atol=2e-8)
    assert sorted(os.listdir(tmp_path)) == ["run.h5", "run.xdmf"]
