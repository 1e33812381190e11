// The CPU kernels work a chunk at a time: few enough samples that everything about them stays in cache.
#pragma once

#include <array>
#include <memory>

#include "fractal/routes.h"
#include "model/engine.h"

namespace warpbrot::cpu {

constexpr int chunk_samples = 2048;

// Working memory for `simd`, kept from one chunk to the next. One for each thread.
class SimdScratch {
 public:
  static constexpr std::size_t bytes = std::size_t{256} * chunk_samples;

  [[nodiscard]] void* data() const { return storage_->bytes.data(); }

 private:
  struct alignas(128) Storage {
    std::array<std::byte, SimdScratch::bytes> bytes;
  };
  std::unique_ptr<Storage> storage_ = std::make_unique_for_overwrite<Storage>();
};

struct Chunk {
  const Method& method;
  const Grid& grid;
  Patch patch;
  FieldSpan field;  // with rows packed
  Progress& progress;
};

// Runs the method's kernel, and then the studies that the field's channels need.
void fill_chunk(const Chunk& chunk, const SimdScratch& scratch, const Texture& texture,
                const Milestone* milestones);

void iterate_scalar(const Chunk& chunk);
void iterate_simd(const Chunk& chunk, const SimdScratch& scratch);
void iterate_pairs(const Chunk& chunk);
// Either kernel, for a perturbed view: of the classic formula, and of any other.
void iterate_deep(const Chunk& chunk, const SimdScratch& scratch);
void iterate_deep_formula(const Chunk& chunk, const SimdScratch& scratch);

// Fills the studied channels, once the counts are there.
void study_orbits(const Chunk& chunk, const Texture& texture, const Milestone* milestones);

}  // namespace warpbrot::cpu
