// The kernels of packet-inl.h for the classic formula, compiled for each instruction set.
#include "cpu/chunk.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/deep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/packet-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

void deep(const Chunk& chunk, void* scratch) {
  iterate_perturbed<Mandelbrot>(chunk, scratch);
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(deep);

void iterate_deep(const Chunk& chunk, const SimdScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(deep)(chunk, scratch.data());
}

}  // namespace warpbrot::cpu
#endif
