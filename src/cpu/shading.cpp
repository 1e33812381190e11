// Plain loops over fractal/shade.h, compiled for each instruction set so that the compiler vectorises them.
#include "cpu/shading.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/shading.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include <algorithm>

namespace warpbrot::cpu::HWY_NAMESPACE {

void add(const Shader& shared_shader, const FieldSpan& field, int count, int first, bool first_layer,
         LightSum& sum) {
  static const std::array<float, chunk_samples> zeros{};
  const Shader shader = shared_shader;
  const std::uint64_t* counts = field.count;
  std::array<const float*, channel_count> arrays{};
  for (int i = 0; i < channel_count; ++i)
    arrays[i] = field.values[i] != nullptr ? field.values[i] : zeros.data();
  if (first_layer) {
    for (auto* channel : {&sum.red, &sum.green, &sum.blue}) std::fill_n(channel->data() + first, count, 0.0F);
  }
  WARPBROT_NO_OVERLAP
  for (int at = 0; at < count; ++at) {
    Sample sample{counts[at], {}};
    for (int i = 0; i < channel_count; ++i) sample.values[i] = arrays[i][at];
    const LinearRgb light = shade(shader, sample);
    sum.red[first + at] += light.red;
    sum.green[first + at] += light.green;
    sum.blue[first + at] += light.blue;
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

void add_light(const Shader& shader, const FieldSpan& field, int width, int height, bool first_layer,
               LightSum& sum) {
  const auto run = HWY_DYNAMIC_DISPATCH(add);
  if (field.pitch == static_cast<std::size_t>(width))
    return run(shader, field, width * height, 0, first_layer, sum);
  for (int row = 0; row < height; ++row)
    run(shader, field.from(0, row), width, row * width, first_layer, sum);
}

void encode_light(const LightSum& sum, int layers, int width, int height, const RgbSpan& target) {
  HWY_DYNAMIC_DISPATCH(encode)(sum, layers, width, height, target);
}

}  // namespace warpbrot::cpu
#endif
