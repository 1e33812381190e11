// A warpbrot_settings is set by name, so that a new setting leaves the ABI as it is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/settings.h"

namespace warpbrot::api {

// Returns notes about a place's file. Throws InputError, and then changes nothing.
std::vector<std::string> set(Settings& settings, std::string_view name, std::string_view value);

}  // namespace warpbrot::api
