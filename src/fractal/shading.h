// The numbers of a style, and the same made ready for a picture. The table in model/colour_settings.cpp says
// what each means. Their initial values draw what the first release drew.
#pragma once

#include <numbers>

#include "fractal/channels.h"
#include "fractal/texture.h"

namespace warpbrot {

struct LinearRgb {
  float red;
  float green;
  float blue;
};

// Entries in one cycle of a palette; with a dozen keys, neighbours differ by less than one 8-bit level.
constexpr int palette_entries = 4096;

enum class ColouringMethod { smooth, histogram, distance, stripes, trap };
enum class Transfer { usual, linear, sqrt, cbrt, fourth_root, log };
enum class Interior { plain, period, multiplier };
enum class Highlights { clipped, soft };

struct Shading {
  double density = 1;
  double offset = 0;
  double edges = 1;
  double light = 0.6;
  double light_angle = 135;
  double edge_opacity = 1;
  ColouringMethod method = ColouringMethod::smooth;
  Transfer transfer = Transfer::usual;
  int stripes = 5;
  Trap trap = Trap::cross;
  Interior interior = Interior::plain;
  Highlights highlights = Highlights::clipped;
  std::uint32_t interior_colour = 0;  // sRGB, as 0xRRGGBB
  std::uint32_t edge_colour = 0;
  bool dither = false;
  double slopes = 0;

  [[nodiscard]] Texture texture() const {
    if (method == ColouringMethod::stripes) return {.kind = TextureKind::stripes, .stripes = stripes};
    return method == ColouringMethod::trap ? Texture{.kind = TextureKind::trap, .trap = trap} : Texture();
  }

  [[nodiscard]] bool has_texture() const { return texture().kind != TextureKind::none; }

  // A texture is never bent, as it may be negative.
  [[nodiscard]] Transfer transfer_in_use() const {
    if (has_texture()) return Transfer::linear;
    return transfer == Transfer::usual && method == ColouringMethod::distance ? Transfer::log : transfer;
  }

  // Those that shade() needs.
  [[nodiscard]] Channels channels() const {
    Channels needed = Channel::fraction;
    if (edges > 0 || light > 0 || method == ColouringMethod::distance)
      needed = needed | Channel::distance_x | Channel::distance_y;
    if (has_texture()) needed = needed | Channel::texture;
    return interior == Interior::plain ? needed : needed | cycle_channels;
  }

  bool operator==(const Shading&) const = default;
};

constexpr int most_knots = 33;

// A line that bends at each hinge: at_origin + slope (x - origin) + the sum of bend max(x - at, 0).
struct BentLine {
  struct Hinge {
    double at;
    double bend;
  };
  double origin = 0;
  double at_origin = 0;
  double slope = 1;
  int hinge_count = 0;
  std::array<Hinge, most_knots - 2> hinges{};
};

// Distances are coloured in thousandths of the picture's height, so that its size changes nothing.
constexpr double nominal_height = 1000;

struct Shader {
  Shading shading;
  // Three planes (red, green, blue) of `palette_entries` values, in the memory of whoever shades.
  const float* palette;
  std::uint64_t limit;
  int height;  // of the whole picture
  LinearRgb interior_light;
  LinearRgb edge_light;
  BentLine curve;
  double calm_cycles = 0;  // for adaptive samples; see Colours

  Transfer transfer = shading.transfer_in_use();
  bool is_textured = shading.has_texture();
  float edge_width = static_cast<float>(shading.edges * 0.2);  // in pixels
  float edge_opacity = static_cast<float>(shading.edge_opacity);
  float softness = shading.highlights == Highlights::soft ? 1.0F : 0.0F;
  // The light falls on a ridge, or else on the slopes.
  float light_strength = static_cast<float>(shading.slopes > 0 ? 0 : shading.light);
  float slope_strength = static_cast<float>(shading.light);
  float slope_scale = static_cast<float>(shading.slopes * height / nominal_height);
  // The unit vector towards the lamp, y up.
  float light_x = static_cast<float>(std::cos(shading.light_angle * std::numbers::pi / 180));
  float light_y = static_cast<float>(std::sin(shading.light_angle * std::numbers::pi / 180));
};

}  // namespace warpbrot
