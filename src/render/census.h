// A small sample of a view, to which its colours are fitted.
#pragma once

#include "render/plan.h"

namespace warpbrot {

// Of a square as high as the view, whatever its size. Any back end gives the same. A reference that is quick
// to compute is computed for the square itself; otherwise the one `at_hand` serves, if it can.
Census take_census(const Recipe& recipe, const Plan& plan, const GridMaker& at_hand, Progress& progress);

// Takes one if the style needs it, and fits the style to it.
void fit_colours(Recipe& recipe, const Plan& plan, Progress& progress);

// A census is of the crossings of so many columns and rows, which these find in a picture.
constexpr int census_side = 24;
int census_column(const View& view, int column);
int census_row(const View& view, int row);

// From a whole picture's field, which has the tracked channels and the texture, if there is one.
Census census_of(const FieldSpan& field, const View& view, const Shading& shading);

}  // namespace warpbrot
