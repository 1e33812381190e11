// The colours of an entry in a Fractint parameter file.
#pragma once

#include <string>
#include <vector>

#include "io/locations/par_entries.h"
#include "model/recipe.h"

namespace warpbrot {

// By their numbers; empty if the entry names a map or has none. Throws InputError, with the line.
std::vector<std::uint32_t> fractint_palette(const ParEntry& entry);

// Gives each count Fractint's colour for it, blended. Returns false if the entry has no palette.
bool apply_fractint_colours(const ParEntry& entry, Recipe& recipe, std::vector<std::string>& notes);

}  // namespace warpbrot
