// Idle lane slots of the textbook loop, warp by warp, as colour.
#pragma once

#include <array>
#include <string>

#include "model/image.h"
#include "simt/warp_model.h"

namespace warpbrot::lab {

// Throws InputError unless the text is WxH with 32 lanes.
BlockShape parse_warp_shape(std::string_view text, std::string_view what);
std::string shape_text(BlockShape shape);

// The colour for a place on the scale, from 0 to 1.
std::array<std::uint8_t, 3> heat_colour(double heat);

// Where a warp's idle slots lie on the scale. It is logarithmic and ends at the most that a warp can idle.
double heat_of(double idle_slots, std::uint64_t limit);

// The grey that a pixel shows under the heat.
inline std::uint8_t dimmed(const std::uint8_t* rgb) {
  return static_cast<std::uint8_t>((2 * rgb[0] + 5 * rgb[1] + rgb[2]) / 12);
}

// Dims `picture` to grey and lays the heat over it. `field` has the same size. With `to_limit`, every
// warp runs to the limit, as under `branchless`.
void overlay_heat(Image& picture, const Field& field, std::uint64_t limit, BlockShape warp,
                  bool to_limit = false);

// The same, with a legend underneath.
Image heatmap(Image picture, const Field& field, std::uint64_t limit, BlockShape warp);

// One warp of this field under `divergent`, `branchless` and `refill`, lane by lane against time, as SVG.
std::string lane_picture(const Field& field, std::uint64_t limit);

}  // namespace warpbrot::lab
