# Trains the shipped `binary` model.
title: The shipped binary model

data:
  early:
    label: Early coarsening
    simulation: {model: {kind: binary}, time: {save_from: 300, save_every: 100, end: 3000}}
    sweep: &alloys {initial.composition: [0.5, 0.48, 0.45, 0.4, 0.35, 0.3]}
    split: {train: 130, valid: 2, test: 0}
  late:
    label: Late coarsening
    simulation: {model: {kind: binary}, time: {save_from: 2000, save_every: 500, end: 13000}}
    sweep: *alloys
    split: {train: 30, test: 0}
  slow:
    label: Short leaps, late
    simulation: {model: {kind: binary}, time: {save_from: 5000, save_every: 100, end: 6200}}
    sweep: *alloys
    split: {train: 10, test: 0}
  fine:
    label: Short leaps
    simulation: {model: {kind: binary}, time: {save_from: 600, save_every: 10, end: 1200}}
    sweep: *alloys
    split: {train: 4, test: 0}

models:
  binary:
    data: [early, late, slow, fine]
    network: {kind: leap, filters: [32, 64, 64], blocks: [2, 2, 1], interval: 100, shortest: 10, longest: 2500}
    training: {updates: 12000, batch: 4}

studies:
  learning: {kind: learning, metrics: [train_loss, valid_loss]}
