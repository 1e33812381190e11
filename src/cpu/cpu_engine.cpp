#include "cpu/cpu_engine.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <utility>

#include "base/stopwatch.h"
#include "base/tiling.h"
#include "cpu/processor.h"
#include "cpu/shading.h"

namespace warpbrot::cpu {
namespace {

// Nearly square chunks, since close pixels finish together; smaller ones if some threads would go without.
Tiling chunks_of(const Patch& patch, int threads) {
  constexpr std::size_t fewest_samples = 64;
  const auto samples = static_cast<int>(
      std::clamp<std::size_t>(patch.size() / (std::size_t{4} * threads), fewest_samples, chunk_samples));
  const int height = std::min(patch.height, samples / std::min(patch.width, 64));
  return {patch.width, patch.height, std::min(patch.width, samples / height), height};
}

void resample(const Chunk& chunk, const Resampling& shared_source) {
  chunk.progress.throw_if_cancelled();
  // Copies, which the stores below cannot alias.
  const Resampling source = shared_source;
  const FieldSpan field = chunk.field;
  const Patch patch = chunk.patch;
  for (int row = 0; row < patch.height; ++row) {
    for (int column = 0; column < patch.width; ++column)
      source.take(patch.x + column * patch.stride, patch.y + row * patch.stride, field,
                  row * field.pitch + column);
  }
}

void iterate(const Chunk& chunk, const SimdScratch& scratch) {
  if (is_perturbed(chunk.method.precision)) return iterate_deep(chunk, scratch);
  if (chunk.method.kernel == Kernel::scalar) return iterate_scalar(chunk);
  chunk.method.precision == Precision::f32x2 ? iterate_pairs(chunk) : iterate_simd(chunk, scratch);
}

}  // namespace

struct CpuEngine::Workspace {
  Field field{chunk_samples, 1, Channels::all()};
  LightSum light;
  SimdScratch scratch;
  StageTimes times;

  void run(const Job& job, const Tile& tile, Progress& progress) {
    const Patch patch = job.patch.part(tile.column, tile.row, tile.width, tile.height);
    FieldSpan samples = field.span().limited_to(job.channels());
    samples.pitch = tile.width;

    Stopwatch clock;
    for (const Layer& layer : job.layers) {
      const Chunk chunk{job.method, layer.grid, patch, samples, progress};
      layer.source ? resample(chunk, *layer.source) : iterate(chunk, scratch);
      copy_field(samples, layer.keep.from(tile.column, tile.row), tile.width, tile.height);
      times.iterate_ms += clock.lap_ms();
      if (!job.colouring) continue;

      add_light(job.colouring->shader, samples, static_cast<int>(patch.size()), &layer == &job.layers.front(),
                light);
      if (&layer == &job.layers.back()) {
        encode_light(light, static_cast<int>(job.layers.size()), tile.width, tile.height,
                     job.colouring->target.from(tile.column, tile.row));
      }
      times.colour_ms += clock.lap_ms();
    }
  }
};

CpuEngine::CpuEngine(int threads) : pool_(threads), workspaces_(pool_.size()) {}

CpuEngine::~CpuEngine() = default;

std::string CpuEngine::description() const {
  return fmt::format("{} thread{}, {}", pool_.size(), pool_.size() == 1 ? "" : "s", simd_target());
}

StageTimes CpuEngine::run(const Job& job, Progress& progress) {
  if (info(job.method.kernel).backend != Backend::cpu) throw Error("a GPU kernel was sent to the CPU");
  const Stopwatch wall;
  const Tiling tiling = chunks_of(job.patch, pool_.size());
  pool_.for_each(tiling.size(), [&](std::size_t index, int worker) {
    auto& workspace = workspaces_[worker];
    if (!workspace) workspace = std::make_unique<Workspace>();
    workspace->run(job, tiling[index], progress);
  });

  // The stages alternate within each thread, so the wall time is shared out by their totals.
  StageTimes totals;
  for (const auto& workspace : workspaces_) {
    if (workspace) totals += std::exchange(workspace->times, {});
  }
  const double wall_ms = wall.ms();
  const double colour_ms =
      totals.colour_ms > 0 ? wall_ms * totals.colour_ms / (totals.iterate_ms + totals.colour_ms) : 0;
  return {wall_ms - colour_ms, colour_ms, 0};
}

}  // namespace warpbrot::cpu
