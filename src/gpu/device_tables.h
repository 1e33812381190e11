// A perturbed view's tables in device memory, uploaded when they change.
#pragma once

#include <memory>

#include "gpu/arena.h"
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
  template <typename N>
  TableSpans<N> upload(const TableSource<N>& source, int device, const Stream& stream,
                       const Progress& progress) {
    TableArrays<N, Slice> buffers;
    buffers.reserve(source.sizes());
    arena_.share_among(buffers.orbit, buffers.excess, buffers.blas, buffers.radii, buffers.series,
                       buffers.series_radii, buffers.folded_blas, buffers.parts);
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
  Arena arena_;
  ForAnyDeepType<TableSpans> spans_;
};

}  // namespace warpbrot::gpu
