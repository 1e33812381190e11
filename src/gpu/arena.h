// Several arrays in one allocation. Each cudaMalloc takes tenths of a millisecond, which shows in a deep
// picture that takes five.
#pragma once

#include <bit>

#include "base/tiling.h"
#include "gpu/buffer.h"

namespace warpbrot::gpu {

// An array that is given its size first, and its memory by an Arena.
template <typename T>
class Slice {
 public:
  void reserve(std::size_t size) { size_ = size; }
  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  friend class Arena;

  T* data_ = nullptr;
  std::size_t size_ = 0;
};

class Arena {
 public:
  // What it held before is lost.
  template <typename... T>
  void share_among(Slice<T>&... slices) {
    const std::size_t bytes = (room_for(slices) + ...);
    // Needs grow a little from one view to the next, and allocating stalls the GPU.
    if (bytes > memory_.size()) memory_.reserve(std::min(std::bit_ceil(bytes), bytes + (1 << 24)));
    std::byte* next = memory_.data();
    ((slices.data_ = reinterpret_cast<T*>(next), next += room_for(slices)), ...);
  }

 private:
  template <typename T>
  static std::size_t room_for(const Slice<T>& slice) {
    constexpr std::size_t alignment = 256;  // cudaMalloc's own
    return divide_up(slice.size() * sizeof(T), alignment) * alignment;
  }

  DeviceBuffer<std::byte> memory_;
};

}  // namespace warpbrot::gpu
