# Benchmark 1a of PFHub, NIST's community benchmarks for phase-field codes (github.com/usnistgov/pfhub).
model: {kind: binary, barrier: 5, wells: [0.3, 0.7], kappa: 2, mobility: 5}
grid: {size: [200, 200], spacing: 1.0, boundary: periodic}
initial:
  formula: >-
    0.5 + 0.01 * (cos(0.105 * x) * cos(0.11 * y) + (cos(0.13 * x) * cos(0.087 * y))^2
    + cos(0.025 * x - 0.15 * y) * cos(0.07 * x - 0.02 * y))
time: {end: 1000, save_every: 10}
