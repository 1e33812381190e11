#include "io/images/png_text.h"

#include <libdeflate.h>

#include <cmath>

namespace warpbrot {
namespace {

std::uint32_t checksum(std::string_view type, std::string_view data) {
  const std::uint32_t of_type = libdeflate_crc32(0, type.data(), type.size());
  return data.empty() ? of_type : libdeflate_crc32(of_type, data.data(), data.size());
}

}  // namespace

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::uint32_t from_big_endian(std::string_view bytes) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

void append_png_chunk(std::string& file, std::string_view type, std::string_view data) {
  constexpr std::size_t frames = 24;  // of this chunk and of an IEND, so that pixels are copied once
  file.reserve(file.size() + data.size() + frames);
  file.append(big_endian(data.size())).append(type).append(data).append(big_endian(checksum(type, data)));
}

std::string png_chunk(std::string_view type, std::string_view data) {
  std::string chunk;
  append_png_chunk(chunk, type, data);
  return chunk;
}

std::string png_text_chunk(const PngText& text) {
  return png_chunk("tEXt", text.keyword + '\0' + text.text);
}

std::string png_opening(int width, int height, std::span<const PngText> texts, int depth,
                        std::optional<int> dpi) {
  const std::string rgb{static_cast<char>(depth), 2, 0, 0, 0};
  std::string opening(png_signature);
  opening += png_chunk("IHDR", big_endian(width).append(big_endian(height)).append(rgb));
  if (dpi) {
    const std::string per_metre = big_endian(std::lround(*dpi / 0.0254));
    opening += png_chunk("pHYs", per_metre + per_metre + '\1');
  }
  for (const PngText& text : texts) opening += png_text_chunk(text);
  return opening;
}

}  // namespace warpbrot
