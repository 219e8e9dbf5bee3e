title: Time series forecasting of multiphase microstructure evolution
text: >-
  Every study of Tiwari, Satpute and Ghosh (arXiv:2408.13111), from new simulations and newly trained networks, with
  two trivial forecasts beside each. “Same trajectory” is the paper's protocol: train on t = 500 to 900 of one
  simulation, and test on the rest of it.

# Omitted keys take the paper's values.
data:
  binary:
    label: Binary
    simulation: {model: {kind: binary}, time: &time {tolerance: 2e-6}}
    split: &split {train: 1, test: 2}
  ternary:
    label: Ternary
    simulation: {time: *time}
    split: *split
  ternary_more:
    label: Four more ternary runs
    simulation: {time: *time}
    split: {train: [2, 3, 4, 5]}
  ternary_256:
    label: Ternary 256×256
    simulation: {grid: {size: [256, 256]}, time: &from_500 {<<: *time, save_from: 500}}
  ternary_512:
    label: Ternary 512×512
    simulation: {grid: {size: [512, 512]}, time: *from_500}
  thirds:
    label: Equal thirds
    simulation: {initial: {composition: {A: 0.333333, B: 0.333333}}, time: *time}
    split: &few {train: 2, test: 2}
  wetting:
    label: Wetting
    simulation: {model: {chi: {AB: 2.5, BC: 3.5, AC: 5}, kappa: {A: 2, B: 6, C: 6}}, time: *time}
    split: *few
  compositions:
    label: Ternary
    simulation: {time: {<<: *time, end: 2000, save_from: 900}}
    sweep:
      initial.composition:
        [{A: 0.25, B: 0.25}, {A: 0.35, B: 0.25}, {A: 0.25, B: 0.35}, {A: 0.45, B: 0.25}, {A: 0.35, B: 0.35},
         {A: 0.25, B: 0.45}, {A: 0.55, B: 0.25}, {A: 0.45, B: 0.35}, {A: 0.35, B: 0.45}, {A: 0.25, B: 0.55}]
    split: {test: 1}

# Variants with equal settings are trained once, whichever entries name them.
models:
  cells:
    label: Autoencoder
    training: &window {from: 500, to: 900}
    sweep: {data: [binary, ternary], network.cell: [rnn, gru, lstm]}
    seeds: 3
  lstm: &lstm
    label: LSTM, 25 epochs
    training: *window
    sweep: {data: [binary, ternary]}
    seeds: 3
  lstm_75:
    <<: *lstm
    label: LSTM, 75 epochs
    training: {<<: *window, epochs: 75}
  lstm_more:
    label: LSTM, more data
    data: ternary_more
    training: {from: 500, updates: 2000, learning_rate: 2e-3, schedule: cosine}
    seeds: 3
  lstm_shallow:
    label: Shallow LSTM, more data
    data: ternary_more
    network: {filters: [32], hidden: 32}
    training: {from: 500, to: 1200, updates: 3500, learning_rate: 4e-3, schedule: cosine}
    seeds: 3
  no_autoencoder:
    <<: *lstm
    label: LSTM, no autoencoder
    network: {filters: []}
    seeds: 1
  intervals: &intervals
    label: 25 epochs
    data: ternary
    training: *window
    sweep: {network.interval: [10, 20, 40]}
    seeds: 3
  intervals_250:
    <<: *intervals
    label: 250 updates
    training: {<<: *window, updates: 250}
  sizes:
    label: LSTM
    training: *window
    sweep: {data: [ternary, ternary_256, ternary_512]}
  scratch: &scratch
    label: From scratch
    training: &brief {<<: *window, updates: 100}
    sweep: {data: [thirds, wetting]}
    seeds: 3
  tuned: &tuned
    <<: *scratch
    label: Fine-tuned
    start_from: &ternary_lstm {name: lstm, data: ternary}
  tuned_frozen:
    <<: *tuned
    label: Fine-tuned, encoder frozen
    training: {<<: *brief, freeze: [encoder]}

studies:
  microstructures:
    kind: microstructures
    title: Microstructures (Fig. 2)
    data: [binary, ternary, thirds, wetting]
    show: [0, 450, 500, 1000, 5000]
    metrics: [domain_size]
  learning:
    kind: learning
    title: Learning curves (Fig. 3)
    models: cells
  autoencoder: &one_step
    kind: one_step
    title: With and without the autoencoder (Fig. 4)
    models: [lstm, no_autoencoder]
    protocol: same_trajectory
    metrics: [picture_mse]
    from: 910
    every: 120
    show: [1000, 5000]
  cells:
    <<: *one_step
    title: Three cells, one frame ahead (Figs. 5, 6)
    models: cells
  training:
    <<: *one_step
    title: Longer training, at every frame
    models: [lstm, lstm_75]
    every: 10
    show: []
  unseen:
    <<: *one_step
    title: Unseen trajectories
    models: [lstm, lstm_75]
    protocol: unseen
    show: []
  intervals: &interval_study
    <<: *one_step
    title: Frame interval (Fig. 7a)
    text: Intervals 10, 20 and 40 leave 38, 18 and 8 windows, so 25 epochs are 250, 125 and 50 updates.
    models: intervals
    show: []
  equal_updates:
    <<: *interval_study
    title: Frame interval at equal updates
    text: Each network has had 250 updates.
    models: intervals_250
  equal_horizon:
    kind: rollout
    title: Frame interval at equal horizon
    text: The networks of equal updates reach t = 1140 in 20, 10 and 5 steps.
    models: intervals_250
    protocol: same_trajectory
    metrics: [picture_mse]
    from: 940
    to: 1140
  sizes: &size_study
    <<: *one_step
    title: Domain size, trained at each (Fig. 7b)
    models: sizes
    combine: true
    show: []
  small_to_large:
    <<: *size_study
    title: Domain size, trained at 128×128
    models: *ternary_lstm
    data: [ternary, ternary_256, ternary_512]
    protocol: unseen
  rollout: &rollout
    kind: rollout
    title: Twenty-frame rollouts (Figs. 8, 9, 11)
    models: [{name: cells, network.cell: lstm}, cells]
    protocol: same_trajectory
    metrics: [picture_mse, domain_size]
    from: 910
    steps: 20
    show: [920, 1010, 1110]
  rollout_training:
    <<: *rollout
    title: Rollouts after longer training
    models: [lstm, lstm_75]
    protocol: [same_trajectory, unseen]
    metrics: [picture_mse]
    show: []
  more_data:
    <<: *one_step
    title: More data, at every frame
    text: The same network after 2000 updates on four whole trajectories, with a falling learning rate.
    models: [*ternary_lstm, lstm_more]
    data: [ternary, thirds]
    protocol: unseen
    every: 10
    show: []
  more_data_rollout:
    <<: *rollout
    title: More data, twenty frames ahead
    text: The shallow network has one pooling and 32 channels, and has had 3500 updates on t = 500 to 1200.
    models: [*ternary_lstm, lstm_more, lstm_shallow]
    data: ternary
    protocol: unseen
    metrics: [picture_mse]
    show: []
  restart:
    kind: restart
    title: Restarting the solver from a forecast (Fig. 10)
    models: *ternary_lstm
    protocol: same_trajectory
    metrics: [picture_mse, domain_size_error]
    from: 910
    leaps: 20
    at: [5000, 10000]
    show: [5000, 10000]
    bound: 2e-3
  alternation:
    kind: alternation
    title: Alternating network and solver
    text: The paper leaps two frames, then solves for two, and takes an MSE of 2e-3 as accurate enough.
    models: *ternary_lstm
    protocol: same_trajectory
    metrics: [picture_mse, speed_up]
    from: 910
    to: 1510
    leaps: [1, 2, 5, 10, 20]
    solve: 2
    bound: 2e-3
  transfer: &transfer
    <<: *one_step
    title: Transfer without training (Fig. 12)
    models: {name: cells, data: ternary}
    data: [thirds, wetting]
    protocol: unseen
  fine_tuning:
    <<: *transfer
    title: Transfer with fine-tuning
    text: Each network has had 100 updates on two trajectories of the new alloy.
    models: [tuned, tuned_frozen, scratch]
    data:
    show: []
  morphologies:
    kind: microstructures
    title: Morphology across compositions
    data: compositions
    metrics: [domain_size]
  composition_map:
    <<: *transfer
    title: Transfer across compositions
    models: *ternary_lstm
    data: compositions
    combine: true
    show: []

claims:
  # The paper's bounds on the LSTM's error, held against every frame, and the trainings that meet them.
  - &one_step_bound
    says: One frame ahead, the ternary error stays under 1e-3.
    source: Fig. 6b
    study: training
    model: *ternary_lstm
    over: peak
    below: 1e-3
  - <<: *one_step_bound
    says: After 75 epochs, the ternary error stays under 1e-3.
    model: {name: lstm_75, data: ternary}
  - &more_data_bound
    <<: *one_step_bound
    says: With more data, the error on unseen trajectories stays under 1e-3.
    source: Our training
    study: more_data
    model: lstm_more
    data: ternary
  - <<: *one_step_bound
    says: One frame ahead, the binary error stays under 1e-2.
    source: Fig. 6a
    model: {name: lstm, data: binary}
    below: 1e-2
  - &rollout_bound
    <<: *one_step_bound
    says: Over twenty frames, the ternary error stays under 1e-2.
    source: Fig. 9b
    study: rollout_training
    protocol: same_trajectory
    below: 1e-2
  - {<<: *rollout_bound, says: "Over twenty frames, its mean is under 1e-2.", over: mean}
  - <<: *rollout_bound
    says: After 75 epochs, the rollout's error stays under 1e-2.
    model: {name: lstm_75, data: ternary}
  - &more_data_rollout
    <<: *more_data_bound
    says: With more data, the error of unseen rollouts stays under 1e-2.
    study: more_data_rollout
    below: 1e-2
  - <<: *more_data_rollout
    says: With a shallow network too, the error of unseen rollouts stays under 1e-2.
    model: lstm_shallow
  - {<<: *rollout_bound, says: A rollout's first frame errs by at most 2e-3., source: Sec. IV.4, time: 920, below: 2e-3}
  - says: At a new composition, the mean error is under 5e-3.
    source: Fig. 12a
    study: more_data
    model: *ternary_lstm
    data: thirds
    below: 5e-3
  - <<: *more_data_bound
    says: With more data, the error at a new composition stays under 5e-3.
    data: thirds
    below: 5e-3
  - &wetting_bound
    says: With wetting, the mean error is above 1e-2.
    source: Sec. IV.5
    study: transfer
    model: &lstm_cell {name: cells, network.cell: lstm}
    data: wetting
    above: 1e-2
  - {<<: *wetting_bound, says: "With wetting, the mean error is under 1e-2.", source: Sec. V, above: null, below: 1e-2}

  # Its rankings.
  - &converges
    says: The LSTM converges faster than the GRU.
    source: Fig. 3
    study: learning
    rising: [{model: *lstm_cell}, {model: &gru_cell {name: cells, network.cell: gru}}]
  - <<: *converges
    says: The LSTM converges faster than the simple RNN.
    rising: [{model: *lstm_cell}, {model: &rnn_cell {name: cells, network.cell: rnn}}]
  - &autoencoder
    says: The autoencoder lowers the binary error.
    source: Fig. 4b
    study: autoencoder
    data: binary
    rising: [{model: lstm, label: with}, {model: no_autoencoder, label: without}]
  - {<<: *autoencoder, says: The autoencoder lowers the ternary error., source: Fig. 4c, data: ternary}
  - says: One frame ahead, the ternary error grows with time.
    source: Fig. 4c
    study: training
    model: *ternary_lstm
    rising: [{time: 1000}, {time: 3000}, {time: 5000}]
  - &ranking
    says: The cells rank LSTM, GRU, RNN one binary frame ahead.
    source: Fig. 6a
    study: cells
    data: binary
    rising: [{model: *lstm_cell}, {model: *gru_cell}, {model: *rnn_cell}]
  - {<<: *ranking, says: The cells rank so one ternary frame ahead., source: Fig. 6b, data: ternary}
  - {<<: *ranking, says: The cells rank so over binary rollouts., source: Fig. 9a, study: rollout}
  - {<<: *ranking, says: The cells rank so over ternary rollouts., source: Fig. 9b, study: rollout, data: ternary}
  - {<<: *ranking, says: The cells rank so in transfer., source: Fig. 12, study: transfer, data: [thirds, wetting]}
  - says: The ternary alloy is forecast better than the binary one.
    source: Fig. 6
    study: training
    model: lstm
    rising: [{data: ternary}, {data: binary}]
  - says: The error grows with the frame interval.
    source: Fig. 7a
    study: intervals
    rising:
      - {model: {name: intervals, network.interval: 10}}
      - {model: {name: intervals, network.interval: 20}}
      - {model: {name: intervals, network.interval: 40}}
  - &equal_updates
    says: The error grows with the interval at equal updates.
    source: Our control
    study: equal_updates
    rising:
      - {model: {name: intervals_250, network.interval: 10}}
      - {model: {name: intervals_250, network.interval: 20}}
      - {model: {name: intervals_250, network.interval: 40}}
  - {<<: *equal_updates, says: The error grows with the interval at equal horizon., study: equal_horizon, time: 1140}
  - &size
    says: The error grows with the domain's size.
    source: Fig. 7b
    study: sizes
    rising: [{data: ternary, label: 128}, {data: ternary_256, label: 256}, {data: ternary_512, label: 512}]
  - <<: *size
    says: The error of a network trained at 128×128 grows with the size.
    source: Our control
    study: small_to_large

  # Its hybrid of network and solver. The paper judges these by eye; 2e-3 is its benchmark error, and 5% is ours.
  - &domain_size
    says: The first forecast frame has the true domain size.
    source: Fig. 11
    study: rollout_training
    metric: domain_size_error
    model: *ternary_lstm
    protocol: same_trajectory
    time: 920
    below: 0.05
  - {<<: *domain_size, says: By t = 1010 the domain size is lost., time: 1010, below: null, above: 0.05}
  - &restart
    says: Restarted from the first forecast frame, the solver is on the true path at t = 10000.
    source: Fig. 10
    study: restart
    leap: 1
    time: 10000
    below: 2e-3
  - {<<: *restart, says: "Restarted from the second, it is on the true path at t = 10000.", leap: 2}
  - <<: *restart
    says: The first frame's restart is nearer the truth at t = 10000 than at t = 5000.
    below: null
    rising: [{time: 10000}, {time: 5000}]
  - says: Leaping two frames in four loses no accuracy.
    source: Sec. IV.4
    study: alternation
    leap: 2
    over: peak
    below: 2e-3
  - says: Leaping two frames in four lowers the cost at least 40 times.
    source: Sec. IV.4
    study: alternation
    leap: 2
    metric: speed_up
    above: 40

  - says: One frame ahead, the ternary LSTM beats copying the last frame.
    source: Our control
    study: training
    model: *ternary_lstm
    rising: [{predictor: model}, {predictor: persistence}]
