// A perturbed view's tables in device memory, uploaded when they change.
#pragma once

#include <bit>
#include <memory>

#include "gpu/buffer.h"
#include "model/table_source.h"

namespace warpbrot::gpu {

class DeviceTables {
 public:
  ForAnyDeepType<TableSpans> of(const std::shared_ptr<const DeepTables>& tables, int device,
                                const Stream& stream, const Progress& progress) {
    if (uploaded_ != tables) {
      uploaded_.reset();
      std::visit([&](const auto& source) { spans_ = upload(source, device, stream, progress); },
                 tables->typed);
      uploaded_ = tables;
    }
    return spans_;
  }

 private:
  // Tables grow a little from one view to the next, and allocating stalls the GPU.
  template <typename T>
  struct RoomyBuffer : DeviceBuffer<T> {
    void reserve(std::size_t size) {
      if (size > this->size()) DeviceBuffer<T>::reserve(std::min(std::bit_ceil(size), size + (1 << 20)));
    }
  };

  template <typename N>
  using Buffers = TableArrays<N, RoomyBuffer>;

  template <typename N>
  TableSpans<N> upload(const TableSource<N>& source, int device, const Stream& stream,
                       const Progress& progress) {
    if (!std::holds_alternative<Buffers<N>>(buffers_)) buffers_.emplace<Buffers<N>>();
    auto& buffers = std::get<Buffers<N>>(buffers_);
    buffers.reserve(source.sizes());
    std::mutex one_at_a_time;
    source.send(
        [&](const TablePiece<N>& piece) {
          const std::lock_guard lock(one_at_a_time);
          check(cudaSetDevice(device), "starting");
          // A copy from pageable memory has read it all by the time that it returns.
          buffers.put(piece, [&](auto from, auto* to) { copy(from.data(), to, from.size(), stream); });
        },
        progress);
    return buffers.spans(source.sizes());
  }

  std::shared_ptr<const DeepTables> uploaded_;
  ForAnyDeepType<Buffers> buffers_;
  ForAnyDeepType<TableSpans> spans_;
};

}  // namespace warpbrot::gpu
