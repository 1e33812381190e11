// C = A + B for arrays on the host, through the GPU. Only CUDA builds have this.
#pragma once

#include <array>

#include "gpu/buffer.h"

namespace warpbrot::gpu {

// Works in pieces on two streams, so that one piece is uploaded while the one before is added and comes back.
// They overlap only if the host's memory is pinned.
class OverlappedAdd {
 public:
  // Room for arrays of about this size; any size works.
  explicit OverlappedAdd(std::size_t count);

  // Waits for the result.
  void run(const float* a, const float* b, float* sum, std::size_t count);

 private:
  struct Slot {
    DeviceBuffer<float> a, b;
    Event uploaded;
    Event added;
  };

  std::size_t piece_;
  std::array<Slot, 3> slots_;
  DeviceBuffer<float> sum_;
  Stream up_;
  Stream down_;
};

}  // namespace warpbrot::gpu
