#pragma once

#include <gmock/gmock.h>

#include <string>

#include "core/error.hpp"

namespace phasecast::test {

/// Matches a callable that throws an error with this exit code and all these words in its message.
template <class... Words>
auto fails_with(ExitCode code, const Words&... words) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::code, code),
                                               testing::Property(&Error::what, testing::HasSubstr(words))...));
}

template <class... Words>
auto refuses(const Words&... words) {
  return fails_with(ExitCode::bad_input, words...);
}

}  // namespace phasecast::test
