// PLACE on the command line: a scene's name or a file.
#pragma once

#include <string>
#include <vector>

#include "io/recipe.h"

namespace warpbrot {

struct Place {
  Recipe recipe;
  std::vector<std::string> notes;  // what the file asked for that is not followed
};

// A scene's name wins over a file of the same name; "./home" is the file. Throws InputError.
Place load_place(const std::string& name_or_path);

}  // namespace warpbrot
