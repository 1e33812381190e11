#include "deep/orbit_record.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/memory.h"
#include "base/tiling.h"
#include "deep/interior.h"
#include "fractal/deep_tables.h"

namespace warpbrot::deep {

void require_room_for_more(std::uint64_t steps, double bytes_per_step) {
  // Indices are ints, with room for a skip's length on top.
  constexpr std::uint64_t longest_orbit = 1 << 29;
  if (steps >= longest_orbit)
    throw InputError(fmt::format("the centre's orbit is longer than the limit of {} steps", longest_orbit));
  require_memory(bytes_per_step * static_cast<double>(steps),
                 fmt::format("a reference orbit of more than {} steps", steps));
}

OrbitRecorder::OrbitRecorder(const View& view, OrbitRecord& record)
    : record_(record), rules_(view), limit_(view.iterations), log2_radius_(log2_view_radius(view)) {}

bool OrbitRecorder::take(std::span<const FloatExp64> values) {
  const Lap& lap = rules_.lap();
  while (!values.empty()) {
    const std::uint64_t before = lap.steps;
    const auto some =
        values.first(std::min<std::uint64_t>(values.size(), std::min(next_look_, limit_) - before));
    record_.crowding.resize(divide_up<std::uint64_t>(before + some.size(), block_steps));
    std::optional<OrbitEnd> end;
    for (std::size_t i = 0; i < some.size() && !end; ++i) {
      end = rules_.after(some[i]);
      peak_ = larger(peak_, lap.by_first.exponent);
      std::uint8_t& most = record_.crowding[(before + i) / block_steps];
      most = static_cast<std::uint8_t>(larger(most, crowding_.after(lap)));
    }
    record_.orbit.append(some.first(lap.steps - before));
    values = values.subspan(some.size());

    if (!end && lap.steps == limit_) end = {Ending::limit, limit_};
    bool may_be_trapped = end && end->why == Ending::attracted;
    if (!end && lap.steps == next_look_) {
      may_be_trapped = peak_ < std::exchange(peak_before_, peak_);
      peak_ = -exponent_limit;
      next_look_ *= 2;
    }
    if (may_be_trapped && look_for_trap()) return true;
    if (end) {
      finish(*end);
      return true;
    }
  }
  return false;
}

bool OrbitRecorder::take(const PackedOrbit& orbit) {
  for (int stretch = 0; stretch < std::ssize(orbit.stretches()); ++stretch) {
    if (take(orbit.unpack(stretch))) return true;
  }
  return false;
}

bool OrbitRecorder::look_for_trap() {
  const std::optional<int> index = find_trap(record_.orbit, rules_.nearest().steps, log2_radius_);
  if (!index) return false;
  record_.findings.log2_interior_radius = log2_radius_;
  finish({Ending::trapped, static_cast<std::uint64_t>(*index)});
  return true;
}

void OrbitRecorder::finish(OrbitEnd end) {
  record_.findings.end = end;
  if (end.why == Ending::limit) record_.findings.serves_limit = limit_;
  record_.findings.lap = rules_.nearest();
  record_.orbit.cut_to(static_cast<int>(end.length));
  record_.crowding.resize(divide_up<std::uint64_t>(end.length, block_steps));
}

}  // namespace warpbrot::deep
