// The kernels of packet-inl.h for the other formulas, compiled for each instruction set.
#include "cpu/chunk.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/deep_formula.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/packet-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

void deep_formula(const Chunk& chunk, void* scratch) {
  iterate_perturbed<AnyFormula>(chunk, scratch);
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(deep_formula);

void iterate_deep_formula(const Chunk& chunk, const SimdScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(deep_formula)(chunk, scratch.data());
}

}  // namespace warpbrot::cpu
#endif
