#include "io/images/png_text.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace warpbrot {
namespace {

constexpr const char* too_much_text = "its text is past the limit of 16 MiB";
constexpr const char* damaged_text = "a text chunk in the PNG is damaged";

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

std::optional<Size> size_in_header(std::string_view header) {
  if (header.size() < 8) return std::nullopt;
  const std::uint32_t width = from_big_endian(header);
  const std::uint32_t height = from_big_endian(header.substr(4));
  if (std::min(width, height) < 1 || std::max(width, height) > limits::side) return std::nullopt;
  return Size{static_cast<int>(width), static_cast<int>(height)};
}

std::string decode_text(std::string_view type, std::string_view data, std::uint32_t stored_checksum) {
  if (stored_checksum != checksum(type, data)) throw InputError(damaged_text);
  take_terminated(data);  // the keyword
  bool compressed = type == "zTXt";
  if (compressed) take(data, 1);  // the method, of which there is one
  if (type == "iTXt") {
    compressed = take(data, 2).front() != 0;
    take_terminated(data);  // the language
    take_terminated(data);  // the keyword in that language
  }
  return compressed ? inflated(data) : std::string(data);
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

std::string png_chunk(std::string_view type, std::string_view data) {
  return big_endian(data.size()).append(type).append(data).append(big_endian(checksum(type, data)));
}

std::string png_text_chunk(const PngText& text) {
  return png_chunk("tEXt", text.keyword + '\0' + text.text);
}

PngLabels read_png_labels(std::istream& file, std::string_view own,
                          const std::vector<std::string_view>& others) {
  constexpr std::uint32_t longest_keyword = 79;
  PngLabels labels;
  std::size_t total = 0;
  while (const auto header = read_bytes(file, 8)) {
    const std::uint32_t size = from_big_endian(*header);
    const std::string type = header->substr(4);
    if (type == "IEND") return labels;
    const auto start = read_bytes(file, std::min(size, longest_keyword + 1));
    if (!start) break;
    if (type == "IHDR") labels.size = size_in_header(*start);
    const bool is_text = type == "tEXt" || type == "zTXt" || type == "iTXt";
    const bool is_own = is_text && starts_with_any(*start, {own});
    const bool is_other = is_text && labels.damage.empty() && starts_with_any(*start, others);
    if (size > max_text_bytes && is_own) throw InputError(too_much_text);
    if (size > max_text_bytes && is_other) labels.damage = too_much_text;
    const auto rest_size = static_cast<std::streamsize>(size - start->size());
    if (size > max_text_bytes || (!is_own && !is_other)) {
      file.ignore(rest_size + 4);
      continue;
    }
    const auto rest = read_bytes(file, rest_size);
    const auto stored_checksum = read_bytes(file, 4);
    if (!rest || !stored_checksum) break;
    try {
      std::string text = decode_text(type, *start + *rest, from_big_endian(*stored_checksum));
      if (is_own) return {labels.size, std::move(text), {}, {}};
      total += text.size() + sizeof(std::string);
      if (total > max_text_bytes) throw InputError(too_much_text);
      labels.others.push_back(std::move(text));
    } catch (const InputError& cause) {
      if (is_own) throw;
      labels.damage = cause.what();
    }
  }
  // A picture that was cut short can still be drawn again from its text.
  labels.damage = "the PNG is cut short";
  return labels;
}

}  // namespace warpbrot
