// A field in device memory, reused from one tile to the next.
#pragma once

#include "fractal/field.h"
#include "fractal/grid.h"
#include "gpu/buffer.h"

namespace warpbrot::gpu {

class DeviceField {
 public:
  // Makes room for the patch, with rows packed. The contents are undefined.
  FieldSpan resize(const Patch& patch, Detail detail) {
    const auto array = [&](DeviceBuffer<float>& buffer, Detail needed_from) -> float* {
      if (detail < needed_from) return nullptr;
      buffer.reserve(patch.size());
      return buffer.data();
    };
    count_.reserve(patch.size());
    return {count_.data(), array(fraction_, Detail::smooth), array(distance_x_, Detail::distance),
            array(distance_y_, Detail::distance), static_cast<std::size_t>(patch.width)};
  }

 private:
  DeviceBuffer<std::uint64_t> count_;
  DeviceBuffer<float> fraction_;
  DeviceBuffer<float> distance_x_;
  DeviceBuffer<float> distance_y_;
};

}  // namespace warpbrot::gpu
