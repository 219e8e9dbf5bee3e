title: Composition and size
text: >-
  Ternary alloys from all over the composition triangle, in boxes from 64 to 512 cells a side. A network trains on the
  three smaller boxes from the time at which each alloy separates, and is tested on the largest.

data:
  alloys:
    label: Ternary
    simulation:
      time: {end: 5000, save_every: 100}
    sweep:
      sample: {method: sobol, count: 64, over: {initial.composition: {simplex: 0.1}}}
      grid.size: [[64, 64], [128, 128], [256, 256], [512, 512]]
    split: {train: 4, valid: 1, test: 2}
    hold_out: {grid.size: [512, 512]}
    cells_per_rank: 65536   # One rank up to 256x256, and four at 512x512.

models:
  leap:
    label: Leap network
    data: alloys
    network: {kind: leap, interval: 500, shortest: 100}
    training: {from: separation, updates: 20000, batch: 128}   # 16 windows for each rank.
    seeds: 3
    ranks: 8

studies:
  microstructures:
    kind: microstructures
    title: Microstructures
    data: {name: alloys, grid.size: [256, 256]}
  learning: {kind: learning, title: Learning}
  rollout:
    kind: rollout
    title: Rollouts at the held-out size
    data: {name: alloys, grid.size: [512, 512]}
    from: 2000
    steps: 5
    show: [4500]

claims:
  - says: In a box larger than any that it trained on, the network beats copying the last frame.
    study: rollout
    rising: [{predictor: model}, {predictor: persistence}]
