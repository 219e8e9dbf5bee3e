title: Fine-tuning on a wetting alloy
text: The shipped ternary model learns an alloy with other energies from four trajectories.

data:
  wetting:
    simulation:
      model: {chi: {AB: 2.5, BC: 3.5, AC: 5}, kappa: {A: 2, B: 6, C: 6}}
      time: {save_from: 300, save_every: 50, end: 2500}
    split: {train: 4, test: [1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008]}

models:
  shipped: {file: ternary, data: wetting}
  tuned:
    start_from: shipped
    data: wetting
    network: {shortest: 50, longest: 200}
    training: {updates: 400, learning_rate: 1e-3}

studies:
  rollout: {kind: rollout, title: From t = 900, from: 900, to: 1900, show: [1100, 1900]}

claims:
  - says: At +200, the tuned model has a tenth of persistence's error or less.
    study: rollout
    model: tuned
    metric: skill
    time: 1100
    above: 0.9
