#include "gpu/array_add.h"

#include <algorithm>

#include "gpu/device.h"
#include "kernels/basics/basics.h"

namespace warpbrot::gpu {

// Nothing hides the last piece's download, so pieces are small; but each copy costs some microseconds to
// start.
OverlappedAdd::OverlappedAdd(std::size_t count)
    : piece_(std::clamp<std::size_t>(count / 16, 1 << 18, 1 << 22)), sum_(piece_) {
  for (Slot& slot : slots_) {
    slot.a.reserve(piece_);
    slot.b.reserve(piece_);
  }
}

void OverlappedAdd::run(const float* a, const float* b, float* sum, std::size_t count) {
  // A download at full speed slows the upload beside it by a quarter. It has half as much to move, so it can
  // afford to go in small copies, whose gaps let the upload through.
  constexpr std::size_t small_copy = 1 << 16;
  for (std::size_t first = 0; first < count; first += piece_) {
    const std::size_t size = std::min(piece_, count - first);
    const Slot& slot = slots_[first / piece_ % slots_.size()];
    slot.added.hold(up_);
    copy(a + first, slot.a.data(), size, up_);
    copy(b + first, slot.b.data(), size, up_);
    slot.uploaded.record(up_);
    slot.uploaded.hold(down_);
    check(kernels::launch_add(slot.a.data(), slot.b.data(), sum_.data(), size, down_.get()), "adding");
    slot.added.record(down_);
    const std::size_t step = first + size == count ? size : small_copy;
    for (std::size_t at = 0; at < size; at += step)
      copy(sum_.data() + at, sum + first + at, std::min(step, size - at), down_);
  }
  down_.wait();
}

void add_host_arrays(const float* a, const float* b, float* sum, std::size_t count) {
  OverlappedAdd(count).run(a, b, sum, count);
}

}  // namespace warpbrot::gpu
