#include "model/fit.h"

#include <algorithm>
#include <cmath>

#include "fractal/shade.h"

namespace warpbrot {
namespace {

constexpr auto fittable =
    std::to_array<std::string_view>({"curve", "density", "edge-opacity", "highlights", "offset", "transfer"});

bool is_textured(const Shading& shading) {
  return shading.has_texture();
}

const std::vector<double>& values_for(const Shading& shading, const Census& census) {
  if (is_textured(shading)) return census.textures;
  return shading.method == ColouringMethod::distance ? census.nearness : census.counts;
}

double quantile(const std::vector<double>& values, double share) {
  return values[std::lround(share * static_cast<double>(values.size() - 1))];
}

// Short enough to read, and too coarse for a few chaotic samples to change.
double two_digits(double value) {
  const int places = 1 - static_cast<int>(std::floor(std::log10(value)));
  const double power = std::pow(10.0, std::abs(places));
  return places > 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

// Of the escaped points, how many are so near the set that the outline would hide them in a small picture.
double crowded_share(const Census& census) {
  constexpr double nearness_of_a_tenth_of_a_pixel = 10;
  const auto& values = census.nearness;
  const auto first = std::ranges::lower_bound(values, nearness_of_a_tenth_of_a_pixel);
  return values.empty() ? 0 : static_cast<double>(values.end() - first) / static_cast<double>(values.size());
}

// From 0 at `low` to 1 at `high`.
double ramp(double value, double low, double high) {
  return std::clamp((value - low) / (high - low), 0.0, 1.0);
}

double cycles_at(const Style& style, double value) {
  const Transfer transfer = style.shading.transfer_in_use();
  const double x = transferred(transfer, value);
  const std::vector<Knot>& knots = style.curve;
  if (knots.empty() || is_textured(style.shading)) return x;
  const auto after = std::ranges::upper_bound(knots.begin() + 1, knots.end() - 1, value, {}, &Knot::value);
  const double from = transferred(transfer, after[-1].value);
  const double run = transferred(transfer, after->value) - from;
  return run > 0 ? std::lerp(after[-1].cycles, after->cycles, (x - from) / run) : after->cycles;
}

// Each share of the points gets the same share of one cycle.
std::vector<Knot> histogram_of(const std::vector<double>& counts) {
  std::vector<Knot> knots;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (knots.empty() || counts[i] > knots.back().value)
      knots.push_back({counts[i], static_cast<double>(i) / static_cast<double>(counts.size() - 1)});
  }
  return knots.size() > 1 ? knots : std::vector<Knot>();
}

// Takes the logarithm's shape, but agrees with the usual transfer at the median and in the span of the bulk.
// So a density means the same with either.
std::vector<Knot> logarithm_like_usual(const std::vector<double>& counts) {
  const double low = quantile(counts, 0.03125);
  const double median = quantile(counts, 0.5);
  const double high = quantile(counts, 0.875);
  if (!(high > low)) return {};
  const auto usual = [](double count) { return transferred(Transfer::usual, count); };
  const auto logarithm = [](double count) { return transferred(Transfer::log, count); };
  const double slope = (usual(high) - usual(low)) / (logarithm(high) - logarithm(low));
  const auto knot = [&](double count) {
    return Knot{count, usual(median) + slope * (logarithm(count) - logarithm(median))};
  };
  return {knot(low), knot(high)};
}

// 1, unless that gives most of the picture too few colours, or so many that they blur. Where points crowd,
// neighbouring pixels differ as much as distant ones, and more than a cycle would be noise.
double density_for(const Style& style, const std::vector<double>& values, double crowded) {
  constexpr double fewest_cycles = 0.7;
  const double most_cycles = std::lerp(3.0, fewest_cycles, ramp(crowded, 0.1, 0.7));
  const double cycles =
      cycles_at(style, quantile(values, 0.875)) - cycles_at(style, quantile(values, 0.03125));
  if (!(cycles > 0)) return 1;
  // Distances and stripes swing through their whole range at every filament.
  const ColouringMethod method = style.shading.method;
  const bool swings = method == ColouringMethod::distance || method == ColouringMethod::stripes;
  const double density =
      swings ? 0.5 / cycles : std::clamp(1.0, fewest_cycles / cycles, most_cycles / cycles);
  return two_digits(std::clamp(density, 1e-9, 1e12));
}

double within_a_cycle(double position) {
  return std::fmod(std::round((position - std::floor(position)) * 1000), 1000) / 1000;
}

}  // namespace

void leave_to_fit(Style& style) {
  style.fitted = {fittable.begin(), fittable.end()};
  style.census.reset();
}

void stop_fitting(Style& style) {
  style.fitted.clear();
  style.census.reset();
}

bool can_be_fitted(std::string_view name) {
  return std::ranges::count(fittable, name) > 0;
}

void map_by_curve(Style& style, std::vector<Knot> curve) {
  style.curve = std::move(curve);
  style.fitted = {"density", "offset", "transfer"};
}

bool needs_census(const Style& style) {
  const auto is_fitted = [&](std::string_view name) { return style.fitted.contains(name); };
  const bool needs_histogram =
      style.shading.method == ColouringMethod::histogram && (style.curve.empty() || is_fitted("curve"));
  return !style.census &&
         (needs_histogram ||
          std::ranges::any_of(std::array{"density", "offset", "edge-opacity", "highlights"}, is_fitted));
}

double median_cycles(const Style& style, const Census& census) {
  const std::vector<double>& values = values_for(style.shading, census);
  return values.empty() ? 0 : cycles_at(style, quantile(values, 0.5));
}

void refit(Style& style) {
  if (!style.census) return;
  const Census& census = *style.census;
  Shading& shading = style.shading;
  const std::vector<double>& values = values_for(shading, census);
  const double crowded = crowded_share(census);
  const auto is_fitted = [&](std::string_view name) { return style.fitted.contains(name); };
  const bool is_histogram = shading.method == ColouringMethod::histogram;
  if (is_histogram && style.curve.empty()) style.fitted.emplace("curve");

  if (is_fitted("highlights")) shading.highlights = Highlights::soft;
  if (is_fitted("edge-opacity"))
    shading.edge_opacity = (20 - std::round(12 * ramp(crowded, 0.05, 0.75))) / 20;
  if (is_fitted("curve")) style.curve = is_histogram ? histogram_of(values) : std::vector<Knot>();
  // It says itself where each value lies.
  const bool has_given_curve = !style.curve.empty() && !is_fitted("curve") && !is_textured(shading);
  // Crowded counts scatter in proportion to their size.
  const bool scatters =
      shading.method == ColouringMethod::smooth && crowded > 0.5 && !values.empty() && !has_given_curve;
  if (is_fitted("transfer") && !has_given_curve) {
    // A given density was meant for the usual transfer.
    const bool takes_log = scatters && is_fitted("density");
    shading.transfer = takes_log ? Transfer::log : Transfer::usual;
    if (takes_log && is_fitted("curve")) style.curve = logarithm_like_usual(values);
  }
  if (is_fitted("density"))
    shading.density = values.empty() || has_given_curve ? 1 : density_for(style, values, crowded);
  if (!is_fitted("offset")) return;
  // A scattered median is chaotic, and only its logarithm gives every precision the same colour.
  const double median = median_cycles(style, census);
  shading.offset =
      within_a_cycle(scatters ? transferred(Transfer::log, quantile(values, 0.5)) - shading.density * median
                              : (1 - shading.density) * median);
}

Style fitted_to(Style style, Census census) {
  style.census = std::move(census);
  refit(style);
  return style;
}

Style fitted_to_all(const Style& style, std::span<const Census> censuses, std::optional<double> least_kept) {
  std::vector<Census> showing;
  std::ranges::copy_if(censuses, std::back_inserter(showing),
                       [&](const Census& census) { return !values_for(style.shading, census).empty(); });
  Style all = style.census ? style : fitted_to(style, showing.empty() ? Census() : showing.back());
  const bool is_histogram = all.shading.method == ColouringMethod::histogram;
  const bool may_bend = (is_histogram ? all.fitted.contains("curve")
                                      : all.fitted.contains("density") &&
                                            (all.curve.empty() || all.fitted.contains("curve"))) &&
                        all.shading.method != ColouringMethod::distance && !is_textured(all.shading);
  const std::vector<double> own = all.census->counts;
  if (may_bend && !own.empty() && own.back() > own.front()) {
    // Each view sets the slope from its least count up to that of the next.
    std::vector<Knot> knots = is_histogram ? all.curve : std::vector<Knot>();
    const double first = std::min(own.front(), least_kept.value_or(own.front()));
    if (knots.empty()) knots = {{first, cycles_at(all, first)}, {own.back(), cycles_at(all, own.back())}};
    const double own_least = knots.front().value;
    // A histogram gives up every other knot to the other views.
    for (std::size_t i = 1; knots.size() > most_knots / 2 + 1 && i + 1 < knots.size(); ++i)
      knots.erase(knots.begin() + static_cast<std::ptrdiff_t>(i));
    Style plain = all;
    plain.curve.clear();
    std::ranges::sort(showing, std::greater(), [](const Census& census) { return census.counts.front(); });
    for (const Census& census : showing) {
      const double least = census.counts.front();
      if (least >= knots.front().value || knots.size() == most_knots) continue;
      const double slope = density_for(plain, census.counts, crowded_share(census)) / all.shading.density;
      const double run = cycles_at(plain, knots.front().value) - cycles_at(plain, least);
      knots.insert(knots.begin(), {least, knots.front().cycles - slope * run});
    }
    if (knots.front().value < own_least) all.curve = knots;
  }
  for (const Census& census : showing)
    all.shading.edge_opacity =
        std::min(all.shading.edge_opacity, fitted_to(style, census).shading.edge_opacity);
  stop_fitting(all);
  return all;
}

bool fits_badly(const Style& style, const Census& census) {
  const std::vector<double>& values = values_for(style.shading, census);
  if (values.empty()) return false;
  const Style own = fitted_to(style, census);
  const auto span = [&](const Style& each) {
    return each.shading.density *
           (cycles_at(each, quantile(values, 0.875)) - cycles_at(each, values.front()));
  };
  const bool is_histogram = style.shading.method == ColouringMethod::histogram;
  return (is_histogram && own.curve != style.curve) || span(own) > 2 * span(style) ||
         span(style) > 2 * span(own) ||
         std::abs(own.shading.edge_opacity - style.shading.edge_opacity) > 0.17;
}

double offset_keeping_colour(const Style& style, const Census& census, double density) {
  if (values_for(style.shading, census).empty()) return style.shading.offset;
  return within_a_cycle(style.shading.offset +
                        (style.shading.density - density) * median_cycles(style, census));
}

}  // namespace warpbrot
