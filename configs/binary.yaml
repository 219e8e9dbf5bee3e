# The paper's binary alloy.
model: {kind: binary, barrier: 1, wells: [0, 1], kappa: 1, mobility: 1}
grid: {size: [128, 128], spacing: 1.0, boundary: periodic}
initial: {composition: 0.5, noise: 0.01, seed: 1}
time: {end: 5000, save_every: 10}
