#pragma once

#include "core/config/form.hpp"
#include "learn/settings.hpp"

namespace phasecast::learn {

inline const Names network_kinds{"recurrent", "leap"};
inline const Names cell_names{"lstm", "gru", "rnn"};
inline const Names representation_names{"pictures", "compositions"};
inline const Names initialisation_names{"he", "glorot"};
inline const Names schedule_names{"constant", "cosine"};
inline const Names optimiser_names{"adam", "soap"};
inline const Names evaluation_kinds{"one_step", "rollout", "alternation", "speed"};
inline const Names device_names{"auto", "cpu", "gpu"};
inline const Names precision_names{"mixed", "float32"};

// The keys of each section.
const Form& network_form(Kind kind);
const Form& training_form();
const Form& evaluation_form();

/// The keys `network` and `training`, which a campaign's models have too.
Keys trainer_keys();

// The files of `train` and `evaluate`.
Form training_file_form();
Form evaluation_file_form();

}  // namespace phasecast::learn
