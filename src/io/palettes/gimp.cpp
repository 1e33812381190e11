#include "io/palettes/gimp.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/lines.h"
#include "fractal/shading.h"
#include "numbers/decimal.h"

namespace warpbrot {
namespace {

using Parts = std::array<double, 3>;

struct Segment {
  enum class Blend { linear, curved, sine, sphere_up, sphere_down, step };
  enum class Space { rgb, hue_up, hue_down };

  double left, middle, right;
  Parts from, to;
  Blend blend;
  Space space;
};

Segment read_segment(std::string_view line) {
  const std::string spaced = replaced(line, "\t", " ");
  std::vector<std::string_view> words = split(spaced, ' ');
  std::erase(words, "");
  if (words.size() != 13 && words.size() != 15)
    throw InputError(fmt::format("a segment has 13 or 15 numbers, and this has {}", words.size()));
  // Rounding takes some a little past their range.
  const auto share = [&](int i, std::string_view what) {
    return std::clamp(parse_real(words[i], what, -0.01, 1.01), 0.0, 1.0);
  };
  const auto colour = [&](int i) {
    return Parts{share(i, "a level"), share(i + 1, "a level"), share(i + 2, "a level")};
  };
  const Segment segment{share(0, "a position"),
                        share(1, "a position"),
                        share(2, "a position"),
                        colour(3),
                        colour(7),
                        static_cast<Segment::Blend>(parse_whole(words[11], "the blending", 0, 5)),
                        static_cast<Segment::Space>(parse_whole(words[12], "the colouring", 0, 2))};
  if (segment.right < segment.left) throw InputError("the segment ends before it starts");
  return segment;
}

// How far the colour has come at `t`. All but the sine and the spheres are halfway at `middle`.
double progress_at(Segment::Blend blend, double middle, double t) {
  const double linear = t <= middle ? t / middle / 2 : 1 - (1 - t) / (1 - middle) / 2;
  switch (blend) {
    case Segment::Blend::curved:
      return std::pow(t, std::log(0.5) / std::log(middle));
    case Segment::Blend::sine:
      return (1 - std::cos(std::numbers::pi * linear)) / 2;
    case Segment::Blend::sphere_up:
      return std::sqrt(linear * (2 - linear));
    case Segment::Blend::sphere_down:
      return 1 - std::sqrt(1 - linear * linear);
    case Segment::Blend::step:
    case Segment::Blend::linear:
      break;
  }
  return linear;
}

// The hue is in turns.
Parts hsv_of(const Parts& rgb) {
  const auto [least, most] = std::ranges::minmax(rgb);
  if (most == least) return {0, 0, most};
  const auto top = static_cast<std::size_t>(std::ranges::find(rgb, most) - rgb.begin());
  const double hue =
      (2.0 * static_cast<double>(top) + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / (most - least)) / 6;
  return {hue - std::floor(hue), 1 - least / most, most};
}

Parts rgb_of(const Parts& hsv) {
  Parts rgb{};
  for (std::size_t i = 0; i < 3; ++i) {
    const double sixths_away = 6 * std::abs(std::remainder(hsv[0] - static_cast<double>(i) / 3, 1.0));
    rgb[i] = hsv[2] * (1 - hsv[1] * std::clamp(sixths_away - 1, 0.0, 1.0));
  }
  return rgb;
}

std::uint32_t colour_at(const Segment& segment, double progress) {
  const bool is_hsv = segment.space != Segment::Space::rgb;
  const Parts from = is_hsv ? hsv_of(segment.from) : segment.from;
  Parts to = is_hsv ? hsv_of(segment.to) : segment.to;
  if (segment.space == Segment::Space::hue_up && to[0] <= from[0]) ++to[0];
  if (segment.space == Segment::Space::hue_down && to[0] >= from[0]) --to[0];
  Parts between{};
  for (std::size_t i = 0; i < 3; ++i) between[i] = std::lerp(from[i], to[i], progress);
  std::uint32_t rgb = 0;
  for (const double part : is_hsv ? rgb_of(between) : between) rgb = rgb << 8 | std::lround(255 * part);
  return rgb;
}

void add_stops(const Segment& segment, int in_each_half, Palette& palette) {
  const auto add = [&](double t, double progress) {
    const double position = std::max(std::round(std::lerp(segment.left, segment.right, t) * 1e5) / 1e5,
                                     palette.positions.empty() ? 0 : palette.positions.back());
    const std::uint32_t colour = colour_at(segment, progress);
    if (!palette.keys.empty() && palette.keys.back() == colour && palette.positions.back() == position)
      return;
    palette.keys.push_back(colour);
    palette.positions.push_back(position);
  };
  if (segment.right == segment.left) return;
  const double middle =
      std::clamp((segment.middle - segment.left) / (segment.right - segment.left), 1e-6, 1 - 1e-6);
  if (segment.blend == Segment::Blend::step) {
    for (const auto& [t, progress] : {std::pair(0.0, 0), {middle, 0}, {middle, 1}, {1.0, 1}})
      add(t, progress);
    return;
  }
  for (int i = 0; i <= 2 * in_each_half; ++i) {
    const double halves = static_cast<double>(i) / in_each_half;
    const double t = halves <= 1 ? middle * halves : std::lerp(middle, 1.0, halves - 1);
    add(t, progress_at(segment.blend, middle, t));
  }
}

}  // namespace

Palette read_ggr(std::string_view text) {
  constexpr int most_segments = palette_entries / 4;
  Lines lines(text);
  lines.next();
  if (lines.next() && lines.text().starts_with("Name:")) lines.next();
  const auto count = static_cast<int>(at_line(
      lines.number(), [&] { return parse_whole(lines.text(), "the number of segments", 1, most_segments); }));
  Palette palette;
  double end = 0;
  for (int i = 0; i < count; ++i) {
    if (!lines.next())
      throw InputError(
          on_line(lines.number(), fmt::format("the file ends after {} of {} segments", i, count)));
    const Segment segment = at_line(lines.number(), [&] { return read_segment(lines.text()); });
    if (segment.left < end - 1e-4)
      throw InputError(on_line(lines.number(), "the segment overlaps the one before"));
    end = segment.right;
    // Enough that blending between them in another space hardly shows.
    const double wanted = (segment.right - segment.left) * (segment.space == Segment::Space::rgb ? 24 : 48);
    add_stops(segment, std::max(static_cast<int>(std::ceil(wanted)), count <= 64 ? 3 : 1), palette);
  }
  if (palette.keys.empty()) throw InputError("none of its segments has any width");
  return palette;
}

}  // namespace warpbrot
