// Decides how a recipe is rendered: in which precision, on which back end, with which kernel.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "deep/grid_maker.h"
#include "model/engine_options.h"
#include "model/recipe.h"
#include "render/survey.h"

namespace warpbrot {

struct Plan {
  Method method;
  GridMaker grid_maker;
  std::unique_ptr<Engine> engine;
  int threads = 0;     // that the options allow on the CPU
  std::string reason;  // why this back end
  std::vector<std::string> warnings;
  bool slow_f64 = false;                 // of the engine, for choose_precision()
  double startup_ms = 0;                 // spent on starting the GPU
  std::optional<double> tables_ms = {};  // on the tables of a reference, unless the GPU's engine streams them
};

// What the options allow a reference orbit, without a GPU.
deep::Resources resources_for(const EngineOptions& options);

// A deep view's reference orbit is computed here, while the GPU starts. The engine is chosen for so many
// `pictures` like this one.
Plan make_plan(const Recipe& recipe, const EngineOptions& options, Progress& progress, double pictures = 1);

AutomaticLimit survey_limit(const Recipe& recipe, const EngineOptions& options, Progress& progress);
std::optional<std::string> warning_about(const AutomaticLimit& limit);
// Replaces the recipe's iteration limit with one that suits its view. Returns a warning if it gave up.
std::optional<std::string> choose_iterations(Recipe& recipe, const EngineOptions& options,
                                             Progress& progress);

}  // namespace warpbrot
