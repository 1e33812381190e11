#include "gpu/array_add.h"

#include <algorithm>

#include "gpu/device.h"
#include "kernels/basics.h"

namespace warpbrot::gpu {

// Nothing hides the last piece's download, so pieces are small; but each copy costs some microseconds to
// start.
OverlappedAdd::OverlappedAdd(std::size_t count)
    : piece_(std::clamp<std::size_t>(count / 16, 1 << 18, 1 << 22)) {
  for (Lane& lane : lanes_) {
    for (DeviceBuffer<float>* buffer : {&lane.a, &lane.b, &lane.sum}) buffer->reserve(piece_);
  }
}

void OverlappedAdd::run(const float* a, const float* b, float* sum, std::size_t count) {
  for (std::size_t first = 0; first < count; first += piece_) {
    const std::size_t size = std::min(piece_, count - first);
    const Lane& lane = lanes_[first / piece_ % lanes_.size()];
    copy(a + first, lane.a.data(), size, lane.stream);
    copy(b + first, lane.b.data(), size, lane.stream);
    check(kernels::launch_add(lane.a.data(), lane.b.data(), lane.sum.data(), size, lane.stream.get()),
          "adding");
    copy(lane.sum.data(), sum + first, size, lane.stream);
  }
  for (const Lane& lane : lanes_) lane.stream.wait();
}

void add_host_arrays(const float* a, const float* b, float* sum, std::size_t count) {
  OverlappedAdd(count).run(a, b, sum, count);
}

}  // namespace warpbrot::gpu
