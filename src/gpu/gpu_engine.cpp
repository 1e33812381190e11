// The GPU back end: iterates and colours tile by tile, and downloads only what was asked for.
#include "base/tiling.h"
#include "gpu/adaptive_passes.h"
#include "gpu/device_field.h"
#include "gpu/pass_runner.h"
#include "kernels/colour/colour.h"

namespace warpbrot::gpu {
namespace {

// Enough to hide the cost of a pass on the largest GPUs, in under 500 MB of their memory.
constexpr int tile_pixels = 1 << 22;

class GpuEngine final : public Engine {
 public:
  explicit GpuEngine(const Device& device) : device_(device), runner_(device, stream_) {}

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::string description() const override { return device_.name; }

  [[nodiscard]] std::shared_ptr<const FieldSpan> allocate(int width, int height, Channels channels) override {
    check(cudaSetDevice(device_.index), "starting");
    const auto both = std::make_shared<std::pair<DeviceField, FieldSpan>>();
    both->second = both->first.resize({0, 0, width, height}, channels);
    return {both, &both->second};
  }

  StageTimes run(const Job& job, Progress& progress) override {
    check(cudaSetDevice(device_.index), "starting");  // the caller may be a new thread
    if (job.colouring) copy(job.colouring->shader.palette, palette_.data(), palette_.size(), stream_);

    const int width = std::min(job.patch.width, kernels::max_patch_side);
    const Tiling tiling(job.patch.width, job.patch.height, width,
                        std::min(tile_pixels / width, kernels::max_patch_side));
    StageTimes times;
    for (std::size_t i = 0; i < tiling.size(); ++i) {
      for (std::size_t layer = 0; layer < job.layers.size(); ++layer)
        times += run_layer(job, tiling[i], layer, progress);
    }
    return times;
  }

 private:
  StageTimes run_layer(const Job& job, const Tile& tile, std::size_t layer, Progress& progress) {
    const Patch patch = job.patch.part(tile.column, tile.row, tile.width, tile.height);
    const FieldSpan field = field_.resize(patch, job.channels());
    if (job.colouring) {
      rgb_.reserve(job.colouring->target.pixel_bytes() * patch.size());
      if (job.layers.size() > 1) sum_.reserve(patch.size());
    }

    started_.record(stream_);
    if (job.adaptive_samples > 0) {
      adaptive_.draw(job, shader_of(job), rgb_of(job, patch), progress);
      progress.advance(patch.size());
    } else {
      fill(job, job.layers[layer], tile, field, progress);
    }
    iterated_.record(stream_);
    if (job.colouring && job.adaptive_samples == 0) colour(job, field, patch, layer);
    coloured_.record(stream_);

    const FieldSpan keep = job.layers[layer].keep.from(tile.column, tile.row);
    for_each_array(field, keep, [&](const auto* from, auto* to) {
      copy_rows(from, field.pitch, to, keep.pitch, tile.width, tile.height, stream_);
    });
    if (job.colouring && layer + 1 == job.layers.size()) {
      const RgbSpan target = job.colouring->target.from(tile.column, tile.row);
      const std::size_t row_bytes = target.pixel_bytes() * field.pitch;
      copy_rows(rgb_.data(), row_bytes, target.pixels, target.pitch, row_bytes, tile.height, stream_);
    }
    downloaded_.record(stream_);
    return {iterated_.ms_since(started_), coloured_.ms_since(iterated_), downloaded_.ms_since(coloured_)};
  }

  void fill(const Job& job, const Layer& layer, const Tile& tile, const FieldSpan& field,
            Progress& progress) {
    const Patch patch = job.patch.part(tile.column, tile.row, tile.width, tile.height);
    if (const auto* grid = std::get_if<Grid>(&layer.source))
      return runner_.fill(job, *grid, patch, field, progress);
    progress.throw_if_cancelled();
    if (const auto* keyframes = std::get_if<Resampling>(&layer.source))
      return check(kernels::launch_resample(*keyframes, patch, field, stream_.get()), "resampling");
    const FieldSpan stored = std::get<FieldSpan>(layer.source).from(tile.column, tile.row);
    for_each_array(stored, field.limited_to(stored.channels()), [&](const auto* from, auto* to) {
      copy_rows(from, stored.pitch, to, field.pitch, tile.width, tile.height, stream_);
    });
  }

  [[nodiscard]] Shader shader_of(const Job& job) const {
    Shader shader = job.colouring->shader;
    shader.palette = palette_.data();
    return shader;
  }

  [[nodiscard]] kernels::PackedRgb rgb_of(const Job& job, const Patch& patch) const {
    return {rgb_.data(), patch, job.colouring->target.depth, job.colouring->shader.shading.dither};
  }

  void colour(const Job& job, const FieldSpan& field, const Patch& patch, std::size_t layer) {
    check(kernels::launch_colour({shader_of(job), field, static_cast<int>(layer),
                                  static_cast<int>(job.layers.size()), sum_.data(), rgb_of(job, patch)},
                                 stream_.get()),
          "colouring");
  }

  Device device_;
  Stream stream_;
  PassRunner runner_;
  DeviceField field_;
  AdaptivePasses adaptive_{runner_, field_, stream_};
  DeviceBuffer<float> palette_{std::size_t{3} * palette_entries};
  DeviceBuffer<LinearRgb> sum_;
  DeviceBuffer<std::uint8_t> rgb_;
  Event started_;
  Event iterated_;
  Event coloured_;
  Event downloaded_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Device& device) {
  check(cudaSetDevice(device.index), "starting");
  return std::make_unique<GpuEngine>(device);
}

}  // namespace warpbrot::gpu
