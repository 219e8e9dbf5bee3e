# Trains the shipped `ternary` model. No composition here, however its components are named, lies within 0.04 of the
# two that are held out.
title: The shipped ternary model

data:
  early:
    label: Early coarsening
    simulation: {time: {save_from: 500, save_every: 100, end: 3000}}
    sweep: &alloys
      initial.composition:
        - {A: 0.25, B: 0.25}
        - {A: 0.22, B: 0.26}
        - {A: 0.2, B: 0.21}
        - {A: 0.18, B: 0.3}
        - {A: 0.15, B: 0.42}
        - {A: 0.2, B: 0.35}
        - {A: 0.25, B: 0.375}
        - {A: 0.27, B: 0.29}
        - {A: 0.32, B: 0.33}
    split: {train: 24, valid: 1, test: 0}
  young:
    label: Just separated, when most happens
    simulation: {time: {save_from: 600, save_every: 100, end: 1800}}
    sweep: *alloys
    split: {train: 90, test: 0}
  late:
    label: Late coarsening
    simulation: {time: {save_from: 3000, save_every: 500, end: 12000}}
    sweep: *alloys
    split: {train: 10, test: 0}
  slow:
    label: Short leaps, late
    simulation: {time: {save_from: 5000, save_every: 100, end: 6200}}
    sweep: *alloys
    split: {train: 6, test: 0}
  fine:
    label: Short leaps
    simulation: {time: {save_from: 600, save_every: 10, end: 1200}}
    sweep: *alloys
    split: {train: 3, test: 0}

models:
  ternary:
    data: [early, young, late, slow, fine]
    network: {kind: leap, filters: [64, 64, 64], blocks: [3, 2, 1], interval: 100, shortest: 10, longest: 1000}
    training: {updates: 18000, batch: 4}

studies:
  learning: {kind: learning, metrics: [train_loss, valid_loss]}
