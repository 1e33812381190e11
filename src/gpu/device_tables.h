// A perturbed view's tables in device memory, uploaded when they change.
#pragma once

#include <bit>
#include <memory>

#include "fractal/deep_tables.h"
#include "gpu/buffer.h"

namespace warpbrot::gpu {

class DeviceTables {
 public:
  ForAnyDeepType<TableSpans> of(const std::shared_ptr<const DeepTables>& tables, const Stream& stream) {
    if (uploaded_ != tables) {
      uploaded_.reset();
      std::visit([&](const auto& typed) { spans_ = upload(typed, stream); }, tables->typed);
      uploaded_ = tables;
    }
    return spans_;
  }

 private:
  template <typename N>
  struct Buffers {
    DeviceBuffer<N> orbit;
    DeviceBuffer<N> excess;
    DeviceBuffer<Bla<N>> blas;
    DeviceBuffer<int> radii;
  };

  template <typename N>
  TableSpans<N> upload(const Tables<N>& from, const Stream& stream) {
    if (!std::holds_alternative<Buffers<N>>(buffers_)) buffers_.emplace<Buffers<N>>();
    auto& to = std::get<Buffers<N>>(buffers_);
    const auto array = [&](const auto& host, auto& device) {
      // Tables grow a little from one view to the next, and allocating stalls the GPU.
      if (host.size() > device.size()) device.reserve(std::bit_ceil(host.size()));
      if (!host.empty()) copy(host.data(), device.data(), host.size(), stream);
      return host.empty() ? nullptr : device.data();
    };
    return {array(from.orbit, to.orbit),
            array(from.excess, to.excess),
            array(from.blas, to.blas),
            array(from.radii, to.radii),
            from.length,
            from.levels};
  }

  std::shared_ptr<const DeepTables> uploaded_;
  ForAnyDeepType<Buffers> buffers_;
  ForAnyDeepType<TableSpans> spans_;
};

}  // namespace warpbrot::gpu
