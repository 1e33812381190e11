#include "cpu/chunk.h"

namespace warpbrot::cpu {
namespace {

void iterate(const Chunk& chunk, const SimdScratch& scratch) {
  if (is_perturbed(chunk.method.precision))
    return chunk.grid.formula.is_classic() ? iterate_deep(chunk, scratch)
                                           : iterate_deep_formula(chunk, scratch);
  if (chunk.method.kernel == Kernel::scalar) return iterate_scalar(chunk);
  chunk.method.precision == Precision::f32x2 ? iterate_pairs(chunk) : iterate_simd(chunk, scratch);
}

}  // namespace

void fill_chunk(const Chunk& chunk, const SimdScratch& scratch, const Texture& texture,
                const Milestone* milestones) {
  iterate(
      {chunk.method, chunk.grid, chunk.patch, chunk.field.limited_to(Channels::tracked()), chunk.progress},
      scratch);
  if (!Channels::tracked().has(chunk.field.channels())) study_orbits(chunk, texture, milestones);
}

}  // namespace warpbrot::cpu
