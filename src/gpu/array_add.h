// C = A + B for arrays on the host, through the GPU. Only CUDA builds have this.
#pragma once

#include <array>

#include "gpu/buffer.h"

namespace warpbrot::gpu {

// Works in pieces on several streams, so that one piece is uploaded while another is added and a third comes
// back. They overlap only if the host's memory is pinned.
class OverlappedAdd {
 public:
  // Room for arrays of about this size; any size works.
  explicit OverlappedAdd(std::size_t count);

  // Waits for the result.
  void run(const float* a, const float* b, float* sum, std::size_t count);

 private:
  struct Lane {
    Stream stream;
    DeviceBuffer<float> a, b, sum;
  };

  std::size_t piece_;
  std::array<Lane, 3> lanes_;
};

}  // namespace warpbrot::gpu
