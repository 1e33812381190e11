// What the pipeline asks of a back end: iterate and colour one patch of an image.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/progress.h"
#include "fractal/field.h"
#include "fractal/grid.h"
#include "fractal/resampling.h"
#include "fractal/shading.h"
#include "model/kernel.h"
#include "model/precision.h"

namespace warpbrot {

// How to iterate. None of it but the precision changes the result.
struct Method {
  Precision precision = Precision::f64;
  Kernel kernel = Kernel::simd;
  bool shortcuts = true;
  std::optional<BlockShape> block = std::nullopt;  // instead of a GPU kernel's own
  // For the lab: in a perturbed view, the field gets each pixel's steps and skips instead of its count.
  bool counts_moves = false;
};

// Borrowed rows of RGB.
struct RgbSpan {
  std::uint8_t* pixels = nullptr;
  std::size_t pitch = 0;  // bytes from one row to the next
  int depth = 8;          // or 16 bits, in the machine's byte order

  [[nodiscard]] std::size_t pixel_bytes() const { return depth == 8 ? 3 : 6; }
  [[nodiscard]] RgbSpan from(int column, int row) const {
    return {pixels + static_cast<std::size_t>(row) * pitch + static_cast<std::size_t>(column) * pixel_bytes(),
            pitch, depth};
  }
};

// A layer is one sample in every pixel.
struct Layer {
  // Its samples are iterated on a grid, or taken from keyframes in the engine's own memory, or were stored
  // before, in host memory. Only the first iterates.
  std::variant<Grid, Resampling, FieldSpan> source;
  FieldSpan keep = {};  // where to store its field, in host memory or in the engine's own; may be empty
};

// Where the mean of all the layers' colours goes.
struct Colouring {
  Shader shader;
  RgbSpan target;
};

// Two stages, which an engine runs on one tile after another while the tile is at hand: filling the layers'
// fields, and shading them. Without `colouring` it only fills, and with stored layers it only shades.
// Every span starts at the patch's first sample, and all the grids have one reference.
struct Job {
  Method method;
  Patch patch;
  std::vector<Layer> layers;
  std::optional<Colouring> colouring;
  Texture texture = colouring ? colouring->shader.shading.texture() : Texture();  // for that channel
  // If not 0, the one layer is the grid of pixel centres, and is antialiased as by sampling_rounds() of this.
  // It keeps no field, and `progress` counts pixels.
  int adaptive_samples = 0;

  // What a tile's field must hold in order to give all that was asked for. Throws InputError if a stored
  // layer lacks some of that.
  [[nodiscard]] Channels channels() const;
};

struct StageTimes {
  double iterate_ms = 0;
  double colour_ms = 0;
  double download_ms = 0;

  StageTimes& operator+=(const StageTimes& other) {
    iterate_ms += other.iterate_ms;
    colour_ms += other.colour_ms;
    download_ms += other.download_ms;
    return *this;
  }
};

// One thread at a time may use an engine.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  // "NVIDIA H100", "2 threads, AVX2".
  [[nodiscard]] virtual std::string description() const = 0;

  // Room for a field in the engine's own memory.
  [[nodiscard]] virtual std::shared_ptr<const FieldSpan> allocate(int width, int height, Channels channels) {
    const auto both =
        std::make_shared<std::pair<Field, FieldSpan>>(Field(width, height, channels), FieldSpan());
    both->second = both->first.span();
    return {both, &both->second};
  }

  // Takes a patch of any size, in bounded working memory. Advances `progress` by one for each sample,
  // and throws Cancelled soon after it is cancelled.
  virtual StageTimes run(const Job& job, Progress& progress) = 0;
};

}  // namespace warpbrot
