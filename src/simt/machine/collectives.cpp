// What lanes do together: shuffles, votes, matches, reductions and barriers. The lanes that an instruction
// names have joined by the time that it runs, since the lowest address always runs first.
#include "simt/machine/lanewise.h"

namespace warpbrot::simt {
namespace {

enum class Shuffle { up, down, bfly, idx };

void shuffle(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const Lanes values = warp[op.from[0]];
  LaneMask in_range = 0;
  for_each_lane(lanes, [&](int lane) {
    const auto by = static_cast<int>(warp[op.from[1]][lane] & 31);
    const auto bounds = static_cast<int>(warp[op.from[2]][lane]);
    const int segment = bounds >> 8 & 31;
    const int limit = (lane & segment) | (bounds & 31 & ~segment);
    const auto mode = static_cast<Shuffle>(op.variant);
    const int source = mode == Shuffle::up     ? lane - by
                       : mode == Shuffle::down ? lane + by
                       : mode == Shuffle::bfly ? lane ^ by
                                               : (lane & segment) | (by & ~segment);
    const bool valid = mode == Shuffle::up ? source >= limit : source <= limit;
    in_range |= static_cast<LaneMask>(valid) << lane;
    warp[op.to[0]][lane] = values[valid ? source : lane];
  });
  warp.set_mask(op.to[1], lanes, in_range);
}

LaneMask members_for(const SimulatedWarp& warp, const Op& op, LaneMask lanes, int lane) {
  return lanes & static_cast<LaneMask>(warp[op.from[1]][lane]);
}

enum class Vote { all, any, uni, ballot };

void vote(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const LaneMask votes = op.source_negated ? ~warp.mask(op.from[0]) : warp.mask(op.from[0]);
  const auto mode = static_cast<Vote>(op.variant);
  for_each_lane(lanes, [&](int lane) {
    const LaneMask members = members_for(warp, op, lanes, lane);
    const LaneMask ayes = votes & members;
    const bool carried = mode == Vote::any ? ayes != 0 : ayes == members || (mode == Vote::uni && ayes == 0);
    if (mode == Vote::ballot)
      warp[op.to[0]][lane] = ayes;
    else
      warp.set_mask(op.to[0], 1U << lane, carried ? ~0U : 0);
  });
}

// `variant` is 1 for match.all.
void match(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const Lanes values = warp[op.from[0]];
  for_each_lane(lanes, [&](int lane) {
    const LaneMask members = members_for(warp, op, lanes, lane);
    LaneMask alike = 0;
    for_each_lane(members, [&](int other) {
      alike |= static_cast<LaneMask>(extended(values[other] ^ values[lane], op.type) == 0) << other;
    });
    warp[op.to[0]][lane] = op.variant == 0 || alike == members ? alike : 0;
    warp.set_mask(op.to[1], 1U << lane, alike == members ? ~0U : 0);
  });
}

void reduce(SimulatedWarp& warp, const Op& op, LaneMask lanes) {
  const Lanes values = warp[op.from[0]];
  for_each_lane(lanes, [&](int lane) {
    const auto value = [&](int of) { return static_cast<s64>(extended(values[of], op.type)); };
    s64 total = value(lane);
    for_each_lane(members_for(warp, op, lanes, lane) & ~(1U << lane), [&](int other) {
      const s64 b = value(other);
      total = std::array{
          total + b, std::min(total, b), std::max(total, b), total & b, total | b, total ^ b}[op.variant];
    });
    warp[op.to[0]][lane] = total;
  });
}

enum class BarrierReduction { none, popc, all, any };

Handler barrier_handler(const ptx::Instruction& in, Op& op) {
  if (in.has("warp")) return do_nothing;
  // Barriers for part of a block, and those that do not wait, have further operands or other modifiers.
  const bool reduces = in.has("red");
  if (in.has("cluster") || (!in.has("sync") && !reduces) || in.operands.size() != (reduces ? 3U : 1U))
    return nullptr;
  op.control = Control::barrier;
  op.variant = 1 + modifier_among(in, {"popc", "and", "or"});
  return [](SimulatedWarp& /*warp*/, const Op& /*op*/, LaneMask /*lanes*/) {};  // the block completes it
}

}  // namespace

void finish_barrier_reduction(SimulatedWarp& warp, const Op& op, LaneMask lanes, int true_threads,
                              int threads) {
  const auto mode = static_cast<BarrierReduction>(op.variant);
  if (mode == BarrierReduction::popc)
    for_each_lane(lanes, [&](int lane) { warp[op.to[0]][lane] = true_threads; });
  if (mode == BarrierReduction::all) warp.set_mask(op.to[0], lanes, true_threads == threads ? ~0U : 0);
  if (mode == BarrierReduction::any) warp.set_mask(op.to[0], lanes, true_threads > 0 ? ~0U : 0);
}

Handler collective_handler(const ptx::Instruction& in, Op& op) {
  const std::string& name = in.opcode;
  if (name == "bar" || name == "barrier") return barrier_handler(in, op);
  if (name == "activemask") {
    return [](SimulatedWarp& warp, const Op& of, LaneMask lanes) {
      for_each_lane(lanes, [&](int lane) { warp[of.to[0]][lane] = lanes; });
    };
  }
  if (!in.has("sync") || op.type == ptx::Type::none || ptx::is_float(op.type)) return nullptr;
  const auto with_mode = [&](Handler handler, std::initializer_list<std::string_view> modes) {
    op.variant = modifier_among(in, modes);
    return op.variant >= 0 ? handler : nullptr;
  };
  if (name == "shfl") return with_mode(shuffle, {"up", "down", "bfly", "idx"});
  if (name == "vote") return with_mode(vote, {"all", "any", "uni", "ballot"});
  if (name == "match") return with_mode(match, {"any", "all"});
  return name == "redux" && ptx::bytes_of(op.type) == 4
             ? with_mode(reduce, {"add", "min", "max", "and", "or", "xor"})
             : nullptr;
}

}  // namespace warpbrot::simt
