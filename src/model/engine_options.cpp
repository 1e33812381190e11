#include "model/engine_options.h"

#include <fmt/format.h>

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

void EngineOptions::require_kernel_for(Precision precision) const {
  if (kernel && is_perturbed(precision) && !info(*kernel).has_deep_form)
    throw InputError(fmt::format("kernel '{}' cannot draw a perturbed view: choose divergent, tiled or fast",
                                 info(*kernel).name));
}

}  // namespace warpbrot
