// Move-only arrays in device memory and in pinned host memory. Contents start undefined.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/stream.h"

namespace warpbrot::gpu {

struct DeviceMemory {
  static cudaError_t allocate(void** data, std::size_t bytes) { return cudaMalloc(data, bytes); }
  void operator()(void* data) const { cudaFree(data); }
};

struct PinnedMemory {
  static cudaError_t allocate(void** data, std::size_t bytes) { return cudaMallocHost(data, bytes); }
  void operator()(void* data) const { cudaFreeHost(data); }
};

template <typename T, typename Memory>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { reserve(size); }

  // Grows if need be, and then loses the contents.
  void reserve(std::size_t size) {
    if (size <= this->size()) return;
    data_.reset();
    void* data = nullptr;
    check(Memory::allocate(&data, size * sizeof(T)),
          "allocating " + std::to_string(size * sizeof(T) >> 20) + " MiB");
    data_.reset(static_cast<T*>(data));
    size_ = size;
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? size_ : 0; }

 private:
  std::unique_ptr<T, Memory> data_;
  std::size_t size_ = 0;
};

template <typename T>
using DeviceBuffer = Buffer<T, DeviceMemory>;
template <typename T>
using PinnedBuffer = Buffer<T, PinnedMemory>;

// Queues a copy between any two kinds of memory.
template <typename T>
void copy(const T* from, T* to, std::size_t count, const Stream& stream) {
  check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream.get()), "copying");
}

// The same for rows; pitches count elements.
template <typename T>
void copy_rows(const T* from, std::size_t from_pitch, T* to, std::size_t to_pitch, std::size_t width,
               std::size_t rows, const Stream& stream) {
  if (from_pitch == width && to_pitch == width) return copy(from, to, width * rows, stream);
  check(cudaMemcpy2DAsync(to, to_pitch * sizeof(T), from, from_pitch * sizeof(T), width * sizeof(T), rows,
                          cudaMemcpyDefault, stream.get()),
        "copying");
}

template <typename T>
void fill_bytes(T* device_data, std::size_t count, unsigned char byte, const Stream& stream) {
  check(cudaMemsetAsync(device_data, byte, count * sizeof(T), stream.get()), "clearing memory");
}

// Waits for the stream.
template <typename T>
std::vector<T> download(const T* device_data, std::size_t count, const Stream& stream) {
  std::vector<T> host(count);
  copy(device_data, host.data(), count, stream);
  stream.wait();
  return host;
}

}  // namespace warpbrot::gpu
