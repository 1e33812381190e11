#include "io/png_text.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/error.h"
#include "core/text.h"

namespace warpbrot {
namespace {

constexpr const char* too_much_text = "its text is past the limit of 16 MiB";
constexpr const char* damaged_text = "a text chunk in the PNG is damaged";

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::uint32_t from_big_endian(std::string_view bytes) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

std::uint32_t checksum(std::string_view type, std::string_view data) {
  const std::uint32_t of_type = libdeflate_crc32(0, type.data(), type.size());
  return data.empty() ? of_type : libdeflate_crc32(of_type, data.data(), data.size());
}

std::optional<std::string> read_bytes(std::istream& file, std::size_t count) {
  std::string bytes(count, '\0');
  if (!file.read(bytes.data(), static_cast<std::streamsize>(count))) return std::nullopt;
  return bytes;
}

std::string inflated(std::string_view compressed) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  for (std::size_t room = 4096; room <= max_text_bytes; room *= 4) {
    std::string text(room, '\0');
    std::size_t size = 0;
    const auto result = libdeflate_zlib_decompress(decompressor.get(), compressed.data(), compressed.size(),
                                                   text.data(), room, &size);
    if (result == LIBDEFLATE_SUCCESS) return text.substr(0, size);
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) throw InputError(damaged_text);
  }
  throw InputError(too_much_text);
}

std::string_view take(std::string_view& data, std::size_t count) {
  if (count > data.size()) throw InputError(damaged_text);
  const std::string_view taken = data.substr(0, count);
  data.remove_prefix(count);
  return taken;
}

std::string_view take_terminated(std::string_view& data) {
  const std::string_view taken = take(data, data.find('\0'));
  data.remove_prefix(1);
  return taken;
}

bool starts_with_any(std::string_view data, const std::vector<std::string_view>& keywords) {
  const std::string found = lower_case(data.substr(0, data.find('\0')));
  return std::any_of(keywords.begin(), keywords.end(),
                     [&](std::string_view keyword) { return lower_case(keyword) == found; });
}

PngText decode_text(std::string_view type, std::string_view data) {
  const std::string keyword(take_terminated(data));
  bool compressed = type == "zTXt";
  if (compressed) take(data, 1);  // the method, of which there is one
  if (type == "iTXt") {
    compressed = take(data, 2).front() != 0;
    take_terminated(data);  // the language
    take_terminated(data);  // the keyword in that language
  }
  return {keyword, compressed ? inflated(data) : std::string(data)};
}

}  // namespace

std::string png_chunk(std::string_view type, std::string_view data) {
  return big_endian(data.size()).append(type).append(data).append(big_endian(checksum(type, data)));
}

std::string png_text_chunk(const PngText& text) {
  return png_chunk("tEXt", text.keyword + '\0' + text.text);
}

std::vector<PngText> read_png_texts(std::istream& file, const std::vector<std::string_view>& keywords) {
  constexpr std::uint32_t longest_keyword = 79;
  std::vector<PngText> texts;
  std::size_t total = 0;
  while (const auto header = read_bytes(file, 8)) {
    const std::uint32_t size = from_big_endian(*header);
    const std::string type = header->substr(4);
    if (type == "IEND") return texts;
    const auto start = read_bytes(file, std::min(size, longest_keyword + 1));
    if (!start) break;
    const auto rest_size = static_cast<std::streamsize>(size - start->size());
    if ((type != "tEXt" && type != "zTXt" && type != "iTXt") || !starts_with_any(*start, keywords)) {
      file.ignore(rest_size + 4);
      continue;
    }
    if (size > max_text_bytes) throw InputError(too_much_text);
    const auto rest = read_bytes(file, rest_size);
    const auto stored_checksum = read_bytes(file, 4);
    if (!rest || !stored_checksum) break;
    const std::string data = *start + *rest;
    if (from_big_endian(*stored_checksum) != checksum(type, data)) throw InputError(damaged_text);
    texts.push_back(decode_text(type, data));
    total += texts.back().text.size() + sizeof(PngText);
    if (total > max_text_bytes) throw InputError(too_much_text);
  }
  // A picture that was cut short can still be drawn again from its text.
  if (texts.empty()) throw InputError("the PNG is cut short");
  return texts;
}

}  // namespace warpbrot
