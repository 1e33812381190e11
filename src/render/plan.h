// Decides how a recipe is rendered: in which precision, on which back end, with which kernel.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/engine.h"
#include "io/recipe.h"

namespace warpbrot {

// What the user asked for; an empty choice is automatic.
struct EngineOptions {
  std::optional<Backend> backend;
  std::optional<Kernel> kernel;
  bool shortcuts = true;
  int threads = 0;
  int device = 0;

  // A kernel implies its back end. Throws InputError if the two disagree.
  [[nodiscard]] std::optional<Backend> required_backend() const;
  [[nodiscard]] Method method(Backend chosen, Precision precision) const {
    return {precision, kernel.value_or(default_kernel(chosen)), shortcuts};
  }
  bool operator==(const EngineOptions&) const = default;
};

struct Plan {
  Method method;
  std::unique_ptr<Engine> engine;
  std::string reason;  // why this back end
  std::vector<std::string> warnings;
  double startup_ms = 0;  // spent on starting the GPU
};

Plan make_plan(const Recipe& recipe, const EngineOptions& options);

// Replaces the recipe's iteration limit with one that suits its view.
void choose_iterations(Recipe& recipe, const EngineOptions& options, Progress& progress);

}  // namespace warpbrot
