// The text chunks of a PNG file.
#pragma once

#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "io/text_file.h"

namespace warpbrot {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

struct PngText {
  std::string keyword;
  std::string text;
};

// A whole chunk: length, type, data and checksum.
std::string png_chunk(std::string_view type, std::string_view data);
std::string png_text_chunk(const PngText& text);

// Reads plain, compressed and international text, before and after the pixels, since editors that keep
// text store it in any of these ways. Only chunks with one of the `keywords`, in any letter case, are read,
// so other programs' text cannot spoil a location. `file` stands just past the signature. Throws InputError.
std::vector<PngText> read_png_texts(std::istream& file, const std::vector<std::string_view>& keywords);

}  // namespace warpbrot
