// Fits the colour settings that the user has left unset to a census of the view.
//
// The results are ordinary settings, and are stored as such. They are derived again only when a colour
// setting changes, so a stored picture keeps its colours whatever becomes of these rules.
#pragma once

#include <optional>
#include <span>

#include "model/style.h"

namespace warpbrot {

// Sets every setting that can be fitted to follow a census that is still to be taken.
void leave_to_fit(Style& style);
// Keeps the values that they have now.
void stop_fitting(Style& style);
// Whether a setting of this name can be fitted.
bool can_be_fitted(std::string_view name);

// Maps the method's values by these knots alone. Once the curve goes, as it does with the method, the fit
// takes over.
void map_by_curve(Style& style, std::vector<Knot> curve);

bool needs_census(const Style& style);

// Without a census, the fitted settings stay as they are.
void refit(Style& style);
Style fitted_to(Style style, Census census);

// One mapping for several views, as of a video. It is the last one's fit where that has its counts, and suits
// each of the others at theirs. Nothing in the result is left to fit. A census misses its picture's corners,
// so the last one's fit can be made to hold down to the count `least_kept`.
Style fitted_to_all(const Style& style, std::span<const Census> censuses,
                    std::optional<double> least_kept = {});

// Whether a style that was fitted to another view would show this one much worse than its own fit.
bool fits_badly(const Style& style, const Census& census);

// Where its median point lies in the palette at density 1 and offset 0. It is 0 if no point escaped.
double median_cycles(const Style& style, const Census& census);

// The offset at which the view's median point keeps its colour under another density.
double offset_keeping_colour(const Style& style, const Census& census, double density);

}  // namespace warpbrot
