// Plain loops over fractal/shade.h, compiled for each instruction set so that the compiler vectorises them.
#include "cpu/shading.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/shading.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

void add(const Shader& shared_shader, const FieldSpan& field, int count, bool first_layer, LightSum& sum) {
  static const std::array<float, chunk_samples> no_distance{};
  const Shader shader = shared_shader;
  const std::uint64_t* counts = field.count;
  const float* fractions = field.fraction;
  const float* right = field.distance_x != nullptr ? field.distance_x : no_distance.data();
  const float* up = field.distance_y != nullptr ? field.distance_y : no_distance.data();
  if (first_layer) {
    for (auto* channel : {&sum.red, &sum.green, &sum.blue}) std::fill_n(channel->data(), count, 0.0F);
  }
  WARPBROT_NO_OVERLAP
  for (int at = 0; at < count; ++at) {
    const LinearRgb light = shade(shader, counts[at], fractions[at], right[at], up[at]);
    sum.red[at] += light.red;
    sum.green[at] += light.green;
    sum.blue[at] += light.blue;
  }
}

void encode(const LightSum& sum, int layers, int width, int height, const RgbSpan& target) {
  const float share = 1.0F / static_cast<float>(layers);
  for (int row = 0; row < height; ++row) {
    const std::size_t first = static_cast<std::size_t>(row) * width;
    std::uint8_t* HWY_RESTRICT pixels = target.from(0, row).pixels;
    WARPBROT_NO_OVERLAP
    for (std::size_t column = 0; column < static_cast<std::size_t>(width); ++column) {
      pixels[3 * column] = encode_srgb(sum.red[first + column] * share);
      pixels[3 * column + 1] = encode_srgb(sum.green[first + column] * share);
      pixels[3 * column + 2] = encode_srgb(sum.blue[first + column] * share);
    }
  }
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(add);
HWY_EXPORT(encode);

void add_light(const Shader& shader, const FieldSpan& field, int count, bool first_layer, LightSum& sum) {
  HWY_DYNAMIC_DISPATCH(add)(shader, field, count, first_layer, sum);
}

void encode_light(const LightSum& sum, int layers, int width, int height, const RgbSpan& target) {
  HWY_DYNAMIC_DISPATCH(encode)(sum, layers, width, height, target);
}

}  // namespace warpbrot::cpu
#endif
