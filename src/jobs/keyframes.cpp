#include "jobs/keyframes.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "colour/colours.h"
#include "render/pipeline.h"

namespace warpbrot {
namespace {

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

std::string Keyframes::part_name(std::size_t place, int level) {
  return fmt::format("key-{}-{:06}", place, level);
}

void Keyframes::make_room(Lattice& lattice, Size half) const {
  lattice.level = -1;  // until it is whole
  if (lattice.field && lattice.half.width == half.width && lattice.half.height == half.height) return;
  lattice.field.reset();
  lattice.field = engine_.engine().allocate(half.width, 4 * half.height, kind_.channels);
  lattice.half = half;
}

void Keyframes::compute(Lattice& lattice, int level, const Lattice* before, Progress& progress) const {
  const Size half = lattice.half;
  const Size full = ladder_.half(level);
  const View view = ladder_.view_of(level);
  const GridMaker grids = engine_.grids_at(place_, view, progress);
  const Grid grid = grids.grid(view);
  const Method method = engine_.method_for(grids);
  const bool inherits = ladder_.inherits(level);
  for (int plane = inherits ? 1 : 0; plane < 4; ++plane) {
    const Patch patch{full.width - half.width + plane % 2, full.height - half.height + plane / 2, half.width,
                      half.height, 2};
    engine_.engine().run(
        {method, patch, {{grid, lattice.field->from(0, plane * half.height)}}, std::nullopt, kind_.texture},
        progress);
  }
  if (!inherits) return;
  Lattice only_its_middle;
  if (before == nullptr || before->level != level - 1) {
    make_room(only_its_middle, {even_above(half.width / 2.0), even_above(half.height / 2.0)});
    compute(only_its_middle, level - 1, nullptr, progress);
    before = &only_its_middle;
  }
  const PixelOffset corner{before->half.width - half.width / 2.0, before->half.height - half.height / 2.0};
  KeyframeTap tap = tap_for(*before->field, before->half, {corner, {1, 0}, {0, 1}});
  tap.along = 2;  // this keyframe's samples are twice as close
  engine_.engine().run(
      {method, {0, 0, half.width, half.height}, {{Resampling{tap, tap}, *lattice.field}}, std::nullopt},
      progress);
}

void Keyframes::fill(Lattice& lattice, int level, const Lattice& before, Progress& progress) const {
  if (lattice.level == level) return;
  make_room(lattice, ladder_.half(level));
  if (store_ == nullptr) {
    compute(lattice, level, &before, progress);
  } else {
    Field on_host(lattice.half.width, 4 * lattice.half.height, kind_.channels);
    const auto copy = [&](const FieldSpan& from, const FieldSpan& to) {
      engine_.engine().run(
          {engine_.any_method(), {0, 0, on_host.width, on_host.height}, {{from, to}}, std::nullopt},
          progress);
    };
    const std::string name = kind_.file_name(part_name(place_, level));
    if (store_->load(name, on_host)) {
      copy(on_host.span(), *lattice.field);
    } else {
      compute(lattice, level, &before, progress);
      copy(*lattice.field, on_host.span());
      store_->save(name, on_host);
    }
  }
  lattice.level = level;
}

void Keyframes::draw(const Recipe& frame, Image& image, Progress& progress) {
  const View& view = frame.view;
  const int level = ladder_.level_for(view);
  if (middle_.level == level || rim_.level == level + 1) std::swap(rim_, middle_);
  fill(rim_, level, middle_, progress);
  fill(middle_, level + 1, rim_, progress);

  const PixelMap to_rim = map_pixels(view, ladder_.view_of(level));
  const PixelMap to_middle = map_pixels(view, ladder_.view_of(level + 1));
  const Colours colours(frame.style);
  Job job{engine_.any_method(), whole(view), {}, Colouring{colours.shader(view), image.span()}};
  for (const PixelOffset& offset : sample_offsets(frame.samples))
    job.layers.push_back({Resampling{tap_for(*middle_.field, middle_.half, to_middle, offset),
                                     tap_for(*rim_.field, rim_.half, to_rim, offset)}});
  engine_.engine().run(job, progress);
}

}  // namespace warpbrot
