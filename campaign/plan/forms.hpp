#pragma once

#include "campaign/plan/study.hpp"
#include "core/config/form.hpp"

namespace phasecast::campaign {

/// The sections of a model's entry that its sweep may vary.
inline const Names sweepable_sections{"data", "start_from", "network", "training", "interval"};

/// The keys of a campaign's file.
Form campaign_form();

// Those of a sweep's sample, and of one kind of study.
Form sample_form();
Form study_form(StudyKind kind);

}  // namespace phasecast::campaign
