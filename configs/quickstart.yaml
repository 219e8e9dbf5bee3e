title: PhaseCast quickstart
text: >-
  Two small networks learn how ternary alloys coarsen, from three compositions on two grids: the paper's, and a leap
  network. They are tested beside the shipped leap model on trajectories that they have not seen, and on a fourth
  composition that was held out of their training.

data:
  alloys:
    label: Ternary
    simulation:
      model: {kind: ternary}
      time: {end: 2000, save_every: 100}
    sweep:
      initial.composition: [{A: 0.25, B: 0.25}, {A: 0.4, B: 0.25}, {A: 0.25, B: 0.4}, {A: 0.32, B: 0.32}]
      grid.size: [[64, 64], [80, 80]]
    split: {train: 16, valid: 1, test: 2}
    hold_out: {initial.composition: {A: 0.32, B: 0.32}}

models:
  lstm:
    label: Autoencoder + LSTM
    data: alloys
    network: {filters: [24, 48], hidden: 48, interval: 200}
    training: {from: 500, every: 100, epochs: 10, batch: 8, learning_rate: 3e-3, schedule: cosine}
    ranks: 2
  leap:
    label: Leap network
    data: alloys
    network: {kind: leap, filters: [64, 64], blocks: [1, 1], interval: 200, shortest: 100, longest: 200}
    training: {from: 500, epochs: 2, batch: 4}
  shipped: {label: Shipped leap model, file: ternary, data: alloys, interval: 200}

studies:
  microstructures:
    kind: microstructures
    title: Microstructures
    data: &large {name: alloys, grid.size: [80, 80]}
    show: [300, 500, 1000, 2000]
  learning:
    kind: learning
    title: Learning
    models: [lstm, leap]
    metrics: [train_loss, valid_loss]
  one_step:
    kind: one_step
    title: One leap of 200
    data: *large
    from: 700
  rollout:
    kind: rollout
    title: Rollouts
    data: *large
    from: 700
    steps: 5
    show: [900, 1300, 1700]

claims:
  - says: One leap ahead, the paper's network beats copying the last frame.
    study: one_step
    model: lstm
    rising: [{predictor: model}, {predictor: persistence}]
  - says: One leap ahead, the leap network beats the paper's, and the shipped model beats both.
    study: one_step
    rising: [{model: shipped}, {model: leap}, {model: lstm}]
  - says: Over five leaps at the held-out composition, the leap network beats copying the last frame.
    study: rollout
    model: leap
    data: {name: alloys, initial.composition: {A: 0.32, B: 0.32}}
    rising: [{predictor: model}, {predictor: persistence}]
