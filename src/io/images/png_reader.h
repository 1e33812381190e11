// Reads PNGs, through libpng.
#pragma once

#include <istream>
#include <optional>
#include <string_view>
#include <vector>

#include "io/images/png_text.h"
#include "model/image.h"
#include "model/view.h"

namespace warpbrot {

// What a PNG says about itself.
struct PngLabels {
  std::optional<Size> size;  // empty if it is outside the limits
  std::vector<PngText> texts;
  std::string damage;  // empty if every chunk was there, with the right checksum

  // The texts under this keyword, in any letter case.
  [[nodiscard]] std::vector<std::string_view> under(std::string_view keyword) const;
};

// Reads plain, compressed and international text, before and after the pixels, since editors that keep text
// store it in any of these ways. It decodes no pixel, and it keeps what it could read of a damaged file. If
// text under `enough` comes before the pixels, it reads no further. `file` stands just past the signature.
PngLabels read_png_labels(std::istream& file, std::string_view enough = {});

// Empty if it is damaged.
std::optional<Image> decode_png_pixels(std::string_view bytes);

}  // namespace warpbrot
