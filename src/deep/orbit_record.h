// All that is kept of a reference orbit, and the pass that gathers it.
#pragma once

#include "deep/ending_rules.h"
#include "deep/orbit_source.h"
#include "deep/packed_orbit.h"

namespace warpbrot::deep {

struct OrbitFindings {
  OrbitEnd end;
  Lap lap;                                  // to where it came nearest to 0
  double log2_interior_radius = -HUGE_VAL;  // no c so near the orbit's escapes
  // As in TableSpans, for other formulas than the classic one.
  int critical_length = 0;
  int first_index = 0;
  std::uint64_t serves_limit = UINT64_MAX;  // the view's, if it cut an orbit short
};

struct OrbitRecord {
  PackedOrbit orbit;
  std::vector<std::uint8_t> crowding = {};  // for each block of steps, log2 of the most that any of them has
  EscapeTies ties = {};
  OrbitFindings findings = {};
  std::vector<Partwise<double>> values = {};  // of any other formula, from index 0 on, in place of `orbit`

  [[nodiscard]] int length() const {
    return values.empty() ? orbit.length() : static_cast<int>(values.size()) - 1;
  }
};

// Throws if an orbit that has taken so many steps may not take as many again.
void require_room_for_more(std::uint64_t steps, double bytes_per_step);

class OrbitRecorder {
 public:
  // For the orbit of the view's centre, which is about c. It fills an empty record, but for the ties.
  OrbitRecorder(const View& view, OrbitRecord& record);

  // Takes the next values until the orbit ends, at the view's limit if not before. Returns whether it has.
  bool take(std::span<const FloatExp64> values);
  // The same for all of an earlier record's values.
  bool take(const PackedOrbit& orbit);

 private:
  bool look_for_trap();
  void finish(OrbitEnd end);

  OrbitRecord& record_;
  EndingRules rules_;
  Crowding crowding_;
  std::uint64_t limit_;
  double log2_radius_;
  // Traps are sought at each power of two, if the derivative by Z_1 peaked lower than before the last.
  std::uint64_t next_look_ = 256;
  int peak_ = -exponent_limit;
  int peak_before_ = exponent_limit;
};

}  // namespace warpbrot::deep
