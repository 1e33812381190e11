// The desktop's fonts, from fontconfig.
#pragma once

#include <optional>
#include <string>

namespace warpbrot::explorer {

struct FontFile {
  std::string path;
  int face;
};

// The TrueType font that stands for a family such as "sans-serif". Empty on a system without one.
std::optional<FontFile> system_font(const std::string& family);

}  // namespace warpbrot::explorer
