// PLACE on the command line: a scene's name or a file.
#pragma once

#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "io/locations/released_reading.h"
#include "model/recipe.h"

namespace warpbrot {

class ExrReader;

struct Place {
  Recipe recipe;
  std::vector<std::string> notes;  // what the file asked for that is not followed
  std::string kf_text = {};        // the settings of Kalles Fraktaler, if it is from there
  bool has_own_colours = false;    // those of another program, which are followed unasked
  ReleasedReading released = {};
};

// A scene's name wins over a file of the same name; "./home" is the file, and FILE:NAME an entry of a .par.
// `size` replaces the place's own; it is given here because a XaoS file's zoom depends on it. Throws
// InputError.
Place load_place(const std::string& name_or_path, std::optional<Size> size = {});

// The same, from a file's content, which alone tells its format.
Place read_place(std::istream& file, std::optional<Size> size = {}, std::string_view entry = {});

// Whether a file that starts with these bytes, at least 8 of them, is a picture that may hold a place.
bool starts_a_picture(std::string_view start);

Place read_exr_place(const ExrReader& file, std::optional<Size> size = {});
// Whether it has any channel of a field. It may have only colours.
bool has_exr_field(const ExrReader& file);

}  // namespace warpbrot
