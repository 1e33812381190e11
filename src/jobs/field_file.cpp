#include "jobs/field_file.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include "base/error.h"
#include "base/output_file.h"
#include "io/images/png_text.h"

namespace warpbrot {
namespace {

constexpr std::string_view field_signature = "Warpbrot field ";
constexpr char field_format = '1';
constexpr std::size_t values_in_a_block = 1 << 18;

template <typename Value>
using BitsOf = std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>;

std::string field_heading(Field& field, std::string_view label) {
  std::string heading =
      fmt::format("{}{} {} {}x{} count", field_signature, field_format, label, field.width, field.height);
  for (int i = 0; i < channel_count; ++i) {
    if (field.span().channels().has(i)) heading.append(",").append(channel_names[i]);
  }
  return heading + '\n';
}

template <typename Visit>
void for_each_block(Field& field, Visit visit) {
  for_each_array(field.span(), field.span(), [&](const auto* /*same*/, auto* values) {
    for (std::size_t at = 0; at < field.count.size(); at += values_in_a_block)
      visit(std::span(values + at, std::min(values_in_a_block, field.count.size() - at)));
  });
}

// All the lowest bytes, then all the next, and so on: the higher ones hardly vary, and so deflate well.
template <typename Value>
std::string byte_planes_of(std::span<Value> values) {
  std::string planes(values.size_bytes(), '\0');
  for (std::size_t byte = 0; byte < sizeof(Value); ++byte) {
    char* const plane = planes.data() + byte * values.size();
    for (std::size_t i = 0; i < values.size(); ++i)
      plane[i] = static_cast<char>(std::bit_cast<BitsOf<Value>>(values[i]) >> (8 * byte));
  }
  return planes;
}

template <typename Value>
void join_byte_planes(const std::string& planes, std::span<Value> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    BitsOf<Value> bits = 0;
    for (std::size_t byte = 0; byte < sizeof(Value); ++byte)
      bits |= BitsOf<Value>{static_cast<std::uint8_t>(planes[byte * values.size() + i])} << (8 * byte);
    values[i] = std::bit_cast<Value>(bits);
  }
}

}  // namespace

void write_field_file(const std::filesystem::path& path, Field& field, std::string_view label) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  OutputFile file(path);
  std::uint32_t checksum = 0;
  const auto put = [&](std::string_view bytes) {
    checksum = libdeflate_crc32(checksum, bytes.data(), bytes.size());
    file.write(bytes);
  };
  put(field_heading(field, label));
  for_each_block(field, [&](auto values) {
    const std::string planes = byte_planes_of(values);
    std::string deflated(libdeflate_deflate_compress_bound(compressor.get(), planes.size()), '\0');
    deflated.resize(libdeflate_deflate_compress(compressor.get(), planes.data(), planes.size(),
                                                deflated.data(), deflated.size()));
    put(big_endian(deflated.size()));
    put(deflated);
  });
  file.write(big_endian(checksum));
  file.commit();
}

bool read_field_file(const std::filesystem::path& path, Field& field, std::string_view label) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::ifstream file(path, std::ios::binary);
  std::uint32_t checksum = 0;
  const auto take = [&](std::size_t size) {
    std::string bytes(size, '\0');
    file.read(bytes.data(), static_cast<std::streamsize>(size));
    checksum = libdeflate_crc32(checksum, bytes.data(), size);
    return bytes;
  };
  const std::string expected = field_heading(field, label);
  const std::string heading = take(expected.size());
  if (const char format = heading[field_signature.size()];
      heading.starts_with(field_signature) && format > field_format && format <= '9')
    throw InputError(fmt::format("{} is from a newer Warpbrot", in_quotes(path.string())));

  bool is_whole = heading == expected;
  for_each_block(field, [&](auto values) {
    if (!is_whole) return;
    const std::size_t size = from_big_endian(take(4));
    std::string planes(values.size_bytes(), '\0');
    is_whole = size <= 2 * planes.size() + 1024 &&
               libdeflate_deflate_decompress(decompressor.get(), take(size).data(), size, planes.data(),
                                             planes.size(), nullptr) == LIBDEFLATE_SUCCESS;
    if (is_whole) join_byte_planes(planes, values);
  });
  const std::string sum = big_endian(checksum);
  return is_whole && take(sum.size()) == sum && file.good();
}

}  // namespace warpbrot
