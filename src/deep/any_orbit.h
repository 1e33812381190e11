// The references of Julia sets, higher powers, the Burning Ship and the Tricorn, by MPFR on one core.
#pragma once

#include "base/progress.h"
#include "deep/orbit_record.h"

namespace warpbrot::deep {

// In the precision of `centre`. The ending that it reports is that of the centre's own orbit.
OrbitRecord compute_any_orbit(const View& view, const BigComplex& centre, Progress& progress);

}  // namespace warpbrot::deep
