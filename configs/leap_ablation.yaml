title: What the leap network needs
text: >-
  Each variant differs from the default network and training in one choice, and is trained briefly on the same number of
  leaps. All learn on 64x64 grids and are tested on 128x128.

data:
  small:
    simulation: {grid: {size: [64, 64]}, time: {save_from: 600, save_every: 100, end: 2000}}
    split: {train: 200, valid: 4, test: 0}
  unseen:
    simulation: {time: {save_from: 800, save_every: 100, end: 1900}}
    split: {test: 16}

models:
  default: &default
    data: small
    network: &network {kind: leap, longest: 200}
    training: &training {updates: 1500, batch: 8}
    seeds: 3
  adam: &variant
    <<: *default
    seeds: 1
    training: {<<: *training, optimiser: adam, learning_rate: 1e-3}
  no_unrolling: {<<: *variant, training: {<<: *training, unroll: 1, batch: 16}}
  unroll_4: {<<: *variant, training: {<<: *training, unroll: 4, batch: 4}}
  no_symmetries: {<<: *variant, training: {<<: *training, augment: false}}
  no_potential: {<<: *variant, training: *training, network: {<<: *network, potential: false}}
  one_level: {<<: *variant, training: *training, network: {<<: *network, filters: [64], blocks: [4]}}
  shallow: {<<: *variant, training: *training, network: {<<: *network, blocks: [1, 1, 1]}}
  narrow: {<<: *variant, training: *training, network: {<<: *network, filters: [32, 64, 64]}}

studies:
  rollout: {kind: rollout, title: Ten leaps of 100, data: unseen, from: 900, to: 1900}
