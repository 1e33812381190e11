// What the engine has lately taken, and how that makes it best to cut up the work.
#pragma once

#include <algorithm>

#include "explorer/worklist.h"
#include "model/engine.h"

namespace warpbrot::explorer {

class Throughput {
 public:
  void use(Backend backend) { on_gpu_ = backend == Backend::cuda; }
  [[nodiscard]] bool is_on_gpu() const { return on_gpu_; }

  [[nodiscard]] double ms_for(double samples) const { return samples * ms_per_sample_; }

  // For a piece of work, in each of its layers.
  [[nodiscard]] double samples_in(double budget_ms, double layers = 1) const {
    return std::max(fewest(), std::max(budget_ms, on_gpu_ ? single_pass_ms() : 0) / ms_per_sample_ / layers);
  }

  [[nodiscard]] int first_block(double pixels) const {
    int block = 1;
    while (block < Worklist::coarsest_block && ms_for(pixels) > single_pass_ms() * block * block) block *= 2;
    return block;
  }

  // A glimpse leaves the field on the GPU. Its scan takes a job of its own, which at depth can cost more than
  // that saves.
  [[nodiscard]] bool favours_glimpses(double pixels) const {
    constexpr double unnoticed_ms = 4;
    return on_gpu_ && first_block(pixels) == 1 && pixels * download_ms_per_sample_ > unnoticed_ms + scan_ms_;
  }

  // Of samples whose field was kept, in a picture of so many pixels.
  void note(const StageTimes& times, double samples, double pixels) {
    const double ms = total_ms(times);
    if (samples >= std::min(fewest(), pixels / 300) || ms < ms_for(samples))
      ms_per_sample_ = std::max(ms / samples, 1e-7);
    if (samples >= std::min(fewest(), pixels / 8)) download_ms_per_sample_ = times.download_ms / samples;
    scan_ms_ *= 0.98;  // so that glimpses are tried again
  }

  // The last piece of a picture may be its emptiest. A GPU's pieces are large enough to speak for it.
  void note_whole_picture(double ms, double pixels) {
    if (!on_gpu_) ms_per_sample_ = std::max(ms_per_sample_, ms / pixels);
  }

  void note_glimpse(const StageTimes& picture, const StageTimes& scan, double pixels) {
    ms_per_sample_ = std::max(total_ms(picture) / pixels, 1e-7);
    scan_ms_ = total_ms(scan);
  }

  static double total_ms(const StageTimes& times) {
    return times.iterate_ms + times.colour_ms + times.download_ms;
  }

 private:
  // With fewer samples, the slowest one sets the time and the rest of the hardware idles.
  [[nodiscard]] double fewest() const { return on_gpu_ ? 1 << 17 : 1 << 11; }
  // For the same reason, coarse passes make a GPU's frame several times as long.
  [[nodiscard]] double single_pass_ms() const { return on_gpu_ ? 60 : 14; }

  bool on_gpu_ = false;
  double ms_per_sample_ = 1e-3;
  double download_ms_per_sample_ = 0;
  double scan_ms_ = 0;
};

}  // namespace warpbrot::explorer
