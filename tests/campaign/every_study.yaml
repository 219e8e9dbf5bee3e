# Every kind of study and comparison in configs/paper.yaml, on small grids with small networks.
# The titles and labels are markup and formulas, which must come out as text.
title: '<script>document.title = "ran"</script> & {{ title }}'

data:
  binary:
    simulation: {model: {kind: binary}, grid: {size: [32, 32]}, time: &times {end: 800, save_from: 500}}
    split: {train: 1, test: 1}
  ternary:
    simulation: {grid: {size: [48, 48]}, time: *times}
    split: {train: 1, valid: 1, test: 2}
  large:
    simulation: {grid: {size: [64, 56]}, time: *times}
  wetting:
    simulation:
      model: {chi: {AB: 2.5, BC: 3.5, AC: 5}, kappa: {A: 2, B: 6, C: 6}}
      grid: {size: [48, 48]}
      time: *times
  compositions:
    simulation: {grid: {size: [48, 48]}, time: *times}
    sweep: {initial.composition: [{A: 0.25, B: 0.25}, {A: 0.4, B: 0.25}, {A: 0.33, B: 0.33}]}
    split: {test: 2}

models:
  lstm: &lstm
    label: "=LSTM_1 `touch x` @a \\'\" <b>&#x1;"
    data: ternary
    network: &small {filters: [4, 8], hidden: 8}
    training: &brief {from: 500, to: 650, updates: 12, learning_rate: 1e-2}
    seeds: 2
  cells: {data: binary, network: *small, training: *brief, sweep: {network.cell: [rnn, gru]}}
  plain: {data: ternary, network: {filters: [], hidden: 4}, training: *brief}
  slower: {data: ternary, network: {<<: *small, interval: 20}, training: *brief}
  sizes: {data: [ternary, large], network: *small, training: *brief, ranks: 2}
  tuned: {data: wetting, start_from: lstm, training: {<<: *brief, freeze: [encoder]}, seeds: [2]}

studies:
  microstructures: {kind: microstructures, data: [binary, compositions], show: [500, 800]}
  learning: {kind: learning, models: [lstm, cells]}
  one_step: &one_step {kind: one_step, models: lstm, from: 660, every: 40, show: [700]}
  ablation: {<<: *one_step, models: [cells, plain], protocol: same_trajectory}
  sizes: {<<: *one_step, models: sizes, combine: true, show: []}
  transfer: {<<: *one_step, models: plain, data: compositions, show: []}
  tuning: {<<: *one_step, models: tuned}
  rollout: {kind: rollout, models: [lstm, slower], from: 660, to: 740, show: [680, 740], bound: 1e-3}
  restart: {kind: restart, models: plain, protocol: same_trajectory, from: 660, leaps: [1, 3], at: 900, show: 900}
  alternation: {kind: alternation, models: plain, from: 660, to: 760, leaps: [1, 2], solve: 2, bound: 1e-2}

claims:
  - {says: "=A bound that is met", study: one_step, over: peak, below: 1}
  - {says: <i>A bound that is missed</i>, study: one_step, below: 1e-9}
  - {says: Extrapolation beats persistence, study: one_step, rising: [{predictor: linear}, {predictor: persistence}]}
