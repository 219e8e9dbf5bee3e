#pragma once

#include "core/store/runs.hpp"

namespace phasecast {

/// Copies an array of this `shape` so that its axis order[k] becomes axis k. T is float or double.
template <class T>
void transpose(const T* from, const Sizes& shape, const std::vector<int>& order, T* to);

}  // namespace phasecast
