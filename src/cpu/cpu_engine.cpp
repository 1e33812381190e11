#include "cpu/cpu_engine.h"

#include <fmt/format.h>

#include <utility>

#include "base/stopwatch.h"
#include "base/tiling.h"
#include "cpu/adaptive.h"
#include "cpu/processor.h"
#include "cpu/shading.h"

namespace warpbrot::cpu {
namespace {

// Nearly square chunks, since close pixels finish together; smaller ones if some threads would go without.
Tiling chunks_of(const Job& job, int threads) {
  const Patch& patch = job.patch;
  // Stored samples are read fastest in long rows.
  const int widest = std::holds_alternative<FieldSpan>(job.layers.front().source) ? chunk_samples : 64;
  constexpr std::size_t fewest_samples = 64;
  const auto samples = static_cast<int>(
      std::clamp<std::size_t>(patch.size() / (std::size_t{4} * threads), fewest_samples, chunk_samples));
  const int height = std::min(patch.height, samples / std::min({patch.width, widest, samples}));
  return {patch.width, patch.height, std::min(patch.width, samples / height), height};
}

void resample(const Resampling& shared_source, const Patch& shared_patch, const FieldSpan& shared_field) {
  // Copies, which the stores below cannot alias.
  const Resampling source = shared_source;
  const FieldSpan field = shared_field;
  const Patch patch = shared_patch;
  for (int row = 0; row < patch.height; ++row) {
    for (int column = 0; column < patch.width; ++column)
      source.take(patch.x + column * patch.stride, patch.y + row * patch.stride, field,
                  row * field.pitch + column);
  }
}

}  // namespace

struct CpuEngine::Workspace {
  Field field{chunk_samples, 1, Channels::all()};
  LightSum light;
  SimdScratch scratch;
  std::unique_ptr<AdaptiveChunk> adaptive;
  StageTimes times;
  const Milestone* milestones = nullptr;

  void run(const Job& job, Channels channels, const Tile& tile, Progress& progress) {
    if (job.adaptive_samples > 0) {
      if (!adaptive) adaptive = std::make_unique<AdaptiveChunk>();
      times += adaptive->draw(job, tile, {field.span().limited_to(channels), scratch, light, milestones},
                              progress);
      return;
    }
    Stopwatch clock;
    for (const Layer& layer : job.layers) {
      const FieldSpan samples = fill(job, layer, channels, tile, progress);
      copy_field(samples, layer.keep.from(tile.column, tile.row), tile.width, tile.height);
      times.iterate_ms += clock.lap_ms();
      if (!job.colouring) continue;
      shade(job, layer, samples, tile);
      times.colour_ms += clock.lap_ms();
    }
  }

  FieldSpan fill(const Job& job, const Layer& layer, Channels channels, const Tile& tile,
                 Progress& progress) {
    progress.throw_if_cancelled();
    if (const auto* stored = std::get_if<FieldSpan>(&layer.source))
      return stored->from(tile.column, tile.row).limited_to(channels);
    const Patch patch = job.patch.part(tile.column, tile.row, tile.width, tile.height);
    FieldSpan samples = field.span().limited_to(channels);
    samples.pitch = tile.width;
    if (const auto* grid = std::get_if<Grid>(&layer.source))
      fill_chunk({job.method, *grid, patch, samples, progress}, scratch, job.texture, milestones);
    else
      resample(std::get<Resampling>(layer.source), patch, samples);
    return samples;
  }

  void shade(const Job& job, const Layer& layer, const FieldSpan& samples, const Tile& tile) {
    const auto& [shader, target] = *job.colouring;
    add_light(shader, samples, tile.width, tile.height, &layer == &job.layers.front(), target.depth, light);
    if (&layer != &job.layers.back()) return;
    encode_light(light, static_cast<int>(job.layers.size()),
                 job.patch.part(tile.column, tile.row, tile.width, tile.height), shader.shading.dither,
                 target.from(tile.column, tile.row));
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
  const Channels channels = job.channels();
  const Tiling tiling = chunks_of(job, pool_.size());
  const auto* grid = std::get_if<Grid>(&job.layers.front().source);
  if (grid != nullptr && grid->tables && !Channels::tracked().has(channels))
    milestones_.update(grid->tables, job.texture, progress);
  pool_.for_each(tiling.size(), [&](std::size_t index, int worker) {
    auto& workspace = workspaces_[worker];
    if (!workspace) workspace = std::make_unique<Workspace>();
    workspace->milestones = milestones_.all().data();
    workspace->run(job, channels, tiling[index], progress);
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
