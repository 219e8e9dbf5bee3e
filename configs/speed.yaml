# Run it with --cores 1 on an idle machine: its results are wall times.
title: The forecaster, the hybrid and the solver
text: >-
  Error against wall time for the shipped models, on 512x512 trajectories that they have not seen, beside the adaptive
  solver over its tolerances and on coarser grids.

data:
  ternary:
    simulation: {grid: &grid {size: [512, 512]}, time: &times {save_at: [900, 2900, 10900]}}
    split: &unseen {test: [1001]}
  binary:
    simulation: {model: {kind: binary}, grid: *grid, time: *times}
    split: *unseen

# core_hours: the CPU time of each model's data and training.
models:
  ternary: {file: ternary, label: shipped model, data: ternary, core_hours: 0.55}
  binary: {file: binary, label: shipped model, data: binary, core_hours: 0.17}

studies:
  near: &near
    kind: speed
    title: Where each domain is, 2000 later
    from: 900
    to: 2900
    metrics: [mse]
    bound: 1e-3
    leaps: [100, 200, 500, 1000]
    solver: [1e-5, 1e-3, 1e-2]
    coarsen: [1.28, 1.6, 2, 2.56, 3.2, 4]
  far:
    <<: *near
    title: How large the domains are, 10000 later
    to: 10900
    metrics: [domain_size_error, mse]
    bound: 0.05
    solver: [1e-3, 1e-2]
