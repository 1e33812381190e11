// Plain loops over the stages of fractal/shade.h, compiled for each instruction set so that the compiler
// vectorises them.
#include "cpu/shading.h"

#include <algorithm>

#include "fractal/shade.h"
#include "fractal/srgb.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/shading.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

// A run of samples, in which a channel that the field lacks is 0.
class Run {
 public:
  Run(const FieldSpan& field, int count) : size(count), counts_(field.count) {
    static const std::array<float, chunk_samples> zeros{};
    for (int i = 0; i < channel_count; ++i)
      arrays_[i] = field.values[i] != nullptr ? field.values[i] : zeros.data();
  }

  WARPBROT_SHARED Sample operator[](int at) const {
    Sample sample{counts_[at], {}};
    WARPBROT_UNROLLED
    for (int i = 0; i < channel_count; ++i) sample.values[i] = arrays_[i][at];
    return sample;
  }

  int size;

 private:
  const std::uint64_t* counts_;
  std::array<const float*, channel_count> arrays_{};
};

using Numbers = std::array<double, chunk_samples>;

// The two below find the loop that is compiled for the style's choice, counting down from the last.
template <ColouringMethod Method = ColouringMethod::trap>
void find_values(const Shader& shader, const Run run, Numbers& values) {
  if constexpr (Method != ColouringMethod::smooth) {
    if (shader.shading.method != Method)
      return find_values<static_cast<ColouringMethod>(static_cast<int>(Method) - 1)>(shader, run, values);
  }
  const int height = shader.height;
  WARPBROT_NO_OVERLAP
  for (int at = 0; at < run.size; ++at) values[at] = coloured_value(Method, run[at], height);
}

template <Transfer Curve = Transfer::log>
void apply_transfer(Transfer transfer, int count, Numbers& values) {
  if constexpr (Curve != Transfer::usual) {
    if (transfer != Curve)
      return apply_transfer<static_cast<Transfer>(static_cast<int>(Curve) - 1)>(transfer, count, values);
  }
  for (int at = 0; at < count; ++at) values[at] = transferred(Curve, values[at]);
}

void apply_curve(const BentLine& curve, int count, const Numbers& x, Numbers& cycles) {
  WARPBROT_NO_OVERLAP
  for (int at = 0; at < count; ++at) cycles[at] = along_first_piece(curve, x[at]);
  for (int i = 0; i < curve.hinge_count; ++i) {
    const BentLine::Hinge hinge = curve.hinges[i];
    WARPBROT_NO_OVERLAP
    for (int at = 0; at < count; ++at) cycles[at] = bent(hinge, x[at], cycles[at]);
  }
}

WARPBROT_SHARED LinearRgb colour_in(const LightSum& colours, int at) {
  return {colours.red[at], colours.green[at], colours.blue[at]};
}

WARPBROT_SHARED void put_colour(LightSum& colours, int at, LinearRgb colour) {
  colours.red[at] = colour.red;
  colours.green[at] = colour.green;
  colours.blue[at] = colour.blue;
}

template <bool Blends>
void look_up(const Shader& shader, const Run run, const Numbers& cycles, LightSum& colours) {
  WARPBROT_NO_OVERLAP
  for (int at = 0; at < run.size; ++at)
    put_colour(colours, at,
               palette_light<Blends>(shader.palette, palette_position(shader, run[at], cycles[at])));
}

HWY_FLATTEN void add(const Shader& shared_shader, const FieldSpan& field, int count, int first,
                     bool first_layer, int depth, LightSum& sum) {
  if (first_layer) {
    for (auto* channel : {&sum.red, &sum.green, &sum.blue}) std::fill_n(channel->data() + first, count, 0.0F);
  }
  const Shader shader = shared_shader;  // a copy, which no store can alias
  const Run run(field, count);
  Numbers values;
  Numbers cycles;
  find_values(shader, run, values);
  apply_transfer(shader.transfer, count, values);
  apply_curve(shader.curve, count, values, cycles);
  LightSum colours;
  blends_entries(shader, depth) ? look_up<true>(shader, run, cycles, colours)
                                : look_up<false>(shader, run, cycles, colours);
  if (shader.shading.slopes > 0) {
    WARPBROT_NO_OVERLAP
    for (int at = 0; at < count; ++at)
      put_colour(colours, at, sloped(shader, run[at], colour_in(colours, at)));
  }
  WARPBROT_NO_OVERLAP
  for (int at = 0; at < count; ++at) {
    const LinearRgb light = lit(shader, run[at], colour_in(colours, at));
    sum.red[first + at] += light.red;
    sum.green[first + at] += light.green;
    sum.blue[first + at] += light.blue;
  }
}

void encode(const LightSum& sum, int layers, const Patch& shared_patch, bool dither, const RgbSpan& target) {
  const Patch patch = shared_patch;
  const float share = 1.0F / static_cast<float>(layers);
  const auto width = static_cast<std::size_t>(patch.width);
  for (int row = 0; row < patch.height; ++row) {
    const std::size_t first = row * width;
    std::uint8_t* HWY_RESTRICT pixels = target.from(0, row).pixels;
    if (target.depth == 8) {
      WARPBROT_NO_OVERLAP
      for (std::size_t column = 0; column < width; ++column) {
        const float rounding = rounding_at(patch.x + static_cast<int>(column) * patch.stride,
                                           patch.y + row * patch.stride, dither);
        pixels[3 * column] = encode_srgb(sum.red[first + column] * share, rounding);
        pixels[3 * column + 1] = encode_srgb(sum.green[first + column] * share, rounding);
        pixels[3 * column + 2] = encode_srgb(sum.blue[first + column] * share, rounding);
      }
      continue;
    }
    std::array<std::uint16_t, std::size_t{3} * chunk_samples> levels;
    for (std::size_t column = 0; column < width; ++column) {
      levels[3 * column] = encode_srgb16(sum.red[first + column] * share);
      levels[3 * column + 1] = encode_srgb16(sum.green[first + column] * share);
      levels[3 * column + 2] = encode_srgb16(sum.blue[first + column] * share);
    }
    memcpy(pixels, levels.data(), width * target.pixel_bytes());
  }
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(add);
HWY_EXPORT(encode);

void add_light(const Shader& shader, const FieldSpan& field, int width, int height, bool first_layer,
               int depth, LightSum& sum) {
  const auto run = HWY_DYNAMIC_DISPATCH(add);
  if (field.pitch == static_cast<std::size_t>(width))
    return run(shader, field, width * height, 0, first_layer, depth, sum);
  for (int row = 0; row < height; ++row)
    run(shader, field.from(0, row), width, row * width, first_layer, depth, sum);
}

void encode_light(const LightSum& sum, int layers, const Patch& patch, bool dither, const RgbSpan& target) {
  HWY_DYNAMIC_DISPATCH(encode)(sum, layers, patch, dither, target);
}

}  // namespace warpbrot::cpu
#endif
