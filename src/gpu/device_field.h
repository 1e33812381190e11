// A field in device memory, reused from one tile to the next.
#pragma once

#include "fractal/field.h"
#include "fractal/grid.h"
#include "gpu/buffer.h"

namespace warpbrot::gpu {

class DeviceField {
 public:
  // Makes room for the patch, with rows packed. The contents are undefined.
  FieldSpan resize(const Patch& patch, Channels channels) {
    count_.reserve(patch.size());
    FieldSpan span = FieldSpan::of_counts(count_.data(), patch.width);
    for (int i = 0; i < channel_count; ++i) {
      if (!channels.has(i)) continue;
      values_[i].reserve(patch.size());
      span.values[i] = values_[i].data();
    }
    return span;
  }

 private:
  DeviceBuffer<std::uint64_t> count_;
  std::array<DeviceBuffer<float>, channel_count> values_;
};

}  // namespace warpbrot::gpu
