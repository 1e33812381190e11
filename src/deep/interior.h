// Proofs that pixels never escape, made once from the reference in place of iterating each to the limit.
#pragma once

#include <optional>

#include "deep/derivatives.h"
#include "deep/packed_orbit.h"
#include "fractal/grid.h"

namespace warpbrot::deep {

// Looks near the orbit's end for a disc that some number of steps maps into itself, for every c within
// 2^log2_reach of the orbit's, and that all their orbits enter. Returns the index of the disc's centre.
// The cycle's period is likely to be a small multiple of `base_period`.
std::optional<int> find_trap(const PackedOrbit& orbit, std::uint64_t base_period, double log2_reach);

// The test for the cardioid and the largest disc of the minibrot that this lap belongs to, for a grid in
// units of 2^exponent. It proves nothing where the lap is too far from z^2 + c.
InteriorTest minibrot_test(const Lap& lap, double log2_reach, double log2_spacing, int exponent,
                           bool in_floats);

}  // namespace warpbrot::deep
