#pragma once

#include <string_view>

#include "core/config/form.hpp"
#include "core/physics/model.hpp"

namespace phasecast {

/// By the count of fields, from one.
inline const Names kind_names{"binary", "ternary"};

/// Calls `visitor` with each free energy's defaults.
template <class Visitor>
void for_each_free_energy(const Visitor& visitor) {
  [&]<class... Types>(std::variant<Types...>) { (visitor(Types{}), ...); }(FreeEnergy{});
}

/// The keys of the `model` section with this free energy.
Form model_form(int fields, std::string_view free_energy, const Parameters& parameters);

/// The section with any of them.
Form model_form();

}  // namespace phasecast
