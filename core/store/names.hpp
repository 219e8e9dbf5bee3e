#pragma once

// Where things lie in a shard. docs/formats.md describes them.

#include <array>
#include <string>

namespace phasecast::layout {

inline constexpr int format_version = 1;

inline constexpr std::array axis_names{"x", "y", "z"};
inline constexpr std::array field_names{"c_A", "c_B"};

inline std::string field(int index) { return std::string("/t0_fields/") + field_names.at(index); }

inline constexpr const char* time = "/dimensions/time";
inline constexpr const char* free_energy = "/scalars/free_energy";
inline constexpr const char* domain_size = "/scalars/domain_size";

inline constexpr const char* provenance = "/provenance";
inline constexpr const char* checksums = "/provenance/frame_checksums";
inline constexpr const char* final_state = "/provenance/final_state";
inline constexpr const char* solver_fields = "/provenance/solver_fields";
inline constexpr const char* solver_history = "/provenance/solver_history";

}  // namespace phasecast::layout
