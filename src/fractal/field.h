// The result of iterating, before colour: recolouring a Field never iterates again.
#pragma once

#include <cstddef>
#include <vector>

#include "fractal/channels.h"

namespace warpbrot {

// Borrowed rows of a field, in host or device memory. The array of a channel that it lacks is null.
struct FieldSpan : PerChannel<std::uint64_t*, float*> {
  std::size_t pitch = 0;  // samples from one row to the next

  static FieldSpan of_counts(std::uint64_t* counts, std::size_t pitch) { return {{counts, {}}, pitch}; }

  [[nodiscard]] Channels channels() const;
  [[nodiscard]] FieldSpan limited_to(Channels kept) const;
  // The same arrays, starting at (column, row).
  [[nodiscard]] FieldSpan from(int column, int row) const;

  // A channel that the field lacks reads as 0, and is not written.
  [[nodiscard]] WARPBROT_SHARED Sample read(std::size_t at) const {
    Sample sample{count[at], {}};
    for (int i = 0; i < channel_count; ++i) sample.values[i] = values[i] != nullptr ? values[i][at] : 0;
    return sample;
  }
  WARPBROT_SHARED void write(std::size_t at, const Sample& sample) const {
    count[at] = sample.count;
    for (int i = 0; i < channel_count; ++i) {
      if (values[i] != nullptr) values[i][at] = sample.values[i];
    }
  }
};

// Calls `visit(from_array, to_array)` for each array that `to` has.
template <typename Visit>
void for_each_array(const FieldSpan& from, const FieldSpan& to, Visit visit) {
  if (to.count != nullptr) visit(from.count, to.count);
  for (int i = 0; i < channel_count; ++i) {
    if (to.values[i] != nullptr) visit(from.values[i], to.values[i]);
  }
}

// Copies between two fields in host memory.
void copy_field(const FieldSpan& from, const FieldSpan& to, int width, int height);

// The array of a channel that it lacks is empty.
struct Field : PerChannel<std::vector<std::uint64_t>, std::vector<float>> {
  int width = 0;
  int height = 0;

  Field() = default;
  Field(int columns, int rows, Channels channels = {});

  [[nodiscard]] FieldSpan span();
  bool operator==(const Field&) const = default;
};

}  // namespace warpbrot
