// The text chunks of a PNG file.
#pragma once

#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text_file.h"
#include "model/view.h"

namespace warpbrot {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

struct PngText {
  std::string keyword;
  std::string text;
};

// Four bytes, as PNG stores a number.
std::string big_endian(std::size_t value);
std::uint32_t from_big_endian(std::string_view bytes);

// A whole chunk: length, type, data and checksum.
std::string png_chunk(std::string_view type, std::string_view data);
std::string png_text_chunk(const PngText& text);

// What a PNG says about itself.
struct PngLabels {
  std::optional<Size> size;         // empty if it is outside the limits
  std::optional<std::string> own;   // the first text under the main keyword
  std::vector<std::string> others;  // those under the other keywords
  std::string damage;               // why there may have been more
};

// Reads plain, compressed and international text, before and after the pixels, since editors that keep
// text store it in any of these ways. Keywords match in any letter case. Only a fault in the `own` text is an
// InputError, so other programs' text cannot spoil a location. `file` stands just past the signature.
PngLabels read_png_labels(std::istream& file, std::string_view own,
                          const std::vector<std::string_view>& others);

}  // namespace warpbrot
