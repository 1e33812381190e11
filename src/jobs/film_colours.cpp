#include "jobs/film_colours.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "colour/gradient.h"
#include "fractal/srgb.h"
#include "io/locations/recipe_text.h"
#include "model/fit.h"
#include "numbers/big_float.h"

namespace warpbrot {
namespace {

double depth_of(const Decimal& zoom) {
  return BigFloat(zoom, 64).log2();
}

// Between two depths it grows at a steady rate.
double density_at(const std::map<double, double>& densities, double depth) {
  const auto deeper = densities.lower_bound(depth);
  if (deeper == densities.end()) return densities.rbegin()->second;
  if (deeper == densities.begin() || deeper->first == depth) return deeper->second;
  const auto [wider_depth, wider] = *std::prev(deeper);
  return wider * std::pow(deeper->second / wider, (depth - wider_depth) / (deeper->first - wider_depth));
}

}  // namespace

bool follows_the_view(const Style& style) {
  return needs_census(style) || (style.census && !style.fitted.empty());
}

std::vector<Recipe> views_to_sample(const ZoomPath& approach) {
  constexpr int most_between = 12;
  // The zoom that shows the whole set depends on the frame's shape, but is always less than 2.
  constexpr double least_depth = 1;
  Recipe deepest = approach.last;
  double widest = depth_of(approach.first_zoom);
  if (widest > depth_of(deepest.view.zoom)) {
    widest = depth_of(deepest.view.zoom);
    deepest.view.zoom = approach.first_zoom;
  }
  widest = std::max(widest, least_depth);
  // The last but one takes in the corners of the deepest frame.
  const double surrounding = depth_of(deepest.view.zoom) - 2;
  const int between = std::clamp(static_cast<int>(std::ceil((surrounding - widest) / 2)), 0, most_between);
  std::vector<Recipe> views(between + 2, deepest);
  for (int i = 0; i <= between; ++i) {
    const double depth = i < between ? std::lerp(widest, surrounding, 1.0 * i / between) : surrounding;
    views[i].view.zoom = power_of_two(depth).to_digits(6);
  }
  return views;
}

FilmColours::Fitted FilmColours::fit(const ZoomPath& approach, const std::vector<Census>& censuses) {
  Fitted fitted{approach.last};
  const Style& given = approach.last.style;
  Style& style = fitted.recipe.style;
  if (!follows_the_view(given)) {
    stop_fitting(style);
    return fitted;
  }
  const std::vector<Recipe> views = views_to_sample(approach);
  const std::size_t deepest = views.size() - 1;
  const std::vector<double>& around = censuses.at(deepest - 1).counts;
  style = fitted_to_all(given, censuses, around.empty() ? std::nullopt : std::optional(around.front()));

  if (style.shading.method == ColouringMethod::stripes && given.fitted.contains("density")) {
    double density = style.shading.density;
    for (std::size_t i = views.size(); i-- > 0;) {
      const Census& census = censuses.at(i);
      if (i < deepest && !census.textures.empty())
        density = std::min(density, fitted_to(given, census).shading.density);
      if (fitted.pivot == 0) fitted.pivot = median_cycles(style, census);
      fitted.densities.emplace(depth_of(views[i].view.zoom), density);
    }
  }

  // The place keeps the outline of its own picture. It changes once at most, and only if that shows.
  constexpr double step_that_shows = 0.17;
  fitted.pale_opacity = style.shading.edge_opacity;
  const auto opacity_for = [&](std::size_t view) {
    return fitted_to(given, censuses.at(view)).shading.edge_opacity;
  };
  const double own = given.census ? given.shading.edge_opacity : opacity_for(deepest);
  style.shading.edge_opacity = own;
  for (std::size_t i = 0; i < deepest; ++i) {
    if (opacity_for(i) > own - step_that_shows) continue;
    fitted.pale_depth = depth_of(views[i].view.zoom);
    fitted.own_depth = depth_of(views[i + 1].view.zoom);
  }
  return fitted;
}

FilmColours::FilmColours(const FilmPath& path, const std::vector<std::vector<Census>>& censuses)
    : cycles_(path.cycles), frames_(path.frames()) {
  for (std::size_t place = 0; place < path.places().size(); ++place)
    places_.push_back(fit(path.approach(place), censuses.at(place)));
}

FilmColours::FilmColours(const FilmPath& path, const std::string& text)
    : cycles_(path.cycles), frames_(path.frames()) {
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    for (std::size_t place = 0; place < path.places().size(); ++place) {
      const nlohmann::json& kept = json.at(place);
      const auto outline = kept.at("outline").get<std::array<double, 3>>();
      places_.push_back({path.places()[place], outline[0], outline[1], outline[2],
                         kept.value("densities", std::map<double, double>()), kept.value("pivot", 0.0)});
      places_.back().recipe.style = recipe_from_text(kept.at("recipe").get<std::string>()).style;
    }
  } catch (const nlohmann::json::exception&) {
    throw InputError("the list of its colours is damaged");
  }
}

std::string FilmColours::text() const {
  nlohmann::json json = nlohmann::json::array();
  for (const Fitted& place : places_) {
    json.push_back({{"recipe", recipe_to_text(place.recipe)},
                    {"outline", {place.pale_opacity, place.own_depth, place.pale_depth}},
                    {"densities", place.densities},
                    {"pivot", place.pivot}});
  }
  return json.dump();
}

Style FilmColours::style_of(std::size_t place, const View& view, int index) const {
  const Fitted& fitted = places_[place];
  Style style = fitted.recipe.style;
  Shading& shading = style.shading;
  if (fitted.pale_depth < fitted.own_depth) {
    const double way = (fitted.own_depth - depth_of(view.zoom)) / (fitted.own_depth - fitted.pale_depth);
    if (way > 0)
      shading.edge_opacity =
          std::round(1e4 * std::lerp(shading.edge_opacity, fitted.pale_opacity, std::min(way, 1.0))) / 1e4;
  }
  if (!fitted.densities.empty()) {
    const double density = density_at(fitted.densities, depth_of(view.zoom));
    const double offset = shading.offset + (shading.density - density) * fitted.pivot;
    if (density != shading.density) shading.offset = offset - std::floor(offset);
    shading.density = density;
  }
  // The last frame has the place's own colours, and after whole cycles the first follows on from it.
  if (cycles_ != 0 && index + 1 < frames_) {
    const double offset = shading.offset + cycles_ * (index + 1 - frames_) / frames_;
    shading.offset = offset - std::floor(offset);
  }
  return style;
}

Look FilmColours::look(const Shot& shot, int index) const {
  const auto [from, share] = shot.blend;
  const std::size_t leading = share > 0.5 ? from + 1 : from;
  Look look{places_[leading].recipe};
  look.recipe.view = shot.view;
  look.recipe.style = style_of(leading, shot.view, index);
  if (share <= 0 || share >= 1) return look;
  Style other = style_of(leading == from ? from + 1 : from, shot.view, index);
  if (other != look.recipe.style) {
    look.other = std::move(other);
    look.share = std::min(share, 1 - share);
  }
  return look;
}

void cross_fade(Image& image, const Image& other, double share) {
  constexpr std::size_t levels = 256;
  std::array<double, levels> light{};
  for (std::size_t level = 0; level < levels; ++level)
    light[level] = decode_srgb(static_cast<double>(level) / 255);
  std::vector<std::uint8_t> mixed(levels * levels);
  for (std::size_t pair = 0; pair < mixed.size(); ++pair)
    mixed[pair] =
        encode_srgb(static_cast<float>(std::lerp(light[pair / levels], light[pair % levels], share)));
  for (std::size_t i = 0; i < image.rgb.size(); ++i)
    image.rgb[i] = mixed[image.rgb[i] * levels + other.rgb[i]];
}

}  // namespace warpbrot
