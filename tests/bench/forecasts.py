"""The leap models' accuracy and speed through `phasecast forecast`, on seeds that no model trained on.

./bootstrap exec python tests/bench/forecasts.py [accuracy] [large] [coarse] [speed] [checks] [ensemble]

It prints the tables of docs/forecasts.md. The solver's reference trajectories are kept in --cache.
"""

import argparse
import hashlib
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/phasecast"
START, FIRST_SEED = 900, 1001
LEADS = (200, 1000, 2000, 4000, 10000)
GOOD_ENOUGH = 1e-3  # The MSE that the solver must keep at +2000, and above which a leap counts as bad.


@dataclass(frozen=True)
class Alloy:
    kind: str
    means: tuple = ()

    def __str__(self):
        return f"{self.kind} {self.means}" if self.means else self.kind


TERNARY, BINARY = Alloy("ternary"), Alloy("binary")
HELD_OUT = (Alloy("ternary", (0.31, 0.22)), Alloy("ternary", (0.20, 0.40)))

LONG_LEAPS = {TERNARY: 1000, BINARY: 2000}


class Shard:
    def __init__(self, path):
        self.path = path
        with h5py.File(path) as file:
            self.times = file["dimensions/time"][:].tolist()
            self.frames = np.stack([field[0] for field in file["t0_fields"].values()], axis=1).astype(float)
            self.sizes = file["scalars/domain_size"][0]
            self.counts = json.loads(file["provenance"].attrs["counts"])
            self.config = json.loads(file["provenance"].attrs["configuration"])

    def index(self, time):
        return int(np.flatnonzero(np.isclose(self.times, time))[0])

    def at(self, time):
        return self.frames[self.index(time)]

    def error(self, truth):
        return mse(self.frames[-1], truth.at(self.times[-1]))

    def size_error(self, truth):
        return self.sizes[-1] / truth.sizes[truth.index(self.times[-1])] - 1

    def mass_drift(self):
        means = self.frames.mean((2, 3))
        return np.abs(means - means[0]).max()

    def invalid_cells(self):
        """A double well overshoots its wells, and may."""
        invalid = ~np.isfinite(self.frames).all(1)
        if self.frames.shape[1] == 2:
            invalid |= (self.frames.min(1) < 0) | (self.frames.sum(1) > 1)
        return int(invalid.sum())


def mse(one, other):
    return np.mean((one - other) ** 2)


def run(*words, rounds=1):
    """The shard that a command writes, with its least wall time."""
    seconds = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            subprocess.run([PROGRAM, *map(str, words), "--quiet", "--out", f"{folder}/out.h5"], check=True)
            seconds.append(time.perf_counter() - began)
            shard = Shard(f"{folder}/out.h5")
    shard.seconds = min(seconds)
    return shard


def table(title, header, rows):
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


class Bench:
    def __init__(self, options):
        self.options = options
        options.cache.mkdir(parents=True, exist_ok=True)

    def settings_file(self, settings):
        text = json.dumps(settings)
        file = self.options.cache / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
        file.write_text(text)
        return file

    def simulation(self, settings):
        file = self.settings_file(settings)
        if not file.with_suffix(".h5").exists():
            subprocess.run([PROGRAM, "simulate", file, "--quiet", "--out", file.with_suffix(".h5")], check=True)
        return Shard(file.with_suffix(".h5"))

    def truths(self, alloy, size, leads=LEADS):
        seeds = self.options.seeds if size == 128 else self.options.large_seeds
        composition = {"composition": dict(zip("AB", alloy.means, strict=True))} if alloy.means else {}
        times = {"save_at": [START + lead for lead in (0, *leads)]}
        common = {"model": {"kind": alloy.kind}, "grid": {"size": [size, size]}, "time": times}
        return [
            self.simulation({**common, "initial": {**composition, "seed": seed}})
            for seed in range(FIRST_SEED, FIRST_SEED + seeds)
        ]

    def continuation(self, truth, at, **times):
        physics = {key: truth.config[key] for key in ("model", "grid")}
        return {**physics, "initial": {"file": str(truth.path), "at": at}, "time": times}

    def forecast(self, truth, duration, *more, at=START, rounds=1, models=()):
        models = models or [getattr(self.options, truth.config["model"]["kind"])]
        words = ("forecast", "--model", *models, "--from", truth.path, "--at", at, "--duration", duration, *more)
        return run(*words, rounds=rounds)

    def accuracy(self):
        def rows():
            for alloy, size in (TERNARY, 128), (BINARY, 128), *((one, 128) for one in HELD_OUT), *self.large_cases():
                truths, cells = self.truths(alloy, size), []
                slack = 1 if size == 128 and not alloy.means else 3
                for lead, ternary, share in (200, 3e-5, 1 / 100), (1000, 5e-4, 1 / 30):
                    error = np.mean([self.forecast(truth, lead).error(truth) for truth in truths])
                    persistence = np.mean([mse(truth.at(START), truth.at(START + lead)) for truth in truths])
                    target = slack * (ternary if alloy.kind == "ternary" else share * persistence)
                    cells += [f"{error:.1e}", f"{target:.1e}{' (missed)' * bool(error > target)}", f"{persistence:.1e}"]
                yield alloy, f"{size}x{size}", len(truths), *cells

        header = ["Alloy", "Grid", "Seeds", "At +200", "Target", "Persistence", "At +1000", "Target", "Persistence"]
        table("Mean squared error", header, rows())

    @staticmethod
    def large_cases():
        return (TERNARY, 512), (BINARY, 512)

    def large(self):
        def rows():
            for alloy, size in self.large_cases():
                for leap, more in ("default", ()), (LONG_LEAPS[alloy], ("--leap", LONG_LEAPS[alloy])):
                    pairs = [(self.forecast(truth, 10000, *more), truth) for truth in self.truths(alloy, size)]
                    yield (
                        alloy,
                        leap,
                        ", ".join(f"{forecast.size_error(truth):+.1%}" for forecast, truth in pairs),
                        f"{max(forecast.mass_drift() for forecast, _ in pairs):.0e}",
                        sum(forecast.invalid_cells() for forecast, _ in pairs),
                        f"{np.mean([forecast.error(truth) for forecast, truth in pairs]):.1e}",
                    )

        header = ["Alloy", "Leap", "Domain size (within 5%)", "Mass drift (under 1e-6)", "Invalid cells", "MSE"]
        table("At 512x512 and +10000", header, rows())

    def coarse(self):
        """A state at t = 3000 is enlarged, and the solver mends its interfaces."""

        def rows():
            for alloy in TERNARY, BINARY:
                small = self.truths(alloy, 128, leads=(3000 - START,))[0]
                for zoom in 1, 2, 4:
                    field = self.options.cache / f"{alloy}-{zoom}.npy"
                    np.save(field, small.frames[-1].repeat(zoom, 1).repeat(zoom, 2))
                    settings = {"model": {"kind": alloy.kind}, "grid": {"size": [128 * zoom] * 2}}
                    times = {"save_at": [4000, 5000, 14000]}
                    truth = self.simulation({**settings, "initial": {"file": str(field)}, "time": times})
                    near, far = (self.forecast(truth, lead, at=4000) for lead in (1000, 10000))
                    errors = (f"{one.error(truth):.1e}" for one in (near, far))
                    persistence = f"{mse(truth.frames[0], truth.frames[-1]):.1e}"
                    yield alloy, f"{truth.sizes[0]:.0f}", *errors, persistence, f"{far.size_error(truth):+.1%}"

        header = ["Alloy", "Domain size", "MSE at +1000", "At +10000", "Persistence", "Domain size's error"]
        table("Domains coarser than those of training", header, rows())

    def solve(self, truth, duration, tolerance):
        settings = self.continuation(truth, START, save_at=[START + duration], tolerance=tolerance)
        return run("simulate", self.settings_file(settings), rounds=self.options.rounds)

    def speed(self):
        def rows():
            for alloy, size in self.large_cases():
                truth = self.truths(alloy, size)[0]
                ladder = {tolerance: self.solve(truth, 2000, tolerance) for tolerance in (1e-4, 1e-3, 1e-2)}
                good = [tolerance for tolerance, shard in ladder.items() if shard.error(truth) < GOOD_ENOUGH]
                tolerance = min(good, key=lambda one: ladder[one].seconds)
                for duration, solver in (2000, ladder[tolerance]), (10000, self.solve(truth, 10000, tolerance)):
                    entrants = {f"Solver, tolerance {tolerance:.0e}": solver}
                    for name, more in ("Forecast", ()), ("Hybrid", ("--hybrid",)):
                        entrants[name] = self.forecast(truth, duration, *more, rounds=2 * self.options.rounds)
                    if duration == 10000:
                        leap = LONG_LEAPS[alloy]
                        quick = self.forecast(truth, duration, "--leap", leap, rounds=5 * self.options.rounds)
                        entrants[f"Forecast, `--leap {leap}`"] = quick
                    for name, shard in entrants.items():
                        times = f"{shard.seconds:.2f} s", f"{solver.seconds / shard.seconds:.1f}"
                        errors = f"{shard.error(truth):.1e}", f"{shard.size_error(truth):+.1%}"
                        yield alloy, f"+{duration}", name, *times, *errors

        header = ["Alloy", "To", "Method", "Whole command", "Speed-up", "MSE", "Domain size"]
        table("Speed at 512x512. Targets: 8 for long leaps to +10000; 3 for the hybrid to +2000", header, rows())

    def audit(self, truth, at, length):
        """The verdict on a hybrid's first leap, and the true error of the two half leaps that it would keep."""
        attempt = self.forecast(truth, length, "--hybrid", "--leap", length, at=at).counts["attempts"][0]
        begin, length = at + attempt["lead"], attempt["length"]
        exact = self.simulation(self.continuation(truth, at, save_at=[begin, begin + length]))
        return attempt["verdict"], self.forecast(exact, length, "--leap", length / 2, at=begin).error(exact)

    def checks(self):
        def rows():
            for alloy in TERNARY, BINARY:
                truths = self.truths(alloy, 128)
                cases = [(truth, START + lead) for truth in truths for lead in (0, 1000, 4000)]
                audits = [self.audit(*case, length) for case in cases for length in (250, 500, 1000)]
                accepted = np.array([verdict == "accepted" for verdict, _ in audits])
                errors = np.array([error for _, error in audits])
                bad = errors > GOOD_ENOUGH
                whole = [self.forecast(truth, 2000, "--hybrid").error(truth) for truth in truths]
                unchecked = [self.forecast(truth, 2000).error(truth) for truth in truths]
                yield (
                    alloy,
                    f"{(accepted & bad).sum()} of {bad.sum()}",
                    f"{(~accepted & ~bad).sum()} of {(~bad).sum()}",
                    f"{errors[accepted].max(initial=0):.1e}",
                    f"{np.mean(whole):.1e}",
                    f"{np.mean(unchecked):.1e}",
                )

        header = ["Alloy", "Bad leaps accepted", "Good leaps rejected", "Worst accepted", "MSE at +2000", "Unchecked"]
        table(f"The hybrid's checks at 128x128. A bad leap has an MSE above {GOOD_ENOUGH:.0e}", header, rows())

    def train_seeds(self):
        """Three small binary models, in a few minutes."""
        times = {"end": 7000, "save_from": 600, "save_every": 50}
        simulation = {"model": {"kind": "binary"}, "grid": {"size": [64, 64]}, "time": times}
        model = {"data": "alloy", "network": {"kind": "leap", "filters": [64, 64]}, "training": {"updates": 4000}}
        file = self.settings_file(
            {
                "data": {"alloy": {"simulation": simulation, "split": {"train": 64}}},
                "models": {"member": {**model, "seeds": 3}},
            }
        )
        subprocess.run([PROGRAM, "run", file, "--out", file.with_suffix(""), "--cores", "1"], check=True)
        return sorted(file.with_suffix("").glob("tasks/train-*/model.safetensors"))

    def ensemble(self):
        models = self.options.ensemble or self.train_seeds()

        def rows():
            truths = self.truths(Alloy(self.options.ensemble_alloy), 128)
            for lead in 200, 1000, 2000, 4000:
                forecasts = [self.forecast(truth, lead, models=models) for truth in truths]
                spread = np.array([forecast.counts["spread"][-1] for forecast in forecasts])
                error = np.array([forecast.error(truth) for forecast, truth in zip(forecasts, truths, strict=True)])
                alone = np.mean(
                    [self.forecast(truth, lead, models=[one]).error(truth) for truth in truths for one in models]
                )
                ratio = error / spread
                yield (
                    f"+{lead}",
                    *(f"{value:.1e}" for value in (alone, error.mean(), spread.mean())),
                    f"{np.median(ratio):.1f} ({ratio.min():.1f} to {ratio.max():.1f})",
                    f"{np.corrcoef(np.log(spread), np.log(error))[0, 1]:.2f}",
                )

        header = ["Lead", "A member's MSE", "The mean's MSE", "Spread", "MSE / spread", "Correlation of logarithms"]
        table(f"An ensemble of {len(models)} {self.options.ensemble_alloy} models at 128x128", header, rows())


def main():
    parts = ["accuracy", "large", "coarse", "speed", "checks", "ensemble"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", choices=parts, help="by default all")
    parser.add_argument("--binary", default="binary", help="a model in place of the shipped one")
    parser.add_argument("--ternary", default="ternary", help="likewise")
    parser.add_argument("--ensemble", nargs="+", metavar="MODEL", help="seeds of one model; by default it trains three")
    parser.add_argument("--ensemble-alloy", default="binary", choices=["binary", "ternary"])
    parser.add_argument("--seeds", type=int, default=8, help="trajectories at 128x128")
    parser.add_argument("--large-seeds", type=int, default=2, help="trajectories at 512x512")
    parser.add_argument("--rounds", type=int, default=1, help="timed runs, of which the quickest counts")
    parser.add_argument("--cache", type=lambda name: Path(name).resolve(), default=ROOT / "runs/forecast-references")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    bench = Bench(options)
    for part in options.parts or parts:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
