// Samples anywhere in a picture, for the CPU to iterate in one job.
#pragma once

#include <cmath>
#include <vector>

#include "base/tiling.h"
#include "jobs/field_store.h"
#include "model/engine.h"

namespace warpbrot::explorer {

class Scattered {
 public:
  explicit Scattered(Grid grid) : grid_(std::move(grid)) {}

  // From the top left corner. Neighbours are best added in a row, as they finish together.
  void add(double x, double y) {
    const auto column = static_cast<int>(x);
    const auto row = static_cast<int>(y);
    spots_.push_back({static_cast<float>(column - grid_.origin_x), static_cast<float>(row - grid_.origin_y),
                      static_cast<float>(x - column - 0.5), static_cast<float>(y - row - 0.5)});
  }

  // The field's arrays start with the samples, in order. There must be at least one.
  Field iterate(Engine& cpu, const Method& method, const FieldKind& kind, Progress& progress) {
    constexpr int pitch = 16;  // so that a deep packet takes them in order
    Field field(pitch, divide_up(static_cast<int>(spots_.size()), pitch), kind.channels);
    spots_.resize(field.count.size(), spots_.back());
    grid_.spots = spots_.data();
    grid_.spots_pitch = pitch;
    times_ = cpu.run(
        {method, {0, 0, pitch, field.height}, {{grid_, field.span()}}, std::nullopt, kind.texture}, progress);
    return field;
  }

  [[nodiscard]] const StageTimes& times() const { return times_; }

 private:
  Grid grid_;
  std::vector<Spot> spots_;
  StageTimes times_;
};

}  // namespace warpbrot::explorer
