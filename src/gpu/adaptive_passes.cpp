#include "gpu/adaptive_passes.h"

#include "model/sampling_rounds.h"

namespace warpbrot::gpu {

void AdaptivePasses::draw(const Job& job, const Shader& shader, const kernels::PackedRgb& rgb,
                          const Progress& progress) {
  constexpr int spots_pitch = 512;
  constexpr std::size_t batch_samples = 1 << 22;
  const Patch& patch = rgb.patch;
  const std::size_t most_samples = std::min(patch.size() * most_samples_in_a_round, batch_samples);
  spots_.reserve(most_samples + spots_pitch);
  sums_.reserve(patch.size());
  for (auto& places : places_) places.reserve(patch.size());
  count_.reserve(1);
  arena_.share_among(spots_, sums_, places_[0], places_[1], count_);
  // Once, since each round would otherwise grow it.
  const FieldSpan field =
      field_.resize({0, 0, spots_pitch, static_cast<int>(divide_up<std::size_t>(most_samples, spots_pitch))},
                    job.channels());

  Grid grid = std::get<Grid>(job.layers.front().source);
  grid.spots = spots_.data();
  grid.spots_pitch = spots_pitch;
  const Patch from_origin{patch.x - grid.origin_x, patch.y - grid.origin_y, patch.width, patch.height,
                          patch.stride};
  Progress uncounted(&progress);
  auto left = static_cast<unsigned>(patch.size());
  const unsigned* remaining = nullptr;
  for (const SamplingRound& round : sampling_rounds(job.adaptive_samples, shader.is_textured)) {
    unsigned* const going_on = places_[remaining == places_[0].data() ? 1 : 0].data();
    fill_bytes(count_.data(), 1, 0, stream_);
    // The first round has one sample, so it needs one batch.
    const auto batch = static_cast<unsigned>(batch_samples / round.samples);
    for (unsigned first = 0; first < left; first += batch) {
      progress.throw_if_cancelled();
      const kernels::AdaptivePass pass{round,
                                       remaining != nullptr ? remaining + first : nullptr,
                                       std::min(batch, left - first),
                                       sums_.data(),
                                       going_on,
                                       count_.data()};
      const Patch samples{0, 0, spots_pitch,
                          divide_up(static_cast<int>(pass.pixels) * round.samples, spots_pitch)};
      check(kernels::launch_scatter(pass, from_origin, spots_.data(), static_cast<unsigned>(samples.size()),
                                    stream_.get()),
            "placing samples");
      runner_.fill(job, grid, samples, field, uncounted);
      check(kernels::launch_gather(pass, shader, field, rgb, stream_.get()), "colouring");
    }
    left = download(count_.data(), 1, stream_).front();
    if (left == 0) return;
    remaining = going_on;
  }
}

}  // namespace warpbrot::gpu
