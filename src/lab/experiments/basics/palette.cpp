// The last table of `basics transfer`: one palette in four kinds of memory.
#include <fmt/format.h>

#include <array>

#include "kernels/basics/basics.h"
#include "lab/bench/gpu_bench.h"
#include "lab/experiments/basics/basics.h"
#include "workloads/lookup.h"

namespace warpbrot::lab {
namespace {

class Texture {
 public:
  explicit Texture(const gpu::DeviceBuffer<unsigned>& buffer) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {
        buffer.data(), {32, 0, 0, 0, cudaChannelFormatKindUnsigned}, buffer.size() * sizeof(unsigned)};
    const cudaTextureDesc reading{};
    gpu::check(cudaCreateTextureObject(&object_, &resource, &reading, nullptr), "creating a texture");
  }
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture() { cudaDestroyTextureObject(object_); }

  [[nodiscard]] cudaTextureObject_t get() const { return object_; }

 private:
  cudaTextureObject_t object_ = 0;
};

}  // namespace

void measure_palette_reads(Lab& lab) {
  constexpr unsigned threads = 1 << 20;
  constexpr Column reads{"reads_per_ns", "reads/ns", Format::figures};
  constexpr std::array<const char*, 4> memories{"global", "constant", "shared", "texture"};
  const gpu::Stream& stream = lab.gpu->stream();
  std::vector<unsigned> palette(lookup_entries);
  for (unsigned i = 0; i < lookup_entries; ++i) palette[i] = i * i * 40503U + i;
  const gpu::DeviceBuffer<unsigned> on_device(lookup_entries);
  const gpu::DeviceBuffer<unsigned> sums(threads);
  gpu::copy(palette.data(), on_device.data(), lookup_entries, stream);
  gpu::check(kernels::set_constant_palette(palette.data(), stream.get()), "copying");
  const Texture texture(on_device);

  Table& table =
      lab.report.add_table("palette", "Reading a palette of 4 KiB, with equal or scattered indices in a warp",
                           {column::ms, column::spread, reads});
  for (const bool scattered : {false, true}) {
    std::vector<unsigned> expected(threads);
    lab.cpu.pool().for_each(threads / 1024, [&](std::size_t group, int /*worker*/) {
      for (auto thread = static_cast<unsigned>(group * 1024); thread < (group + 1) * 1024; ++thread)
        expected[thread] = sum_of_lookups(thread, scattered, [&](unsigned index) { return palette[index]; });
    });
    for (std::size_t memory = 0; memory < memories.size(); ++memory) {
      const kernels::PaletteReads job{static_cast<kernels::PaletteMemory>(memory),
                                      scattered,
                                      on_device.data(),
                                      texture.get(),
                                      sums.data(),
                                      threads};
      Row& row = table.add(fmt::format("{}, {}", memories[memory], scattered ? "scattered" : "equal"),
                           Backend::cuda);
      lab.gpu->measure(
          row, {.poison = [&] { gpu::fill_bytes(sums.data(), threads, 0xff, stream); },
                .launch =
                    [&](kernels::StepTally* /*tally*/) {
                      gpu::check(kernels::launch_palette_reads(job, stream.get()), "reading a palette");
                    },
                .correct = [&] { return gpu::download(sums.data(), threads, stream) == expected; },
                .instrumented = false,
                .counters = false});
      row.set(reads, 1e-6 * threads * lookups_per_thread / *row[column::ms]);
    }
  }
  const auto ms = [&](const char* name) { return *table.number(name, column::ms); };
  lab.report.verdict.push_back(
      fmt::format("With scattered indices, constant memory runs {} with equal ones, and {} shared memory.",
                  compared(ms("constant, scattered"), ms("constant, equal")),
                  compared(ms("constant, scattered"), ms("shared, scattered"))));
}

}  // namespace warpbrot::lab
