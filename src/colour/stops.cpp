#include "colour/stops.h"

#include <algorithm>
#include <cmath>

#include "colour/gradient.h"
#include "fractal/shading.h"
#include "fractal/srgb.h"

namespace warpbrot {
namespace {

// Finer than a hand, and short in a command.
double rounded_position(double position) {
  return std::round(std::clamp(position, 0.0, 1.0) * 1e4) / 1e4;
}

void spell_out_positions(Palette& palette) {
  std::vector<double> positions(palette.keys.size());
  for (std::size_t stop = 0; stop < positions.size(); ++stop) positions[stop] = stop_position(palette, stop);
  palette.positions = std::move(positions);
}

std::uint32_t colour_in(const std::vector<float>& planes, double position) {
  const auto entry = static_cast<std::size_t>(position * palette_entries) % palette_entries;
  std::uint32_t rgb = 0;
  for (std::size_t plane = 0; plane < 3; ++plane)
    rgb = rgb << 8 | encode_srgb(planes[plane * palette_entries + entry]);
  return rgb;
}

std::size_t insert_stop(Palette& palette, std::uint32_t rgb, double position) {
  const auto index = std::ranges::upper_bound(palette.positions, position) - palette.positions.begin();
  palette.positions.insert(palette.positions.begin() + index, position);
  palette.keys.insert(palette.keys.begin() + index, rgb);
  return index;
}

void erase_stop(Palette& palette, std::size_t stop) {
  spell_out_positions(palette);
  palette.positions.erase(palette.positions.begin() + static_cast<std::ptrdiff_t>(stop));
  palette.keys.erase(palette.keys.begin() + static_cast<std::ptrdiff_t>(stop));
}

}  // namespace

double stop_position(const Palette& palette, std::size_t stop) {
  return palette.positions.empty() ? static_cast<double>(stop) / static_cast<double>(palette.keys.size())
                                   : palette.positions[stop];
}

std::size_t move_stop(Palette& palette, std::size_t stop, double position) {
  const std::uint32_t rgb = palette.keys[stop];
  erase_stop(palette, stop);
  return insert_stop(palette, rgb, rounded_position(position));
}

std::size_t add_stop(Palette& palette, double position) {
  const std::uint32_t rgb = colour_in(palette_planes(palette), rounded_position(position));
  spell_out_positions(palette);
  return insert_stop(palette, rgb, rounded_position(position));
}

void remove_stop(Palette& palette, std::size_t stop) {
  if (palette.keys.size() > 1) erase_stop(palette, stop);
}

void reverse_stops(Palette& palette) {
  // Even stops are mirrored about the first.
  std::reverse(palette.keys.begin() + (palette.positions.empty() ? 1 : 0), palette.keys.end());
  std::ranges::reverse(palette.positions);
  for (double& position : palette.positions) position = rounded_position(1 - position);
}

void resample_stops(Palette& palette, int stops) {
  const std::vector<float> planes = palette_planes(palette);
  palette.positions.clear();
  palette.keys.resize(stops);
  for (int stop = 0; stop < stops; ++stop) palette.keys[stop] = colour_in(planes, 1.0 * stop / stops);
}

Image gradient_strip(const Palette& palette, int width) {
  const std::vector<float> planes = palette_planes(palette);
  Image strip(width, 1);
  auto level = strip.rgb.begin();
  for (int x = 0; x < width; ++x) {
    const std::uint32_t rgb = colour_in(planes, (x + 0.5) / width);
    for (const int shift : {16, 8, 0}) *level++ = static_cast<std::uint8_t>(rgb >> shift);
  }
  return strip;
}

}  // namespace warpbrot
