// Fractint's parameter files, as Iterated Dynamics reads them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/locations/place.h"

namespace warpbrot {

// The entry of that name, or the only one, in its own colours. Throws InputError, with the line.
Place read_par(std::string_view text, std::string_view name = {});
std::vector<std::string> drawable_par_entries(std::string_view text);

}  // namespace warpbrot
