// The rounds of adaptive antialiasing for one tile.
#pragma once

#include "gpu/device_field.h"
#include "gpu/pass_runner.h"
#include "kernels/colour/colour.h"

namespace warpbrot::gpu {

class AdaptivePasses {
 public:
  AdaptivePasses(PassRunner& runner, DeviceField& field, const Stream& stream)
      : runner_(runner), field_(field), stream_(stream) {}

  // The shader's palette is in device memory.
  void draw(const Job& job, const Shader& shader, const kernels::PackedRgb& rgb, const Progress& progress);

 private:
  PassRunner& runner_;
  DeviceField& field_;
  const Stream& stream_;
  Arena arena_;  // of the slices below
  Slice<Spot> spots_;
  Slice<PixelSum> sums_;
  std::array<Slice<unsigned>, 2> places_;
  Slice<unsigned> count_;
};

}  // namespace warpbrot::gpu
