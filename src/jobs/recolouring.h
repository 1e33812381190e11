// A picture from a stored field, on the CPU and without iterating.
#pragma once

#include <optional>
#include <string>

#include "io/locations/stored_field.h"
#include "jobs/picture_source.h"

namespace warpbrot {

// Why the field cannot give this picture, whatever its channels; empty if it is of the same samples.
std::optional<std::string> why_field_is_no_use(const StoredField& field, const Recipe& recipe);

// The rest need a field that is prepared.

// Of the field's view, for these colours.
Census census_of_stored(const StoredField& field, const Shading& shading, int threads);

// Fits the style as a render from scratch would.
void fit_to_stored(Style& style, const StoredField& field, const Census& census);

// The time to read the field is given as the time to iterate. The field must outlive it.
PictureSource recolouring_source(const Recipe& recipe, const StoredField& field, int threads);

}  // namespace warpbrot
