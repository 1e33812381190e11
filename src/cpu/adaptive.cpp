#include "cpu/adaptive.h"

#include <algorithm>
#include <numeric>

#include "base/stopwatch.h"
#include "model/sampling_rounds.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/adaptive.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

// It is compiled for each instruction set only so that fma() is an instruction and not a call.
void gather(const Shader& shader, const SamplingRound& round, std::span<const unsigned> pixels,
            const FieldSpan& field, const LightSum& light, PixelSum* sums, LightSum& means,
            std::vector<unsigned>& going_on) {
  std::size_t at = 0;
  for (const unsigned place : pixels) {
    PixelSum sum = sums[place];
    for (int i = 0; i < round.samples; ++i, ++at)
      sum.add({light.red[at], light.green[at], light.blue[at]}, field.read(at), shader.limit);
    if (sum.wants_more(shader, round, field.read(at - 1))) {
      sums[place] = sum;
      going_on.push_back(place);
      continue;
    }
    const LinearRgb mean = sum.mean(round.samples_then);
    means.red[place] = mean.red;
    means.green[place] = mean.green;
    means.blue[place] = mean.blue;
  }
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {
namespace {

HWY_EXPORT(gather);

constexpr int spots_pitch = 16;  // so that a deep packet takes them in order

}  // namespace

Patch AdaptiveChunk::place_samples(const Patch& from_origin, const SamplingRound& round,
                                   std::span<const unsigned> pixels) {
  int size = 0;
  for (const unsigned place : pixels) {
    for (int i = 0; i < round.samples; ++i) spots_[size++] = spot_in(from_origin, place, round.offsets[i]);
  }
  const int rows = divide_up(size, spots_pitch);
  std::fill_n(spots_.begin() + size, rows * spots_pitch - size, spots_[size - 1]);
  return {0, 0, spots_pitch, rows};
}

StageTimes AdaptiveChunk::draw(const Job& job, const Tile& tile, const Tools& tools, Progress& progress) {
  const auto& [shader, target] = *job.colouring;
  const Patch patch = job.patch.part(tile.column, tile.row, tile.width, tile.height);
  Grid grid = std::get<Grid>(job.layers.front().source);
  grid.spots = spots_.data();
  grid.spots_pitch = spots_pitch;
  const Patch from_origin{patch.x - grid.origin_x, patch.y - grid.origin_y, patch.width, patch.height,
                          patch.stride};
  FieldSpan field = tools.field;
  field.pitch = spots_pitch;
  Progress uncounted(&progress);
  std::fill_n(sums_.begin(), patch.size(), PixelSum{});
  remaining_.resize(patch.size());
  std::iota(remaining_.begin(), remaining_.end(), 0);

  StageTimes times;
  Stopwatch clock;
  for (const SamplingRound& round : sampling_rounds(job.adaptive_samples, shader.is_textured)) {
    going_on_.clear();
    for (std::span<const unsigned> left = remaining_; !left.empty();) {
      progress.throw_if_cancelled();
      // In even batches, as a small last one would leave most lanes idle.
      const auto batches = divide_up<std::size_t>(left.size(), chunk_samples / round.samples);
      const auto pixels = left.first(divide_up(left.size(), batches));
      left = left.subspan(pixels.size());
      const Patch samples = place_samples(from_origin, round, pixels);
      fill_chunk({job.method, grid, samples, field, uncounted}, tools.scratch, job.texture, tools.milestones);
      times.iterate_ms += clock.lap_ms();

      LightSum& light = tools.light;
      add_light(shader, field, samples.width, samples.height, true, target.depth, light);
      HWY_DYNAMIC_DISPATCH(gather)(shader, round, pixels, field, light, sums_.data(), means_, going_on_);
      times.colour_ms += clock.lap_ms();
    }
    remaining_.swap(going_on_);
  }
  encode_light(means_, 1, patch, shader.shading.dither, target.from(tile.column, tile.row));
  progress.advance(patch.size());
  return times;
}

}  // namespace warpbrot::cpu
#endif
