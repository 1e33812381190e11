#include "render/census.h"

#include <algorithm>

#include "cpu/cpu_engine.h"
#include "fractal/shade.h"
#include "model/fit.h"
#include "render/pipeline.h"
#include "render/precision_choice.h"

namespace warpbrot {
namespace {

double rounded_to_bits(double value, int bits) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, bits)), exponent - bits);
}

std::vector<double> quantiles_of(const std::vector<Sample>& samples, ColouringMethod method, int height) {
  constexpr std::size_t fewest = 4;
  if (samples.size() < fewest) return {};
  std::vector<double> values(samples.size());
  std::ranges::transform(samples, values.begin(),
                         [&](const Sample& sample) { return coloured_value(method, sample, height); });
  std::ranges::sort(values);
  std::vector<double> quantiles(most_knots);
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    const double value = values[(i * (values.size() - 1) + most_knots / 2) / (most_knots - 1)];
    // Needless digits would be stored in every picture.
    quantiles[i] = method == ColouringMethod::smooth     ? std::round(value * 1e6) / 1e6
                   : method == ColouringMethod::distance ? rounded_to_bits(value, 5)
                                                         : value;
  }
  return quantiles;
}

// At most a few hundredths of a second.
bool is_quick_to_compute(const deep::Reference& reference, const View& square) {
  const double limbs = std::max(4.0, -log2_finest_offset(square) / 64 + 2);
  return reference.length() * limbs * limbs < 1e7;
}

}  // namespace

int census_column(const View& view, int column) {
  const int width = std::min(view.width, view.height);
  return (view.width - width) / 2 + (2 * column + 1) * width / (2 * census_side);
}

int census_row(const View& view, int row) {
  return (2 * row + 1) * view.height / (2 * census_side);
}

Census census_of(const FieldSpan& field, const View& view, const Shading& shading) {
  std::vector<Sample> escaped;
  for (int row = 0; row < census_side; ++row) {
    for (int column = 0; column < census_side; ++column) {
      const Sample sample = field.read(census_row(view, row) * field.pitch + census_column(view, column));
      // A point of a Julia set that starts beyond the radius says nothing about the set.
      if (sample.count > 0 && sample.count < view.iterations) escaped.push_back(sample);
    }
  }
  Census census{quantiles_of(escaped, ColouringMethod::smooth, view.height),
                quantiles_of(escaped, ColouringMethod::distance, view.height),
                {}};
  if (shading.has_texture()) census.textures = quantiles_of(escaped, shading.method, view.height);
  return census;
}

Census take_census(const Recipe& recipe, const Plan& plan, const GridMaker& at_hand, Progress& progress) {
  View square = recipe.view;
  square.width = square.height = static_cast<int>(nominal_height);
  Precision precision = choose_precision(square, recipe.precision).precision;
  const auto& reference = at_hand.reference();
  const bool borrows = is_perturbed(precision) && reference && !is_quick_to_compute(*reference, square);
  if (borrows) precision = at_hand.precision();
  square.width = square.height = census_side;
  const GridMaker grid_maker(square, precision, progress, borrows ? at_hand : at_hand.afresh());

  const Shading& shading = recipe.style.shading;
  Field field(census_side, census_side, Channels::tracked() | shading.channels().among(Channel::texture));
  progress.begin(whole(square).size());
  // So few samples take as long as their slowest, and a CPU's step is ten times quicker than a lane's. But
  // tables that were streamed are on the GPU alone, and so is any speed in pairs of floats.
  std::optional<cpu::CpuEngine> cpu;
  if (plan.engine->backend() != Backend::cpu && is_perturbed(precision) &&
      (!borrows || (plan.tables_ms && !runs_on_floats(precision))))
    cpu.emplace(plan.threads);
  Engine& engine = cpu ? *cpu : *plan.engine;
  engine.run({{precision, default_kernel(engine.backend())},
              whole(square),
              {{grid_maker.grid(square), field.span()}},
              std::nullopt,
              shading.texture()},
             progress);
  return census_of(field.span(), square, shading);
}

void fit_colours(Recipe& recipe, const Plan& plan, Progress& progress) {
  if (needs_census(recipe.style))
    recipe.style = fitted_to(recipe.style, take_census(recipe, plan, plan.grid_maker, progress));
}

}  // namespace warpbrot
