# The paper's ternary alloy. Every value here is also the default.
model:
  kind: ternary
  chi: {AB: 3.5, BC: 3.5, AC: 3.5}
  kappa: {A: 4, B: 4, C: 4}
  mobility: {AA: 1.0, BB: 1.0, AB: 0.5}
grid: {size: [128, 128], spacing: 1.0, boundary: periodic}
initial: {composition: {A: 0.25, B: 0.25}, noise: 0.01, seed: 1}
time: {end: 5000, save_every: 10}
