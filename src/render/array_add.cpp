#include "render/array_add.h"

#include "cpu/array_add.h"
#include "gpu/device.h"

namespace warpbrot {

void add_arrays(std::span<const float> a, std::span<const float> b, std::span<float> sum,
                const EngineOptions& options) {
  constexpr std::size_t worth_threads = 1 << 20;
  if (a.size() != sum.size() || b.size() != sum.size()) throw InputError("the arrays differ in size");
  if (options.backend == Backend::cuda) {
    gpu::open_device(options.device);
    if constexpr (gpu::built_with_cuda) gpu::add_host_arrays(a.data(), b.data(), sum.data(), sum.size());
    return;
  }
  ThreadPool pool(sum.size() < worth_threads ? 1 : options.threads);
  cpu::add_threaded(a.data(), b.data(), sum.data(), sum.size(), pool);
}

}  // namespace warpbrot
