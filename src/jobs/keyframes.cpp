#include "jobs/keyframes.h"

#include <algorithm>
#include <array>

#include "render/pipeline.h"
#include "render/precision_choice.h"

namespace warpbrot {
namespace {

constexpr BigFloat::Bits zoom_bits = 128;
// A sample's small error of position doubles with each keyframe that inherits it, so chains are cut.
constexpr int longest_chain = 8;

int even_above(double value) {
  return 2 * static_cast<int>(std::ceil(value / 2));
}

// For the sample at `offset` from the centre of each pixel.
KeyframeTap tap_for(const FieldSpan& field, Size half, const PixelMap& map, PixelOffset offset = {}) {
  const auto fixed = [](PixelOffset value) {
    return Complex<std::int64_t>{std::llround(value.x * 0x1p32), std::llround(value.y * 0x1p32)};
  };
  const double area = map.column.x * map.column.x + map.column.y * map.column.y;
  return {field,
          half.width,
          half.height,
          fixed(map({0.5 + offset.x, 0.5 + offset.y})),
          fixed(map.column),
          fixed(map.row),
          static_cast<float>(map.column.x / area),
          static_cast<float>(map.column.y / area)};
}

}  // namespace

Keyframes::Keyframes(const ZoomPath& path)
    : path_(path),
      colours_(path.last.style),
      widest_zoom_(path.first_zoom, zoom_bits),
      density_(std::max(2, static_cast<int>(std::ceil(std::sqrt(path.last.samples))))),
      channels_(path.last.style.shading.channels()) {
  const View& view = path.last.view;
  BigFloat deepest_zoom(view.zoom, zoom_bits);
  if (deepest_zoom.log2() < widest_zoom_.log2()) std::swap(deepest_zoom, widest_zoom_);
  last_ = static_cast<int>((deepest_zoom / widest_zoom_).log2()) + 1;
  // A frame that turns sweeps out its diagonal.
  const double diagonal = std::hypot(view.width, view.height);
  const auto half_side = [&](int side) {
    return even_above(density_ * (path.turn != 0 ? diagonal : side) / 2 + 2);
  };
  half_ = {half_side(view.width), half_side(view.height)};
}

bool Keyframes::cheaper_than_frames() const {
  const View& view = path_.last.view;
  return 3.1 * half_.width * half_.height * (count() + 1) <
             1.0 * view.width * view.height * path_.last.samples * path_.frames &&
         2 * std::max(half_.width, half_.height) < limits::side;
}

double Keyframes::bytes() const {
  return 2.4 * 4 * channels_.bytes_per_sample() * half_.width * half_.height;
}

Recipe Keyframes::deepest() const {
  return {view_of(last_), path_.last.style, 1, path_.last.precision};
}

View Keyframes::view_of(int level) const {
  View view = path_.last.view;
  const int height = 2 * half_.height + 1;
  view.zoom = (widest_zoom_ * power_of_two(level) * (1.0 * density_ * view.height) / height).to_digits(30);
  view.width = 2 * half_.width + 1;
  view.height = height;
  return view;
}

void Keyframes::compute(Lattice& lattice, int level, Size half, const Lattice* before,
                        const Tools& tools) const {
  lattice.level = -1;  // until it is whole
  if (!lattice.field) lattice.field = tools.plan.engine->allocate(half.width, 4 * half.height, channels_);
  lattice.half = half;
  const View view = view_of(level);
  const Precision precision = choose_precision(view, path_.last.precision, tools.plan.slow_f64).precision;
  const Grid grid = tools.plan.grid_maker.shallower(view, precision).grid(view);
  const Method method = tools.options.method(tools.plan.engine->backend(), precision);
  const bool inherits = level % longest_chain != 0;
  for (int plane = inherits ? 1 : 0; plane < 4; ++plane) {
    const Patch patch{half_.width - half.width + plane % 2, half_.height - half.height + plane / 2,
                      half.width, half.height, 2};
    tools.plan.engine->run({method,
                            patch,
                            {{grid, lattice.field->from(0, plane * half.height)}},
                            std::nullopt,
                            path_.last.style.shading.texture()},
                           tools.progress);
  }
  if (inherits) {
    Lattice only_its_middle;
    if (before == nullptr || before->level != level - 1) {
      compute(only_its_middle, level - 1, {even_above(half.width / 2.0), even_above(half.height / 2.0)},
              nullptr, tools);
      before = &only_its_middle;
    }
    const PixelOffset corner{before->half.width - half.width / 2.0, before->half.height - half.height / 2.0};
    KeyframeTap tap = tap_for(*before->field, before->half, {corner, {1, 0}, {0, 1}});
    tap.along = 2;  // this keyframe's samples are twice as close
    tools.plan.engine->run(
        {method, {0, 0, half.width, half.height}, {{Resampling{tap, tap}, *lattice.field}}, std::nullopt},
        tools.progress);
  }
  lattice.level = level;
}

void Keyframes::hold(int level, const Tools& tools) {
  if (middle_.level == level || rim_.level == level + 1) std::swap(rim_, middle_);
  if (rim_.level != level) compute(rim_, level, half_, &middle_, tools);
  if (middle_.level != level + 1) compute(middle_, level + 1, half_, &rim_, tools);
}

void Keyframes::draw(int index, const Plan& plan, const EngineOptions& options, Image& image,
                     Progress& progress) {
  const View view = path_.frame(index).view;
  const int level =
      std::clamp(static_cast<int>((BigFloat(view.zoom, zoom_bits) / widest_zoom_).log2()), 0, last_ - 1);
  hold(level, {plan, options, progress});

  const PixelMap to_rim = map_pixels(view, view_of(level));
  const PixelMap to_middle = map_pixels(view, view_of(level + 1));
  Job job{plan.method, whole(view), {}, Colouring{colours_.shader(view), image.span()}};
  for (const PixelOffset& offset : sample_offsets(path_.last.samples))
    job.layers.push_back({Resampling{tap_for(*middle_.field, half_, to_middle, offset),
                                     tap_for(*rim_.field, half_, to_rim, offset)}});
  plan.engine->run(job, progress);
}

}  // namespace warpbrot
