// Writes the chunks of a PNG file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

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
void append_png_chunk(std::string& file, std::string_view type, std::string_view data);
std::string png_text_chunk(const PngText& text);

// All that comes before the pixels of an RGB picture.
std::string png_opening(int width, int height, std::span<const PngText> texts, int depth = 8,
                        std::optional<int> dpi = {});

}  // namespace warpbrot
