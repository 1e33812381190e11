// `profile abs`: the Burning Ship's absolute value as a branch and as a select.
#pragma once

#include "lab/bench/lab.h"

namespace warpbrot::lab {

// Fills in lab.report.
void profile_absolute_value(Lab& lab);

// What the files of this experiment share. The rows are the branch, the short if and the select.
void measure_absolute_value_on_gpu(Lab& lab, const Grid& grid, const Field& counts, Table& table);

}  // namespace warpbrot::lab
