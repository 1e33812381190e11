// How a picture is to be computed. None of it changes the pixels, but for `pairs`.
#pragma once

#include <optional>

#include "model/engine.h"

namespace warpbrot {

// What the user asked for; an empty choice is automatic.
struct EngineOptions {
  std::optional<Backend> backend;
  std::optional<Kernel> kernel;
  bool shortcuts = true;
  int threads = 0;
  int device = 0;
  // Whether auto takes pairs of floats, if not by the GPU's f64 rate.
  std::optional<bool> pairs = std::nullopt;
  bool cache = true;  // of reference orbits, on disk

  // A kernel implies its back end. Throws InputError if the two disagree.
  [[nodiscard]] std::optional<Backend> required_backend() const;
  // Throws InputError if the kernel has no form for them.
  void require_kernel_for(Formula formula, Precision precision) const;
  [[nodiscard]] Method method(Backend chosen, Precision precision) const {
    return {precision, kernel.value_or(default_kernel(chosen)), shortcuts};
  }
  bool operator==(const EngineOptions&) const = default;
};

}  // namespace warpbrot
