# For a cluster with GPUs: phasecast submit configs/gpu_training.yaml --out DIR --site slurm/sites/gpu.yaml
# Each of 8 GPUs gets 32 windows of an update; the default batch of 4 would not keep one busy. Raise batch with ranks.
title: Training on eight GPUs

data:
  alloys:
    label: Ternary
    simulation:
      time: {end: 5000, save_every: 100}
    sweep:
      sample: {method: sobol, count: 128, over: {initial.composition: {simplex: 0.15}}}
    split: {train: 8, valid: 1, test: 1}

models:
  lstm:
    label: ConvLSTM
    data: alloys
    network: {interval: 100}
    training: {from: separation, updates: 20000, batch: 256, learning_rate: 1e-3, schedule: cosine}
    ranks: 8
    threads: 2   # One core drives the GPU, and one loads.
  leap:
    label: Leap network
    data: alloys
    network: {kind: leap, interval: 100, shortest: 100}
    training: {from: separation, updates: 20000, batch: 256}
    ranks: 8
    threads: 2

studies:
  learning: {kind: learning, title: Learning}
  rollout: {kind: rollout, title: Rollouts, data: alloys, from: 2000, steps: 20}
