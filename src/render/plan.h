// Decides how a recipe is rendered: in which precision, on which back end, with which kernel.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "deep/grid_maker.h"
#include "model/engine.h"
#include "model/recipe.h"

namespace warpbrot {

// What the user asked for; an empty choice is automatic.
struct EngineOptions {
  std::optional<Backend> backend;
  std::optional<Kernel> kernel;
  bool shortcuts = true;
  int threads = 0;
  int device = 0;
  std::optional<bool> pairs =
      std::nullopt;  // whether auto takes pairs of floats, if not by the GPU's f64 rate

  // A kernel implies its back end. Throws InputError if the two disagree.
  [[nodiscard]] std::optional<Backend> required_backend() const;
  // Throws InputError if the kernel has no form for it.
  void require_kernel_for(Precision precision) const;
  [[nodiscard]] Method method(Backend chosen, Precision precision) const {
    return {precision, kernel.value_or(default_kernel(chosen)), shortcuts};
  }
  bool operator==(const EngineOptions&) const = default;
};

struct Plan {
  Method method;
  GridMaker grid_maker;
  std::unique_ptr<Engine> engine;
  std::string reason;  // why this back end
  std::vector<std::string> warnings;
  bool slow_f64 = false;  // of the engine, for choose_precision()
  double startup_ms = 0;  // spent on starting the GPU
};

// A deep view's reference orbit is computed here, while the GPU starts. The engine is chosen for so many
// `pictures` like this one.
Plan make_plan(const Recipe& recipe, const EngineOptions& options, Progress& progress, double pictures = 1);

// Replaces the recipe's iteration limit with one that suits its view.
void choose_iterations(Recipe& recipe, const EngineOptions& options, Progress& progress);

}  // namespace warpbrot
