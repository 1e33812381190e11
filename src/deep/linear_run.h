// What the builders of BLA tables share.
#pragma once

#include <bit>
#include <climits>

#include "base/tiling.h"
#include "deep/reference.h"
#include "model/table_source.h"

namespace warpbrot::deep {

// In place of a bound, for a run that no pixel may skip.
constexpr FloatExp64 never{1, 0, exponent_limit};

// Plain doubles cannot hold every coefficient; a skip that they cannot is never taken.
constexpr int largest_exponent = 1000;

// Of two normalised real numbers.
inline FloatExp64 greater(FloatExp64 a, FloatExp64 b) {
  return std::pair(a.exponent, a.re) > std::pair(b.exponent, b.re) ? a : b;
}

// By how many octaves the tolerance shrinks in a block.
inline int crowding_of(const OrbitRecord& record, int block) {
  constexpr int log2_free_crowding = 4;  // so many like steps may add up at the full tolerance
  return std::max(record.crowding[block] - log2_free_crowding, 0);
}

inline int blocks_of(const Reference& reference) {
  return divide_up(reference.length() - 1, block_steps);
}

// Without series.
inline TableSizes linear_sizes_for(const Reference& reference) {
  const int blocks = blocks_of(reference);
  const int levels =
      blocks == 0 ? 0 : static_cast<int>(std::bit_width(static_cast<unsigned>(blocks - 1))) + 1;
  return {reference.length(), levels, first_bla_of(blocks, levels), 0, !reference.record().ties.empty()};
}

// Joins a run up from those of the `lowest` level, and stores it and all the shorter ones within it.
template <typename N, typename Lowest, typename Store>
auto run_from(int block, int level, int lowest, int blocks, const Lowest& of_lowest, const Store& store)
    -> decltype(of_lowest(0)) {
  auto run =
      level == lowest ? of_lowest(block) : run_from<N>(block, level - 1, lowest, blocks, of_lowest, store);
  if (const int second = block + (1 << level) / 2; level > lowest && second < blocks)
    run = joined(run, run_from<N>(second, level - 1, lowest, blocks, of_lowest, store));
  if (std::is_same_v<N, Complex<double>>) run.forbid_beyond(largest_exponent);
  store(block, level, run);
  return run;
}

// For a run that is good while by_dz |dz| and by_dc |dc| are at most so much.
template <typename N>
BlaRadii radii_within(FloatExp64 by_dz, double most_by_dz, FloatExp64 by_dc, double most_by_dc) {
  constexpr int below_every_key = INT_MIN / 2;
  if (by_dz.exponent >= exponent_limit / 2) return {below_every_key, below_every_key};
  // A key sees only the larger part, which can be 0.71 of the length.
  const auto key = [](FloatExp64 share, double most) {
    return share.re == 0 ? INT_MAX : size_key(narrowed_to<N>({0.7 * most / share.re, 0, -share.exponent}));
  };
  return {key(by_dz, most_by_dz), key(by_dc, most_by_dc)};
}

template <typename N>
BlaRadii linear_radii(FloatExp64 by_dz, FloatExp64 by_dc) {
  const double tolerance = std::ldexp(1, log2_bla_tolerance);
  return radii_within<N>(by_dz, tolerance, by_dc, tolerance);
}

// The reference's values from index `first` on.
template <typename N>
void send_values(const Reference& reference, int first, std::span<const FloatExp64> values,
                 const typename TableSource<N>::Sink& sink) {
  const EscapeTies& ties = reference.record().ties;
  const double radius = reference.escape_radius();
  std::vector<N> orbit(values.size());
  std::ranges::transform(values, orbit.begin(), narrowed_to<N>);
  std::vector<N> excess(ties.empty() ? 0 : values.size());
  for (int i = 0; i < std::ssize(excess); ++i) {
    const double length = unscaled(length_of(values[i])).re;
    const FloatExp64 rounded{length * length - radius * radius, 0, 0};
    excess[i] = narrowed_to<N>(ties.contains(first + i) ? ties.at(first + i) : rounded);
  }
  sink({.first_index = first, .orbit = orbit, .excess = excess});
}

}  // namespace warpbrot::deep
