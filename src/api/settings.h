// A warpbrot_settings is set by name, so that a new setting leaves the ABI as it is.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/settings.h"

namespace warpbrot::api {

struct GivenSettings : Settings {
  // Those of re, im and zoom that a caller or a place has chosen. The rest follow the formula's first view.
  std::set<std::string_view> placed;
};

// Returns notes about a place's file. Throws InputError, and then changes nothing.
std::vector<std::string> set(GivenSettings& settings, std::string_view name, std::string_view value);

}  // namespace warpbrot::api
