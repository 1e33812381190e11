// Runs single PTX instructions on awkward operands, and prints a hash of each one's results. instructions.txt
// is what a real GPU printed, so it judges the simulator independently.
#include <cstdint>
#include <cstdio>
#include <iterator>

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// Each is read as an integer of any width, a half, a float or a double, from its low bits.
__constant__ u64 operands[32] = {
    0x0000000000000000, 0x0000000000000001, 0xffffffffffffffff, 0x8000000080008000, 0x7fffffff7fff7fff,
    0x3ff000003f800000, 0xbff80000bfc00000, 0x4004000040200000, 0x7ff000007f800000, 0xfff00000ff800000,
    0x0000000000000007, 0x000000000000001f, 0x0000000000000020, 0x0000000000000041, 0x8000000000000000,
    0x0000000080000000, 0x000000007fffffff, 0x400921fb40490fdb, 0xc1e00000cf000001, 0x43f000004f800000,
    0x3fd555553eaaaaab, 0x000fffff007fffff, 0x7fefffff7f7fffff, 0x123456789abc3c00, 0xfedcba98c2f6c100,
    0x40effffe477ff000, 0x3e70000033800000, 0x0000000000000808, 0x3fe000003f000000, 0x0000000000003210,
    0xc00c0000c0603555, 0x00ff00ff00ff7bff};

// Any NaN may stand for another.
enum Result { bits, f16, f16x2, bf16, f32, f64 };

__device__ u64 canonical(u64 x, Result result) {
  const auto half = [](u64 h) { return (h & 0x7fff) > 0x7c00 ? 0x7fff : h & 0xffff; };
  if (result == f16) return half(x);
  if (result == f16x2) return half(x) | half(x >> 16) << 16;
  if (result == bf16 && (x & 0x7fff) > 0x7f80) return 0x7fff;
  if (result == f32 && (x & 0x7fffffff) > 0x7f800000) return 0x7fffffff;
  return result == f64 && x << 1 > 0xffe0000000000000 ? ~0ULL : x;
}

__device__ unsigned long long hashes[512];
__device__ u64 cells[32 * 32];

__device__ __noinline__ void record(int which, u64 value, Result result) {
  const u64 mixed = (canonical(value, result) + blockIdx.x * 32 + threadIdx.x) * 0x9e3779b97f4a7c15;
  atomicAdd(&hashes[which], (mixed ^ mixed >> 29) * (2 * (blockIdx.x * 32 + threadIdx.x) + 1));
}

// In the text, the operands are x, y and z with their width, as in x32, and the result is d16, d32 or d64. p
// is a predicate of x and y, q is free, n is y32 but never 0 or -1, and m points to a word that holds z64.
#define EVERY_CASE(X)                                                        \
  X(bits, "add.s16 d16, x16, y16;")                                          \
  X(bits, "mul.hi.s16 d16, x16, y16;")                                       \
  X(bits, "min.s16 d16, x16, y16;")                                          \
  X(bits, "max.u16 d16, x16, y16;")                                          \
  X(bits, "shl.b16 d16, x16, y32;")                                          \
  X(bits, "shr.u16 d16, x16, y32;")                                          \
  X(bits, "shr.s16 d16, x16, y32;")                                          \
  X(bits, "abs.s16 d16, x16;")                                               \
  X(bits, "add.s32 d32, x32, y32;")                                          \
  X(bits, "sub.s32 d32, x32, y32;")                                          \
  X(bits, "mul.lo.s32 d32, x32, y32;")                                       \
  X(bits, "mul.hi.s32 d32, x32, y32;")                                       \
  X(bits, "mul.hi.u32 d32, x32, y32;")                                       \
  X(bits, "min.s32 d32, x32, y32;")                                          \
  X(bits, "max.u32 d32, x32, y32;")                                          \
  X(bits, "and.b32 d32, x32, y32;")                                          \
  X(bits, "or.b32 d32, x32, y32;")                                           \
  X(bits, "xor.b32 d32, x32, y32;")                                          \
  X(bits, "shl.b32 d32, x32, y32;")                                          \
  X(bits, "shr.u32 d32, x32, y32;")                                          \
  X(bits, "shr.s32 d32, x32, y32;")                                          \
  X(bits, "abs.s32 d32, x32;")                                               \
  X(bits, "add.s64 d64, x64, y64;")                                          \
  X(bits, "sub.s64 d64, x64, y64;")                                          \
  X(bits, "mul.lo.s64 d64, x64, y64;")                                       \
  X(bits, "mul.hi.s64 d64, x64, y64;")                                       \
  X(bits, "mul.hi.u64 d64, x64, y64;")                                       \
  X(bits, "min.s64 d64, x64, y64;")                                          \
  X(bits, "max.u64 d64, x64, y64;")                                          \
  X(bits, "and.b64 d64, x64, y64;")                                          \
  X(bits, "or.b64 d64, x64, y64;")                                           \
  X(bits, "xor.b64 d64, x64, y64;")                                          \
  X(bits, "shl.b64 d64, x64, y32;")                                          \
  X(bits, "shr.u64 d64, x64, y32;")                                          \
  X(bits, "shr.s64 d64, x64, y32;")                                          \
  X(bits, "abs.s64 d64, x64;")                                               \
  X(bits, "neg.s32 d32, x32;")                                               \
  X(bits, "not.b64 d64, x64;")                                               \
  X(bits, "cnot.b32 d32, x32;")                                              \
  X(bits, "div.s32 d32, x32, n;")                                            \
  X(bits, "div.u32 d32, x32, n;")                                            \
  X(bits, "rem.s32 d32, x32, n;")                                            \
  X(bits, "rem.u32 d32, x32, n;")                                            \
  X(bits, "cvt.s64.s32 d64, n; div.s64 d64, x64, d64;")                      \
  X(bits, "cvt.s64.s32 d64, n; rem.u64 d64, x64, d64;")                      \
  X(bits, "mul.wide.s32 d64, x32, y32;")                                     \
  X(bits, "mul.wide.u16 d32, x16, y16;")                                     \
  X(bits, "mad.wide.u32 d64, x32, y32, z64;")                                \
  X(bits, "mad.lo.s32 d32, x32, y32, z32;")                                  \
  X(bits, "mad.hi.s32 d32, x32, y32, z32;")                                  \
  X(bits, "mul24.lo.s32 d32, x32, y32;")                                     \
  X(bits, "mul24.hi.u32 d32, x32, y32;")                                     \
  X(bits, "mad24.lo.u32 d32, x32, y32, z32;")                                \
  X(bits, "add.sat.s32 d32, x32, y32;")                                      \
  X(bits, "sad.s32 d32, x32, y32, z32;")                                     \
  X(bits, "popc.b32 d32, x32;")                                              \
  X(bits, "popc.b64 d32, x64;")                                              \
  X(bits, "clz.b32 d32, x32;")                                               \
  X(bits, "clz.b64 d32, x64;")                                               \
  X(bits, "brev.b32 d32, x32;")                                              \
  X(bits, "brev.b64 d64, x64;")                                              \
  X(bits, "bfind.u32 d32, x32;")                                             \
  X(bits, "bfind.s64 d32, x64;")                                             \
  X(bits, "bfind.shiftamt.u32 d32, x32;")                                    \
  X(bits, "bfe.u32 d32, x32, y32, z32;")                                     \
  X(bits, "bfe.s32 d32, x32, y32, z32;")                                     \
  X(bits, "bfe.u64 d64, x64, 30, 9;")                                        \
  X(bits, "bfi.b32 d32, x32, z32, y32, 9;")                                  \
  X(bits, "bfi.b64 d64, x64, y64, 28, 9;")                                   \
  X(bits, "prmt.b32 d32, x32, y32, z32;")                                    \
  X(bits, "lop3.b32 d32, x32, y32, z32, 0xe8;")                              \
  X(bits, "shf.l.wrap.b32 d32, x32, y32, z32;")                              \
  X(bits, "shf.r.clamp.b32 d32, x32, y32, z32;")                             \
  X(bits, "dp4a.s32.s32 d32, x32, y32, z32;")                                \
  X(bits, "add.cc.u32 d32, x32, y32; addc.u32 d32, z32, 0;")                 \
  X(bits, "sub.cc.u64 d64, x64, y64; subc.u64 d64, z64, 0;")                 \
  X(bits, "mad.lo.cc.u32 d32, x32, y32, z32; madc.hi.u32 d32, x32, y32, 0;") \
  X(bits, "selp.b64 d64, y64, z64, p;")                                      \
  X(bits, "mov.b64 d64, {x32, y32};")                                        \
  X(bits, "mov.b32 {_, d16}, x32;")                                          \
  X(f32, "add.rn.f32 d32, x32, y32;")                                        \
  X(f32, "sub.rz.f32 d32, x32, y32;")                                        \
  X(f32, "mul.rm.f32 d32, x32, y32;")                                        \
  X(f32, "div.rn.f32 d32, x32, y32;")                                        \
  X(f32, "div.rp.f32 d32, x32, y32;")                                        \
  X(f32, "min.f32 d32, x32, y32;")                                           \
  X(f32, "max.f32 d32, x32, y32;")                                           \
  X(f32, "copysign.f32 d32, x32, y32;")                                      \
  X(f32, "fma.rn.f32 d32, x32, y32, z32;")                                   \
  X(f32, "fma.rz.f32 d32, x32, y32, z32;")                                   \
  X(f32, "neg.f32 d32, x32;")                                                \
  X(f32, "abs.f32 d32, x32;")                                                \
  X(f32, "sqrt.rn.f32 d32, x32;")                                            \
  X(f32, "rcp.rn.f32 d32, x32;")                                             \
  X(f32, "cvt.rni.f32.f32 d32, x32;")                                        \
  X(f32, "cvt.rzi.f32.f32 d32, x32;")                                        \
  X(f32, "cvt.rmi.f32.f32 d32, x32;")                                        \
  X(f32, "cvt.rpi.f32.f32 d32, x32;")                                        \
  X(bits, "cvt.rzi.s32.f32 d32, x32;")                                       \
  X(bits, "cvt.rni.u32.f32 d32, x32;")                                       \
  X(bits, "cvt.rmi.s64.f32 d64, x32;")                                       \
  X(bits, "cvt.rpi.u64.f32 d64, x32;")                                       \
  X(f32, "cvt.rn.f32.s32 d32, x32;")                                         \
  X(f32, "cvt.rz.f32.u64 d32, x64;")                                         \
  X(f32, "cvt.rp.f32.s64 d32, x64;")                                         \
  X(f64, "add.rn.f64 d64, x64, y64;")                                        \
  X(f64, "sub.rz.f64 d64, x64, y64;")                                        \
  X(f64, "mul.rm.f64 d64, x64, y64;")                                        \
  X(f64, "div.rn.f64 d64, x64, y64;")                                        \
  X(f64, "div.rp.f64 d64, x64, y64;")                                        \
  X(f64, "min.f64 d64, x64, y64;")                                           \
  X(f64, "max.f64 d64, x64, y64;")                                           \
  X(f64, "copysign.f64 d64, x64, y64;")                                      \
  X(f64, "fma.rn.f64 d64, x64, y64, z64;")                                   \
  X(f64, "fma.rz.f64 d64, x64, y64, z64;")                                   \
  X(f64, "neg.f64 d64, x64;")                                                \
  X(f64, "abs.f64 d64, x64;")                                                \
  X(f64, "sqrt.rn.f64 d64, x64;")                                            \
  X(f64, "rcp.rn.f64 d64, x64;")                                             \
  X(f64, "cvt.rni.f64.f64 d64, x64;")                                        \
  X(f64, "cvt.rzi.f64.f64 d64, x64;")                                        \
  X(f64, "cvt.rmi.f64.f64 d64, x64;")                                        \
  X(f64, "cvt.rpi.f64.f64 d64, x64;")                                        \
  X(bits, "cvt.rzi.s32.f64 d32, x64;")                                       \
  X(bits, "cvt.rni.u32.f64 d32, x64;")                                       \
  X(bits, "cvt.rmi.s64.f64 d64, x64;")                                       \
  X(bits, "cvt.rpi.u64.f64 d64, x64;")                                       \
  X(f64, "cvt.rn.f64.s32 d64, x32;")                                         \
  X(f64, "cvt.rz.f64.u64 d64, x64;")                                         \
  X(f64, "cvt.rp.f64.s64 d64, x64;")                                         \
  X(f32, "mul.ftz.f32 d32, x32, y32;")                                       \
  X(f32, "add.sat.f32 d32, x32, y32;")                                       \
  X(f32, "cvt.rn.f32.f64 d32, x64;")                                         \
  X(f32, "cvt.rm.f32.f64 d32, x64;")                                         \
  X(f64, "cvt.f64.f32 d64, x32;")                                            \
  X(f32, "cvt.sat.f32.f32 d32, x32;")                                        \
  X(f16, "cvt.rn.f16.f32 d16, x32;")                                         \
  X(f16, "cvt.rz.f16.f32 d16, x32;")                                         \
  X(f16, "cvt.rn.f16.f64 d16, x64;")                                         \
  X(f32, "cvt.f32.f16 d32, x16;")                                            \
  X(bf16, "cvt.rn.bf16.f32 d16, x32;")                                       \
  X(f16x2, "cvt.rn.f16x2.f32 d32, x32, y32;")                                \
  X(f16, "add.f16 d16, x16, y16;")                                           \
  X(f16x2, "mul.f16x2 d32, x32, y32;")                                       \
  X(f16x2, "fma.rn.f16x2 d32, x32, y32, z32;")                               \
  X(f16, "max.f16 d16, x16, y16;")                                           \
  X(bf16, "fma.rn.bf16 d16, x16, y16, z16;")                                 \
  X(bits, "cvt.s32.s8 d32, x32;")                                            \
  X(bits, "cvt.u64.u16 d64, x16;")                                           \
  X(bits, "cvt.s64.s32 d64, x32;")                                           \
  X(bits, "cvt.u16.u64 d16, x64;")                                           \
  X(bits, "cvt.sat.u8.s32 d32, x32;")                                        \
  X(bits, "cvt.rzi.s16.f32 d16, x32;")                                       \
  X(bits, "set.lt.u32.f32 d32, x32, y32;")                                   \
  X(bits, "setp.eq.b16 q, x16, y16; selp.b32 d32, 1, 0, q;")                 \
  X(bits, "setp.lt.s32 q, x32, y32; selp.b32 d32, 1, 0, q;")                 \
  X(bits, "setp.ge.u32 q, x32, y32; selp.b32 d32, 1, 0, q;")                 \
  X(bits, "setp.gt.s64 q, x64, y64; selp.b32 d32, 1, 0, q;")                 \
  X(bits, "setp.le.f32 q, x32, y32; selp.b32 d32, 1, 0, q;")                 \
  X(bits, "setp.ne.f32 q, x32, y32; selp.b32 d32, 1, 0, q;")                 \
  X(bits, "setp.geu.f32 q, x32, y32; selp.b32 d32, 1, 0, q;")                \
  X(bits, "setp.nan.f64 q, x64, y64; selp.b32 d32, 1, 0, q;")                \
  X(bits, "setp.ltu.f64 q, x64, y64; selp.b32 d32, 1, 0, q;")                \
  X(bits, "setp.lt.f16 q, x16, y16; selp.b32 d32, 1, 0, q;")                 \
  X(bits, "setp.lt.or.s32 q, y32, z32, !p; selp.b32 d32, 1, 0, q;")          \
  X(bits, "testp.finite.f32 q, x32; selp.b32 d32, 1, 0, q;")                 \
  X(bits, "not.pred q, p; selp.b32 d32, 1, 0, q;")                           \
  X(bits, "vote.sync.any.pred q, p, -1; selp.b32 d32, 1, 0, q;")             \
  X(bits, "vote.sync.all.pred q, p, -1; selp.b32 d32, 1, 0, q;")             \
  X(bits, "vote.sync.uni.pred q, p, -1; selp.b32 d32, 1, 0, q;")             \
  X(bits, "bar.red.or.pred q, 0, p; selp.b32 d32, 1, 0, q;")                 \
  X(bits, "shfl.sync.up.b32 d32, x32, y32, 0, -1;")                          \
  X(bits, "shfl.sync.down.b32 d32, x32, y32, 0x101f, -1;")                   \
  X(bits, "shfl.sync.bfly.b32 d32, x32, y32, 31, -1;")                       \
  X(bits, "shfl.sync.idx.b32 d32, x32, z32, 0x181f, -1;")                    \
  X(bits, "vote.sync.ballot.b32 d32, !p, -1;")                               \
  X(bits, "match.any.sync.b32 d32, x32, -1;")                                \
  X(bits, "match.all.sync.b64 d32, y64, -1;")                                \
  X(bits, "redux.sync.add.u32 d32, x32, -1;")                                \
  X(bits, "redux.sync.min.s32 d32, z32, -1;")                                \
  X(bits, "activemask.b32 d32;")                                             \
  X(bits, "bar.red.popc.u32 d32, 0, p;")                                     \
  X(bits, "ld.s8 d32, [m+1];")                                               \
  X(bits, "ld.v2.u16 {_, d16}, [m+4];")                                      \
  X(bits, "st.u8 [m+3], x32; ld.u64 d64, [m];")                              \
  X(bits, "atom.exch.b32 d32, [m], x32;")                                    \
  X(bits, "red.add.u32 [m], x32; ld.u64 d64, [m];")                          \
  X(bits, "red.min.s32 [m], x32; ld.u64 d64, [m];")                          \
  X(bits, "red.max.u32 [m], x32; ld.u64 d64, [m];")                          \
  X(bits, "red.inc.u32 [m], x32; ld.u64 d64, [m];")                          \
  X(bits, "red.dec.u32 [m], x32; ld.u64 d64, [m];")                          \
  X(bits, "red.and.b32 [m], x32; ld.u64 d64, [m];")                          \
  X(bits, "red.or.b32 [m], x32; ld.u64 d64, [m];")                           \
  X(bits, "red.xor.b64 [m], x64; ld.u64 d64, [m];")                          \
  X(bits, "red.add.u64 [m], x64; ld.u64 d64, [m];")                          \
  X(bits, "red.max.s64 [m], x64; ld.u64 d64, [m];")                          \
  X(bits, "atom.cas.b32 d32, [m], x32, y32; ld.u64 d64, [m];")               \
  X(f32, "red.add.f32 [m], x32; ld.b32 d32, [m];")                           \
  X(f64, "red.add.f64 [m], x64; ld.b64 d64, [m];")

#define RUN(result, text)                                                                                    \
  *cell = c;                                                                                                 \
  asm volatile(                                                                                              \
      "{ .reg .b64 x64, y64, z64, d64, m, t; .reg .b32 x32, y32, z32, d32, n; .reg .b16 x16, y16, z16, d16;" \
      ".reg .pred p, q; mov.b64 x64, %1; mov.b64 y64, %2; mov.b64 z64, %3; mov.b64 m, %4;"                   \
      "cvt.u32.u64 x32, x64; cvt.u32.u64 y32, y64; cvt.u32.u64 z32, z64; mov.b32 n, %5;"                     \
      "cvt.u16.u64 x16, x64; cvt.u16.u64 y16, y64; cvt.u16.u64 z16, z64; setp.lt.u32 p, x32, y32;"           \
      "mov.b64 d64, 0; mov.b32 d32, 0; mov.b16 d16, 0;" text                                                 \
      "cvt.u64.u32 t, d32; xor.b64 d64, d64, t; cvt.u64.u16 t, d16; xor.b64 %0, d64, t; }"                   \
      : "=l"(d)                                                                                              \
      : "l"(a), "l"(b), "l"(c), "l"(cell), "r"(divisor)                                                      \
      : "memory");                                                                                           \
  record(which++, d, result);

__global__ void run_every_case() {
  const u64 a = operands[threadIdx.x];
  const u64 b = operands[blockIdx.x];
  const u64 c = operands[(3 * threadIdx.x + 5 * blockIdx.x) % 32];
  const u32 divisor = static_cast<u32>(b) + 1 < 2 ? 3 : static_cast<u32>(b);
  u64* const cell = &cells[blockIdx.x * 32 + threadIdx.x];
  int which = 0;
  u64 d;
  EVERY_CASE(RUN)
}

#define NAME(result, text) text,

int main() {
  run_every_case<<<32, 32>>>();
  unsigned long long found[512];
  if (cudaMemcpyFromSymbol(found, hashes, sizeof found) != cudaSuccess) return 1;
  const char* const names[] = {EVERY_CASE(NAME)};
  for (std::size_t i = 0; i < std::size(names); ++i) std::printf("%016llx %s\n", found[i], names[i]);
}
