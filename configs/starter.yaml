# A small study to make your own. `phasecast plan FILE` checks it, and `phasecast run FILE --out DIR` runs it.
# After an edit, the same command does only the work that has changed.
title: A regular solution at three compositions
text: Can a network that has seen two compositions forecast the one between them?

data:
  alloys:                          # Any name. Data made elsewhere: `alloys: {folder: PATH}`; see `phasecast import`.
    simulation:
      model:
        kind: binary               # A ternary alloy has a map for each number here and in the sweep: chi: {AB, BC, AC},
                                   # kappa: {A, B, C}, mobility: {AA, BB, AB} and composition: {A, B}.
        free_energy: regular_solution
        chi: 3.2                   # The interaction energy over RT. Above 2, the alloy separates.
        kappa: 3                   # The gradient energy, which sets the width of interfaces.
        mobility: 0.25             # Or {degenerate: 1}, for c (1 - c).
      grid:
        size: [64, 64]
        boundary: periodic         # Or no_flux.
      time:
        end: 1500
        save_every: 50
    sweep:                         # Any dotted key of the simulation. Several keys are crossed.
      initial.composition: [0.4, 0.45, 0.5]
    split: {train: 8, valid: 1, test: 2}    # Trajectories of each composition, each from its own noise.
    hold_out: {initial.composition: 0.45}   # This one is only tested on.

models:
  small:
    data: alloys
    network:
      kind: leap                   # Conserves mass. `recurrent` is the paper's ConvLSTM.
      filters: [32, 32]            # Channels at each level.
      blocks: [1, 1]
      shortest: 50                 # It learns leaps from this long...
      longest: 200                 # ...to this long,
      interval: 100                # and the studies take this one.
    training:
      from: separation             # Passes over the frames in which there is only noise.
      updates: 400                 # Ten times as many give a much better model.
    seeds: 1                       # With more, the report shows what is chance.

studies:
  microstructures:
    kind: microstructures
    title: Microstructures
    show: [200, 500, 1500]
  learning:
    kind: learning
    title: Learning
    metrics: [train_loss, valid_loss]
  ahead:
    kind: rollout                  # Forecasts fed on forecasts, beside copying and extrapolating the last frame.
    title: Rollouts
    from: 500
    steps: 5
    show: [1000]

claims:                            # The report says whether each holds.
  - says: At the held-out composition, the network beats copying the last frame.
    study: ahead
    data: {name: alloys, initial.composition: 0.45}
    rising: [{predictor: model}, {predictor: persistence}]
