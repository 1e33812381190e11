#include "lab/report/heatmap.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "lab/report/legend_font.h"
#include "model/view.h"

namespace warpbrot::lab {
namespace {

using Rgb = std::array<std::uint8_t, 3>;

constexpr int text_scale = 2;

void fill(Image& image, int left, int top, int width, int height, Rgb colour) {
  for (int y = std::max(top, 0); y < std::min(top + height, image.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + width, image.width); ++x) {
      std::copy(colour.begin(), colour.end(), image.span().from(x, y).pixels);
    }
  }
}

void write(Image& image, int left, int top, std::string_view text) {
  for (const char character : text) {
    for (int y = 0; y < glyph_height; ++y) {
      for (int x = 0; x < glyph_width; ++x) {
        if (glyph_covers(character, x, y))
          fill(image, left + x * text_scale, top + y * text_scale, text_scale, text_scale, {235, 235, 235});
      }
    }
    left += glyph_width * text_scale;
  }
}

void draw_legend(Image& image, int top, std::uint64_t limit, const std::string& title) {
  constexpr int margin = 20;
  const int length = image.width - 2 * margin;
  write(image, margin, top + 12, title);
  for (int x = 0; x < length; ++x)
    fill(image, margin + x, top + 40, 1, 18, heat_colour(static_cast<double>(x) / length));
  int free_from = 0;
  for (int power = 1; heat_of(std::pow(10.0, power), limit) < 1; ++power) {
    const std::string label =
        power < 6 ? fmt::format("{:.0f}", std::pow(10.0, power)) : fmt::format("1e{}", power);
    const int x = margin + static_cast<int>(heat_of(std::pow(10.0, power), limit) * length);
    const int half = static_cast<int>(label.size()) * glyph_width * text_scale / 2;
    if (x - half < free_from || x + half > image.width) continue;
    fill(image, x, top + 58, 2, 6, {235, 235, 235});
    write(image, x - half, top + 68, label);
    free_from = x + half + 12;
  }
}

}  // namespace

BlockShape parse_warp_shape(std::string_view text, std::string_view what) {
  const Size size = parse_size(text, what);
  if (std::int64_t{size.width} * size.height != warp_size) {
    throw InputError(fmt::format("{} must have 32 lanes, as 32x1 and 8x4 do, not {}", what, in_quotes(text)));
  }
  return {size.width, size.height};
}

std::string shape_text(BlockShape shape) {
  return fmt::format("{}x{}", shape.width, shape.height);
}

Rgb heat_colour(double heat) {
  // Lightness rises all the way, so the scale reads without colour vision.
  constexpr std::array<Rgb, 6> stops{
      {{16, 16, 28}, {48, 24, 104}, {136, 34, 116}, {218, 72, 70}, {250, 156, 36}, {255, 250, 190}}};
  const double at = std::clamp(heat, 0.0, 0.9999) * (stops.size() - 1);
  const auto stop = static_cast<std::size_t>(at);
  Rgb colour{};
  for (std::size_t i = 0; i < 3; ++i)
    colour[i] = static_cast<std::uint8_t>(std::lerp(stops[stop][i], stops[stop + 1][i], at - std::floor(at)));
  return colour;
}

double heat_of(double idle_slots, std::uint64_t limit) {
  constexpr double negligible = 8;
  return std::log1p(idle_slots / negligible) /
         std::log1p(warp_size * static_cast<double>(limit) / negligible);
}

void overlay_heat(Image& picture, const Field& field, std::uint64_t limit, BlockShape warp, bool to_limit) {
  simt::for_each_warp(field.width, field.height, warp, [&](const simt::Warp& lanes) {
    const simt::WarpSlots slots = simt::slots_of(lanes, field.count);
    // Lanes beyond the image's edge are padding, not divergence.
    const double offered = to_limit ? lanes.lanes * static_cast<double>(limit) : slots.all - slots.padding;
    const double heat = heat_of(offered - slots.useful, limit);
    const Rgb colour = heat_colour(heat);
    const int cover = static_cast<int>(std::min(0.82, 0.25 + 1.6 * heat) * 256);
    for (int lane = 0; lane < lanes.lanes; ++lane) {
      std::uint8_t* const pixel = &picture.rgb[3 * lanes.pixels[lane]];
      const int grey = dimmed(pixel);
      for (std::size_t i = 0; i < 3; ++i)
        pixel[i] = static_cast<std::uint8_t>((grey * (256 - cover) + colour[i] * cover) >> 8);
    }
  });
}

Image heatmap(Image picture, const Field& field, std::uint64_t limit, BlockShape warp) {
  constexpr int least_width = 720;
  constexpr int legend_height = 96;
  overlay_heat(picture, field, limit, warp);
  Image page(std::max(picture.width, least_width), picture.height + legend_height);
  fill(page, 0, 0, page.width, page.height, {24, 24, 28});
  for (int y = 0; y < picture.height; ++y) {
    std::copy_n(picture.at(0, y), 3 * picture.width,
                page.span().from((page.width - picture.width) / 2, y).pixels);
  }
  simt::WarpSlots total;
  simt::for_each_warp(field.width, field.height, warp,
                      [&](const simt::Warp& lanes) { total += simt::slots_of(lanes, field.count); });
  draw_legend(page, picture.height, limit,
              fmt::format("Idle lane slots per {} warp. Warp efficiency {:.1f}%", shape_text(warp),
                          total.efficiency_pct()));
  return page;
}

}  // namespace warpbrot::lab
