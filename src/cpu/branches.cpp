#include "cpu/branches.h"

#include "workloads/classic_parity.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/branches.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace warpbrot::cpu::HWY_NAMESPACE {

// Keeps a value, and the code that made it, where it is: not vectorised, and not moved behind a branch.
HWY_INLINE float pinned(float value) {
  auto bits = same_bits<std::uint32_t>(value);
  asm volatile("" : "+r"(bits));
  return same_bits<float>(bits);
}

void one_at_a_time(bool select, const Branching& branching, const float* in, float* out, unsigned first,
                   unsigned end) {
  const Branching rule = branching;
  for (unsigned i = first; i < end; ++i) {
    const int path = path_of(rule, i, in[i]);
    if (select) {
      const std::array<float, 2> both{pinned(side(0, in[i], rule.length)),
                                      pinned(side(1, in[i], rule.length))};
      out[i] = both[path];
    } else if (path % 2 == 0) {
      out[i] = pinned(side(path & ~1, in[i], rule.length));
    } else {
      out[i] = pinned(side(path | 1, in[i], rule.length));
    }
  }
}

// Eight vectors at once, to keep the FMA units busy.
constexpr int vectors = 8;
constexpr int group = vectors * lanes<float>;

void one_group(const Branching& branching, const float* in, float* out, unsigned first) {
  const Branching rule = branching;
  std::array<float, group> paths;
  for (int i = 0; i < group; ++i) paths[i] = static_cast<float>(path_of(rule, first + i, in[first + i]));
  for (int path = 0; path < rule.paths; ++path) {
    const Vector<float> constant = splat(path % 2 == 0 ? -side_constant(path) : side_constant(path));
    std::array<Vector<float>, vectors> values;
    for (int k = 0; k < vectors; ++k) values[k] = load(&in[first + k * lanes<float>]);
    for (int step = 0; step < rule.length; ++step) {
      for (auto& value : values)
        value = path % 2 == 0 ? mul_add(value, value, constant) : neg_mul_add(value, value, constant);
    }
    for (int k = 0; k < vectors; ++k) {
      const int at = k * lanes<float>;
      const auto chosen = hn::Eq(load(&paths[at]), splat(static_cast<float>(path)));
      store(hn::IfThenElse(chosen, values[k], load(&out[first + at])), &out[first + at]);
    }
  }
}

void branches(BranchForm form, const Branching& branching, const float* in, float* out, unsigned first,
              unsigned count) {
  const unsigned end = first + count;
  if (form == BranchForm::simd) {
    for (; first + group <= end; first += group) one_group(branching, in, out, first);
  }
  one_at_a_time(form == BranchForm::scalar_select, branching, in, out, first, end);
}

void classic(BranchForm form, const float* HWY_RESTRICT in, float* HWY_RESTRICT out, unsigned first,
             unsigned count) {
  const std::size_t end = std::size_t{first} + count;
  if (form == BranchForm::simd) {
    for (std::size_t i = first; i < end; ++i) out[i] = parity_with_if(static_cast<unsigned>(i), in[i]);
  } else {
    for (std::size_t i = first; i < end; ++i)
      out[i] = pinned(parity_with_if(static_cast<unsigned>(i), in[i]));
  }
}

}  // namespace warpbrot::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpbrot::cpu {

HWY_EXPORT(branches);
HWY_EXPORT(classic);

void run_branches(BranchForm form, const Branching& branching, const float* in, float* out, unsigned first,
                  unsigned count) {
  HWY_DYNAMIC_DISPATCH(branches)(form, branching, in, out, first, count);
}

void run_classic_parity(BranchForm form, const float* in, float* out, unsigned first, unsigned count) {
  HWY_DYNAMIC_DISPATCH(classic)(form, in, out, first, count);
}

}  // namespace warpbrot::cpu
#endif
