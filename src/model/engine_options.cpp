#include "model/engine_options.h"

#include <fmt/format.h>

#include "model/view.h"

namespace warpbrot {

std::optional<Backend> EngineOptions::required_backend() const {
  if (!kernel) return backend;
  const KernelInfo& chosen = info(*kernel);
  if (backend && *backend != chosen.backend) {
    throw InputError(fmt::format("kernel '{}' runs on the {} back end, not on {}", chosen.name,
                                 name_of(chosen.backend), name_of(*backend)));
  }
  return chosen.backend;
}

void EngineOptions::require_kernel_for(Formula formula, Precision precision) const {
  if (!kernel || can_draw(*kernel, formula, precision)) return;
  throw InputError(fmt::format("kernel '{}' cannot draw {}: choose divergent, tiled or fast",
                               info(*kernel).name,
                               formula.is_classic() ? "a perturbed view" : set_name(formula)));
}

}  // namespace warpbrot
