#pragma once

#include "core/config/form.hpp"

namespace phasecast::campaign::slurm {

/// The keys of a site profile.
Form site_form();

}  // namespace phasecast::campaign::slurm
