"""Against other codes' published results, and the law of coarsening."""

import numpy as np
import pytest

# Total free energy by time, from the uploads to PFHub (github.com/usnistgov/pfhub).
MEUMAPPS_1A = {0: 319.07, 10: 298.95, 50: 166.88, 100: 136.52, 200: 118.15, 500: 98.61, 1000: 85.31}  # S. DeWitt
MEMPHIS_1B = {  # R. Dingreville
    **{0: 319.05, 10: 304.08, 20: 206.01, 50: 164.08},
    **{100: 128.07, 200: 109.34, 500: 90.58, 1000: 72.77},
}


@pytest.mark.parametrize(("config", "published"), [("pfhub_1a", MEUMAPPS_1A), ("pfhub_1b", MEMPHIS_1B)])
def test_pfhub_energies(simulate, config, published):
    result = simulate("run", config=config)
    ours = dict(zip(result.times, result.energy, strict=True))
    deviations = [ours[time] / energy - 1 for time, energy in published.items()]
    print(config, f"largest deviation {np.abs(deviations).max():.2%}")
    assert np.abs(deviations).max() < 0.025
    assert (np.diff(result.energy) < 0).all()


def test_late_domains_grow_as_the_cube_root_of_time(simulate):
    late = "time={end: 30000, save_from: 1000, save_per_decade: 8}"
    result = simulate("run", "grid.size=[512, 512]", late, config="binary")
    exponent = np.polyfit(np.log(result.times), np.log(result.size), 1)[0]
    print(f"exponent {exponent:.3f}")
    # By the end the box holds seven domains a side, so single runs scatter by a few hundredths.
    assert exponent == pytest.approx(1 / 3, abs=0.035)


def test_a_flat_interface_has_the_energy_that_the_how_to_gives(simulate):
    chi, kappa, solubility, integral, width = 3, 4, 0.07072, 0.2038, 2
    result = simulate(
        "run",
        f"model={{kind: binary, free_energy: regular_solution, chi: {chi}, kappa: {kappa}}}",
        "model.mobility={degenerate: 1}",
        "grid={size: [120, 8], spacing: 0.25, boundary: no_flux}",
        "initial={formula: 0.5 + 0.429 * tanh((x - 15) / 2)}",
        "time={save_at: [2000]}",
    )
    fractions = np.array([solubility, 1 - solubility])
    bulk = (fractions * np.log(fractions)).sum() + chi * fractions.prod()
    assert result.energy[-1] / width - 30 * bulk == pytest.approx(np.sqrt(2 * kappa) * integral, rel=0.002)
