// What a warpbrot_settings holds. It is set by name, so that a new setting leaves the ABI as it is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/plan.h"

namespace warpbrot::api {

struct Settings {
  Recipe recipe;
  EngineOptions engine;
  bool automatic_iterations = false;

  // Returns notes about a place's file. Throws InputError, and then changes nothing.
  std::vector<std::string> set(std::string_view name, std::string_view value);
};

}  // namespace warpbrot::api
