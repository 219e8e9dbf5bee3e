#pragma once

// Forced into the example, to stand for a caller that has changed the floating-point environment.

#include <cfenv>

inline const int rounding_up = std::fesetround(FE_UPWARD);
