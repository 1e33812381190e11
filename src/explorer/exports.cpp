#include "explorer/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "io/locations/command_text.h"
#include "model/fit.h"
#include "model/geometry.h"
#include "model/settings.h"

namespace warpbrot::explorer {
namespace {

std::vector<std::string_view> left_to_fit(const Video& video) {
  if (!video.fits_colours) return {};
  return {"transfer", "curve", "density", "offset"};
}

int frames_of(const Video& video) {
  if (video.stops.size() == 1) throw InputError("a tour needs at least two bookmarks");
  const double frames = std::max(1.0, std::round(video.seconds * video.fps));
  require_frames_within_limit(frames);
  return static_cast<int>(frames);
}

FilmPath path_of(const Video& video) {
  const int frames = frames_of(video);
  if (video.stops.empty()) {
    Settings settings{video.view};
    Recipe& last = settings.recipe;
    stop_fitting(last.style);
    // As the command's flags leave them.
    for (const std::string_view name : left_to_fit(video)) {
      const Setting& setting = setting_named(name);
      for (const std::string& text : {text_of(setting.default_value()), std::string("auto")})
        setting.type.parse(settings, {text, name});
    }
    return {ZoomPath{last, zoom_showing_whole_set(last.view), frames}};
  }
  std::vector<Recipe> places;
  for (const Bookmark& stop : video.stops) {
    Recipe& place = places.emplace_back(stop.recipe);
    place.view.width = video.view.view.width;
    place.view.height = video.view.view.height;
    place.samples = video.view.samples;
  }
  make_alike(places);
  Pace pace{.fps = static_cast<double>(video.fps), .frames = frames};
  pace.holds.resize(places.size());
  return {Tour(std::move(places), pace)};
}

}  // namespace

PixelOffset crop_within(const View& view, Size shape) {
  const double scale = std::min(1.0 * view.width / shape.width, 1.0 * view.height / shape.height);
  return {shape.width * scale, shape.height * scale};
}

Recipe cropped_to(Recipe recipe, Size size) {
  View& view = recipe.view;
  const double height = crop_within(view, size).y;
  // The zoom goes by the height. Within half a pixel of that, its digits stay as they are.
  if (height < view.height - 0.5)
    view.zoom = (BigFloat(view.zoom, 128) * (view.height / height)).to_digits(12);
  view.width = size.width;
  view.height = size.height;
  return recipe;
}

double Video::usual_seconds() const {
  const auto depth = [](const Recipe& recipe) {
    return std::max(0.0, BigFloat(recipe.view.zoom, 64).log2());
  };
  if (stops.size() < 2) return std::round(std::max(2.0, depth(view) / 2));
  double total = 1;
  for (std::size_t stop = 1; stop < stops.size(); ++stop) {
    const View& from = stops[stop - 1].recipe.view;
    const View& to = stops[stop].recipe.view;
    // The camera backs out until it sees both.
    const BigFloat::Bits bits = std::max(centre_bits(from), centre_bits(to));
    const BigComplex start = centre_of(from, bits);
    const BigComplex end = centre_of(to, bits);
    const double apart = std::max((end.re - start.re).log2(), (end.im - start.im).log2());
    const std::array depths{depth(stops[stop - 1].recipe), depth(stops[stop].recipe)};
    const double top = std::clamp(1 - apart, 0.0, std::min(depths[0], depths[1]));
    total += 1 + std::max(2.0, (depths[0] + depths[1]) / 2 - top);
  }
  return std::round(total);
}

FilmOrder Video::order(const EngineOptions& engine) const {
  return {.path = path_of(*this),
          .released_path = {},
          .output = output,
          .fps = static_cast<double>(fps),
          .engine = engine,
          .work = {.resume = false}};
}

std::string Video::command() const {
  const std::string motion =
      fmt::format(" --frames {} --fps {} -o {}", frames_of(*this), fps, shell_word(output));
  if (stops.empty()) return "warpbrot animate home" + flags_for(view, left_to_fit(*this)) + motion;
  std::string text = fmt::format("warpbrot animate --size {}x{} --samples {}{} --", view.view.width,
                                 view.view.height, view.samples, motion);
  for (const Bookmark& stop : stops) text += ' ' + shell_word(stop.name);
  return text;
}

}  // namespace warpbrot::explorer
