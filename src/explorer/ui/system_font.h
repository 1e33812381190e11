// The desktop's fonts, from fontconfig.
#pragma once

#include <string>
#include <vector>

namespace warpbrot::explorer {

struct FontFile {
  std::string path;
  int face;
  std::u32string letters;  // that it is the best font for
};

// The fonts that draw these letters for a family such as "sans-serif". Letters that none has are left out.
std::vector<FontFile> system_fonts(const std::string& family, std::u32string letters);

}  // namespace warpbrot::explorer
