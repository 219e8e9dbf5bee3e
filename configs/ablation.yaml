title: An ablation at cluster scale
text: >-
  The paper's network with each recurrent cell, four widths and three frame intervals, and a Latin hypercube over its
  learning rate and batch. Every variant has the same data, five seeds and the same number of updates.

data:
  ternary:
    label: Ternary
    simulation:
      time: {end: 5000, save_every: 50}
    split: {train: 256, valid: 16, test: 32}

models:
  shapes:
    label: Autoencoder
    data: ternary
    training: &training {from: separation, updates: 20000, batch: 128, schedule: cosine}
    sweep:
      network.cell: [rnn, gru, lstm]
      zip:
        network.filters: [[8, 16, 32], [16, 32, 64], [32, 64, 128], [64, 128, 256]]
        network.hidden: [32, 64, 128, 256]
      network.interval: [50, 100, 200]
      exclude: {network.cell: rnn, network.hidden: 256}
    seeds: 5
    ranks: 8
    threads: 4
  optimisers:
    label: LSTM
    data: ternary
    network: {interval: 200}
    training: *training
    sweep:
      sample:
        method: latin_hypercube
        count: 16
        over:
          training.learning_rate: {from: 1e-4, to: 1e-2, log: true}
          training.batch: {from: 64, to: 256, whole: true}
    seeds: 5
    ranks: 8
    threads: 4

studies:
  learning: {kind: learning, title: Learning, models: optimisers, metrics: [valid_loss]}
  shapes: {kind: rollout, title: "Cells, widths and intervals", models: shapes, from: 1000, to: 2000}
  optimisers: {kind: rollout, title: Learning rate and batch, models: optimisers, from: 1000, to: 2000}

claims:
  - says: Over a thousand time units the LSTM beats the plain recurrent cell.
    study: shapes
    time: 2000
    rising:
      - model: {name: shapes, network.cell: lstm, network.hidden: 128, network.interval: 200}
      - model: {name: shapes, network.cell: rnn, network.hidden: 128, network.interval: 200}
