"""`phasecast import` on arrays in every layout, and on faulty ones."""

import json
import os

import h5py
import numpy as np
import pytest
import yaml

AXES = ["trajectory", "time", "field", "x", "y", "z"]
TXY = ["--axes", "time,x,y", "--interval", 10]


@pytest.fixture
def run(phasecast, configs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, alloy="binary", out="out.h5", code=0):
        physics = ["--config", configs / f"{alloy}.yaml", "--set", "grid.size=null"] if alloy else []
        return phasecast("import", *physics, *arguments, "--out", out, code=code).stderr

    return call


def alloy(*shape, seed=0):
    return np.random.default_rng(seed).uniform(0.1, 0.4, shape)


def stored(path):
    """As [time, field, x, y(, z)]."""
    with h5py.File(path) as shard:
        return np.stack([shard["t0_fields"][name][0] for name in shard["t0_fields"].attrs["field_names"]], axis=1)


def times(path):
    with h5py.File(path) as shard:
        return list(shard["dimensions/time"])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def save(array, form, name):
    """Returns the arguments that describe the file."""
    if form == "npy":
        np.save(f"{name}.npy", array)
        return [f"{name}.npy"]
    if form == "hdf5":
        with h5py.File(f"{name}.mat", "w", userblock_size=512) as file:
            file.create_dataset("results/c", data=array, compression="gzip")
        return [f"{name}.mat"]
    fortran = not array.flags.c_contiguous
    with open(f"{name}.bin", "wb") as file:
        file.write(b"head!" + array.tobytes("F" if fortran else "C"))
    flags = ["--fortran-order"] * fortran + ["--big-endian"] * (array.dtype.byteorder == ">")
    return [f"{name}.bin", "--shape", ",".join(map(str, array.shape)), "--type", array.dtype.name, "--skip", 5, *flags]


@pytest.mark.parametrize("seed", range(24))
def test_any_layout_gives_the_same_shards(run, tmp_path, seed):
    random = np.random.default_rng(seed)
    truth = alloy(2, 3, 2, 37, 29, *([5] if seed % 4 == 0 else []), seed=seed).astype("f4" if seed % 2 else "f8")
    order = random.permutation(truth.ndim)
    array = truth.transpose(order).astype(
        truth.dtype.newbyteorder(random.choice(["<", ">"])), random.choice(["C", "F"])
    )
    arguments = save(array, ["npy", "hdf5", "raw"][seed % 3], "runs")
    run(*arguments, "--axes", ",".join(AXES[i] for i in order), "--interval", 1, alloy="ternary", out="set")
    np.testing.assert_array_equal(
        [stored("set/data/train/00000.h5"), stored("set/data/test/00001.h5")], truth.astype("f4")
    )
    assert sorted(os.listdir(tmp_path / "set")) == ["data", "stats.yaml"]


@pytest.mark.parametrize("shape", [(7, 500, 401), (3, 2, 400_000)])
def test_fortran_order_larger_than_one_slab(run, shape):
    truth = alloy(*shape).astype("f4")
    run(*save(np.asfortranarray(truth), "npy", "a"), *TXY)
    np.testing.assert_array_equal(stored("out.h5")[:, 0], truth)


def test_splits_statistics_and_reruns(run, phasecast, configs, tmp_path, check_well_format):
    runs = [alloy(3 + seed, 6, 5, seed=seed).astype("f4") for seed in range(5)]
    files = [save(array, "npy", f"run_{seed}")[0] for seed, array in enumerate(runs)]
    np.save(files[3], np.where(np.arange(6)[:, None, None] == 4, np.nan, runs[3]))
    assert "run_3.npy: in frame 4, at t = 40, A is nan in cell (0, 0)" in run(*files, *TXY, out="set", code=2)
    assert "no .h5 shards" in phasecast("train", "--data", "set", "--out", "m.safetensors", code=2).stderr
    first = (tmp_path / "set/data.work/train/00000.h5").stat()

    np.save(files[3], runs[3])
    assert "5 trajectories (3 train, 1 valid, 1 test), 25 frames" in run(*files, *TXY, out="set")
    assert (tmp_path / "set/data/train/00000.h5").stat().st_mtime_ns == first.st_mtime_ns
    statistics = yaml.safe_load((tmp_path / "set/stats.yaml").read_text())
    assert statistics["std"]["c_A"] == pytest.approx(np.concatenate(runs[:3]).std(), rel=1e-4)
    changes = np.concatenate([np.diff(array, axis=0) for array in runs[:3]])
    assert statistics["std_delta"]["c_A"] == pytest.approx(changes.std(), rel=1e-4)
    check_well_format(tmp_path / "set/data/valid/00003.h5")

    before = contents(tmp_path / "set")
    assert "already holds" in run(*files, *TXY, out="set")
    assert "model.kappa is 1.0 there and 2.0" in run(*files, *TXY, "--set", "model.kappa=2", out="set", code=2)
    assert "it holds train/00002.h5" in run(*files, *TXY, "--split", "2,2,1", out="set", code=2)
    assert "it holds test/00004.h5" in run(*files[:4], *TXY, out="set", code=2)
    np.save(files[4], runs[4] + 0.01)
    assert "00004.h5 was made from other settings: values" in run(*files, *TXY, out="set", code=2)
    extension = phasecast("simulate", configs / "binary.yaml", "--out", "set/data/test/00004.h5", code=2)
    assert 'kind is "import" there' in extension.stderr
    assert contents(tmp_path / "set") == before
    assert "same frames as run_0.npy" in run(*files, files[0], *TXY, out="twice", code=2)


def test_a_file_for_each_frame(run, tmp_path):
    truth = alloy(2, 12, 4, 3).astype("f4")
    for name, frames in zip("ab", truth, strict=True):
        (tmp_path / name).mkdir()
        for index, frame in enumerate(frames):
            np.save(f"{name}/run7_t{index * 2.5:g}.npy", frame)
    options = ["--axes", "x,y", "--interval", 2.5]
    run(*sorted(tmp_path.glob("*/*.npy")), *options, "--split", "1,1,0", out="set")
    np.testing.assert_array_equal(
        [stored(f"set/data/{name}.h5")[:, 0] for name in ("train/00000", "valid/00001")], truth
    )
    os.remove("a/run7_t10.npy")
    assert "missing between a/run7_t7.5.npy and a/run7_t12.5.npy" in run(
        *(f"a/{name}" for name in os.listdir("a")), *options, code=2
    )


def test_all_fractions_and_a_data_set_for_each(run):
    a, b = alloy(2, 3, 4, 5)
    with h5py.File("in.h5", "w") as file:
        file.update({"A": a, "B": b, "C": 1 - a - b, "step": [[0], [10], [30]]})
    options = ["in.h5", "--axes", "time,x,y", "--times", "step"]
    assert "It holds: A [3, 4, 5], B" in run(*options, code=2)
    assert "has no data set D" in run(*options, "--dataset", "A,D", code=2)
    assert "has 3 field(s), but a binary alloy" in run(*options, "--dataset", "A,B,C", code=2)
    assert "add up to" in run(*options, "--dataset", "A,B", code=2)
    assert "add up to" in run(*options, "--dataset", "A,B,B", alloy="ternary", code=2)
    assert "Is --axes right?" in run(*options, "--dataset", "A,B,C", alloy="ternary")
    np.testing.assert_array_equal(stored("out.h5"), np.stack([a, b], axis=1).astype("f4"))
    assert times("out.h5") == [0, 10, 30]


def test_times_are_kept_unless_they_are_even_steps_with_rounding_errors(run, tmp_path):
    options = [*save(alloy(4, 3, 3), "npy", "a"), "--axes", "time,x,y", "--times"]
    (tmp_path / "t.txt").write_text("# time\r\n0.1, 0.2\r\n0.30000000000000004\r\n4e-1\r\n")
    run(*options, "t.txt", out="exact.h5")
    assert times("exact.h5") == [0.1, 0.2, 0.30000000000000004, 0.4]
    np.save("t.npy", np.float32([500.1, 500.2, 500.3, 500.4]))
    assert "times were moved" in run(*options, "t.npy", out="even.h5")
    assert times("even.h5") == pytest.approx([500.1, 500.2, 500.3, 500.4], rel=1e-14)
    for text, words in ("0 1 1 2", "frame 2 is 1, after 1"), ("0 1 2", "each of 4 frames"), ("0\n1s", "t.txt:2"):
        (tmp_path / "t.txt").write_text(text)
        assert words in run(*options, "t.txt", code=2)


def test_the_physics_has_no_defaults(run):
    options = [*save(2 * alloy(2, 3, 4) - 1, "npy", "a"), *TXY]
    assert "model.kind (binary or ternary)" in run(*options, alloy=None, code=2)
    partial = [
        "--set",
        "model={kind: ternary, chi: {AB: 3, BC: 3}, kappa: {A: 1, B: 1, C: 1}}",
        "--set",
        "grid.spacing=2",
    ]
    assert "model.chi.AC, model.mobility.AA, " in run(*options, *partial, alloy=None, code=2)
    assert "model.wells" in run(*options, code=2)
    assert "has 3 x 4 cells" in run(*options, "--set", "grid.size=[4, 3]", code=2)
    assert "give --interval" in run(*options, "--set", "time.save_every=5", code=2)
    run(*options, "--set", "model.wells=[-1, 1]", "--set", "grid={spacing: 2, boundary: [no_flux, periodic]}")
    with h5py.File("out.h5") as shard:
        assert json.loads(shard["provenance"].attrs["configuration"])["model"]["wells"] == [0, 1]
        assert (shard.attrs["barrier"], list(shard["dimensions/x"])) == (4, [1, 3, 5])
        assert sorted(shard["boundary_conditions"]) == ["x_wall", "y_periodic"]


FAULTS = {
    "good.npy --interval 1": "has shape [2, 3, 4]; name these 3 axes",
    "good.npy --axes time,x,y": "--interval or with --times",
    "good.npy --axes time,x,x --interval 1": "names x twice",
    "good.npy --axes tim,x,y --interval 1": "did you mean 'time'",
    "good.npy --axes x,y,z --interval 1": "is a single frame",
    "good.npy --axes time,x,y --interval 0": "must rise",
    "good.npy --shape 2,3,4 --type float64": "is not a raw file",
    "good.npy other.npy": "a data set has one grid",
    "good.npy good.npy": "a shard holds one trajectory",
    "short.npy": "short.npy is truncated",
    "long.npy": "save one array to a file",
    "raw": "needs --shape and --type",
    "raw --shape 2,3,4 --type float32": "96 bytes more",
    "raw --shape 2,3,5 --type float64": "is truncated",
    "raw --shape 2,3,4 --type float64 --big-endian": "in frame 0",
    "absent": "No such file",
    ".": "is not a file",
    "short.h5": "cannot read short.h5",
    "odd.h5 --dataset group": "has no data set group",
    "odd.h5 --dataset nowhere": "has no data set nowhere",
    **{f"odd.h5 --dataset {name}": "must hold floating-point" for name in ("text", "whole", "complex")},
    **{f"odd.h5 --dataset {name}": "has shape []" for name in ("scalar", "null")},
    "odd.h5 --dataset empty": "holds no values",
    "odd.h5 --dataset thin": "grid.size",
    "odd.h5 --dataset wide": "the limit is",
    "odd.h5 --dataset endless": "from 2 to 1000000 frames",
    "odd.h5 --dataset vast": "TB more",
}


def test_each_fault_is_named_and_leaves_nothing(run, tmp_path):
    good = alloy(2, 3, 4)
    np.save("good.npy", good)
    np.save("other.npy", alloy(2, 4, 3))
    good.tofile("raw")
    npy = (tmp_path / "good.npy").read_bytes()
    (tmp_path / "short.npy").write_bytes(npy[:-1])
    (tmp_path / "long.npy").write_bytes(npy + npy)
    with h5py.File("odd.h5", "w") as file:
        file.update({"text": good.astype("S5"), "whole": good.astype(int), "complex": good + 0j, "scalar": 0.5})
        file.update({"null": h5py.Empty("f4"), "empty": good[:0], "thin": good[:, :1], "nowhere": h5py.SoftLink("/no")})
        file.create_group("group")["loop"] = file["/"]
        for name, shape in ("wide", (2, 10**6, 10**6)), ("endless", (10**12, 3, 4)), ("vast", (10**6, 8000, 8000)):
            file.create_dataset(name, shape, "f4", chunks=(1, 2, 2))
    (tmp_path / "short.h5").write_bytes((tmp_path / "odd.h5").read_bytes()[:-100])
    before = sorted(os.listdir(tmp_path))
    for arguments, words in FAULTS.items():
        assert words in run(
            *arguments.split(), *([] if "--axes" in arguments or "--interval" in arguments else TXY), code=2
        )
    assert sorted(os.listdir(tmp_path)) == before


@pytest.mark.parametrize(
    "names", [["3.250", "3.500", "3.750", "3.1000"], ["2.8", "2.9", "2.10", "2.11"], ["0.25", "0.5", "0.75"]]
)
def test_a_dot_in_a_frames_name_is_read_so_that_the_steps_are_even(run, names):
    truth = alloy(len(names), 6, 5).astype("f4")
    for name, frame in zip(names, truth, strict=True):
        np.save(f"c{name}.npy", frame)
    np.save("times.npy", np.arange(len(names)) * 50)
    run(*sorted(f"c{name}.npy" for name in names), "--axes", "x,y", "--times", "times.npy")
    np.testing.assert_array_equal(stored("out.h5")[:, 0], truth)
    assert times("out.h5") == [50 * i for i in range(len(names))]


def test_names_with_two_possible_orders_are_refused(run):
    names = [f"c1.{number}.npy" for number in (2, 15, 90)]
    for name in names:
        np.save(name, alloy(6, 5))
    assert "another if the dot only parts two numbers" in run(*names, "--axes", "x,y", "--interval", 1, code=2)


def test_each_frames_file_may_hold_its_own_time(run):
    for number, time in enumerate([0, 2.5, 7]):
        with h5py.File(f"c{number}.h5", "w") as file:
            file["c"], file["time"] = alloy(6, 5, seed=number), time
    assert "are uneven" in run("c0.h5", "c1.h5", "c2.h5", "--axes", "x,y", "--times", "time")
    assert times("out.h5") == [0, 2.5, 7]
    with h5py.File("packed.h5", "w") as file:
        file.create_dataset("c", data=np.zeros((3, 16, 16)), compression="lzf")
    assert "save it with gzip" in run("packed.h5", *TXY, out="other.h5", code=2)


@pytest.mark.parametrize("part", [slice(0, 3), slice(0, 6), slice(3, 6)])
def test_parts_of_one_run_cannot_lie_in_two_splits(run, part):
    whole = alloy(6, 6, 5)
    np.save("a.npy", whole[:4])
    np.save("b.npy", whole[part])
    assert "b.npy shares frames with a.npy" in run("a.npy", "b.npy", *TXY, out="set", code=2)
    run("a.npy", "b.npy", *TXY, "--split", "1,0,0", out="training")


def test_a_misdescribed_shape_shows_in_the_free_energy(run, phasecast, configs):
    small = ["--set", "grid.size=[30, 22]", "--set", "time={end: 200, save_every: 50}"]
    phasecast("simulate", configs / "binary.yaml", *small, "--out", "truth.h5")
    stored("truth.h5").tofile("c.bin")
    assert "warning" not in run("c.bin", "--shape", "5,30,22", "--type", "float32", *TXY)
    assert "free energy of c.bin rises" in run("c.bin", "--shape", "5,22,30", "--type", "float32", *TXY, out="no.h5")


def test_an_order_parameters_physics_cannot_continue_its_rescaled_shard(run, phasecast, configs):
    physics = configs.parent / "examples/py_pde.yaml"
    np.save("phi.npy", 2 * alloy(2, 6, 5) - 1)
    run("phi.npy", "--config", physics, *TXY, alloy=None)
    start = ["--set=grid.size=[6, 5]", "--set=initial={file: out.h5, at: 10}", "--set=time.end=20"]
    assert '"barrier":1.0' in phasecast("simulate", physics, *start, "--out", "later.h5", code=2).stderr
