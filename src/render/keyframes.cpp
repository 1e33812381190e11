#include "render/keyframes.h"

#include <algorithm>
#include <array>

#include "core/tiling.h"
#include "cpu/shading.h"
#include "render/precision_choice.h"

namespace warpbrot {
namespace {

constexpr BigFloat::Bits zoom_bits = 128;
// A sample's small error of position doubles with each keyframe that inherits it, so chains are cut.
constexpr int longest_chain = 8;

int even_above(double value) {
  return 2 * static_cast<int>(std::ceil(value / 2));
}

// Columns and rows count from the lattice's corner.
std::size_t index_in(Size half, int column, int row) {
  return static_cast<std::size_t>((2 * (row & 1) + (column & 1)) * half.height + (row >> 1)) * half.width +
         (column >> 1);
}

// In units of 2^-32 samples.
std::int64_t fixed(double value) {
  return static_cast<std::int64_t>(value * 0x1p32);
}

// Takes the nearest samples of a keyframe for a frame.
class Reader {
 public:
  Reader(const View& frame, const View& keyframe, Size half, const FieldSpan& field)
      : map_(map_pixels(frame, keyframe)), half_(half), field_(field) {}

  // Of `count` pixels in a row from `start`, those from `first` to before `second` lie within the keyframe.
  [[nodiscard]] std::pair<int, int> covers(PixelOffset start, int count) const {
    const PixelOffset at = map_(start);
    double from = 0;
    double to = count;
    for (const auto& [place, step, side] :
         {std::array{at.x, map_.column.x, 2.0 * half_.width}, {at.y, map_.column.y, 2.0 * half_.height}}) {
      const double slope = std::abs(step) < 1e-9 ? 1e-9 : step;
      const double enters = (0.5 - place) / slope;
      const double leaves = (side - 0.5 - place) / slope;
      from = std::max(from, std::min(enters, leaves));
      to = std::min(to, std::max(enters, leaves));
    }
    return from < to ? std::pair(static_cast<int>(std::ceil(from)), static_cast<int>(std::ceil(to)))
                     : std::pair(0, 0);
  }

  void read(PixelOffset start, int first, int end, FieldSpan to) const {
    // These turn a distance in the keyframe's samples into one in the frame's pixels.
    const auto along = static_cast<float>(map_.column.x / (map_.scale() * map_.scale()));
    const auto across = static_cast<float>(map_.column.y / (map_.scale() * map_.scale()));
    const PixelOffset at = map_({start.x + first, start.y});
    const std::int64_t step_u = fixed(map_.column.x);
    const std::int64_t step_v = fixed(map_.column.y);
    const FieldSpan from = field_;
    const Size half = half_;
    std::int64_t u = fixed(at.x);
    std::int64_t v = fixed(at.y);
    for (int x = first; x < end; ++x, u += step_u, v += step_v) {
      const std::size_t index = index_in(half, static_cast<int>(u >> 32), static_cast<int>(v >> 32));
      const float right = from.distance_x[index];
      const float up = from.distance_y[index];
      to.count[x] = from.count[index];
      to.fraction[x] = from.fraction[index];
      to.distance_x[x] = along * right - across * up;
      to.distance_y[x] = along * up + across * right;
    }
  }

 private:
  PixelMap map_;
  Size half_;
  FieldSpan field_;
};

}  // namespace

Keyframes::Keyframes(const ZoomPath& path)
    : path_(path),
      colours_(path.last.style),
      widest_zoom_(path.first_zoom, zoom_bits),
      density_(std::max(2, static_cast<int>(std::ceil(std::sqrt(path.last.samples))))) {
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
  constexpr double bytes_per_sample = 20;
  return 2.4 * 4 * bytes_per_sample * half_.width * half_.height;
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
  if (lattice.field.width != half.width || lattice.field.height != 4 * half.height)
    lattice.field = Field(half.width, 4 * half.height, Detail::distance);
  lattice.half = half;
  const View view = view_of(level);
  const Precision precision = choose_precision(view, path_.last.precision, tools.plan.slow_f64).precision;
  const Grid grid = Footing(view, precision, tools.progress, tools.plan.footing.reference()).grid(view);
  const Method method = tools.options.method(tools.plan.engine->backend(), precision);
  const bool inherits = level % longest_chain != 0;
  for (int plane = inherits ? 1 : 0; plane < 4; ++plane) {
    const Patch patch{half_.width - half.width + plane % 2, half_.height - half.height + plane / 2,
                      half.width, half.height, 2};
    tools.plan.engine->run(
        {method, patch, {{grid, lattice.field.span().from(0, plane * half.height)}}, std::nullopt},
        tools.progress);
  }
  if (inherits) {
    Lattice only_its_middle;
    if (before == nullptr || before->level != level - 1) {
      compute(only_its_middle, level - 1, {even_above(half.width / 2.0), even_above(half.height / 2.0)},
              nullptr, tools);
      before = &only_its_middle;
    }
    const Field& from = before->field;
    Field& to = lattice.field;
    tools.pool.for_each(half.height, [&](std::size_t row, int /*worker*/) {
      for (int column = 0; column < half.width; ++column) {
        const std::size_t source = index_in(before->half, before->half.width - half.width / 2 + column,
                                            before->half.height - half.height / 2 + static_cast<int>(row));
        const std::size_t target = row * half.width + column;
        to.count[target] = from.count[source];
        to.fraction[target] = from.fraction[source];
        to.distance_x[target] = 2 * from.distance_x[source];
        to.distance_y[target] = 2 * from.distance_y[source];
      }
    });
  }
  lattice.level = level;
}

void Keyframes::hold(int level, const Tools& tools) {
  if (middle_.level == level || rim_.level == level + 1) std::swap(rim_, middle_);
  if (rim_.level != level) compute(rim_, level, half_, &middle_, tools);
  if (middle_.level != level + 1) compute(middle_, level + 1, half_, &rim_, tools);
}

void Keyframes::draw(int index, const Plan& plan, const EngineOptions& options, cpu::ThreadPool& pool,
                     Image& image, Progress& progress) {
  const View view = path_.frame(index).view;
  const int level =
      std::clamp(static_cast<int>((BigFloat(view.zoom, zoom_bits) / widest_zoom_).log2()), 0, last_ - 1);
  hold(level, {plan, options, pool, progress});

  const Reader rim(view, view_of(level), half_, rim_.field.span());
  const Reader middle(view, view_of(level + 1), half_, middle_.field.span());
  const std::vector<PixelOffset> offsets = sample_offsets(path_.last.samples);
  const Shader shader = colours_.shader(view.iterations);
  constexpr int run = 512;
  const Tiling tiling(view.width, view.height, run, 8);
  pool.for_each(tiling.size(), [&](std::size_t number, int /*worker*/) {
    progress.throw_if_cancelled();
    const Tile tile = tiling[number];
    Field taken(run, 1, Detail::distance);
    const FieldSpan to = taken.span();
    cpu::LightSum light;
    for (int y = tile.row; y < tile.row + tile.height; ++y) {
      for (const PixelOffset& offset : offsets) {
        const PixelOffset start{tile.column + 0.5 + offset.x, y + 0.5 + offset.y};
        const auto [first, end] = middle.covers(start, tile.width);
        rim.read(start, 0, first, to);
        middle.read(start, first, end, to);
        rim.read(start, end, tile.width, to);
        cpu::add_light(shader, to, tile.width, &offset == offsets.data(), light);
      }
      cpu::encode_light(light, static_cast<int>(offsets.size()), tile.width, 1,
                        image.span().from(tile.column, y));
    }
  });
}

}  // namespace warpbrot
