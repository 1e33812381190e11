#include "jobs/strip_file.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <memory>
#include <span>

#include "base/error.h"

namespace warpbrot {
namespace {

constexpr std::size_t number_bytes = 4;

// A PNG's strips have the first version, and those of rows the second.
std::string heading(int version, std::string_view label) {
  return fmt::format("Warpbrot strip {} {}\n", version, label);
}

std::string checksum_of(std::string_view bytes) {
  return big_endian(libdeflate_crc32(0, bytes.data(), bytes.size()));
}

std::optional<Strip> strip_of_png(std::string_view body) {
  if (body.size() < 3 * number_bytes) return std::nullopt;
  const std::size_t size = from_big_endian(body.substr(2 * number_bytes));
  const std::string_view data = body.substr(3 * number_bytes);
  if (size > data.size()) return std::nullopt;
  return Strip{
      {std::string(data.substr(0, size)), from_big_endian(body), from_big_endian(body.substr(number_bytes))},
      std::string(data.substr(size))};
}

std::optional<Strip> strip_of_rows(std::string_view body) {
  if (body.size() < number_bytes) return std::nullopt;
  const std::size_t rows = from_big_endian(body);
  body.remove_prefix(number_bytes);
  Strip strip;
  while (strip.rows.size() < rows) {
    const std::size_t size = from_big_endian(body);
    if (body.size() < number_bytes + size) return std::nullopt;
    strip.rows.emplace_back(body.substr(number_bytes, size));
    body.remove_prefix(number_bytes + size);
  }
  strip.counts = body;
  return strip;
}

}  // namespace

std::string deflate_counts(std::span<const std::uint64_t> counts) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t room = libdeflate_deflate_compress_bound(compressor.get(), counts.size_bytes());
  // Left uninitialised, the pages that are not needed are never touched.
  const auto out = std::make_unique_for_overwrite<char[]>(room);
  return {out.get(),
          libdeflate_deflate_compress(compressor.get(), counts.data(), counts.size_bytes(), out.get(), room)};
}

std::vector<std::uint64_t> inflate_counts(std::string_view deflated, std::size_t samples) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::vector<std::uint64_t> counts(samples);
  if (libdeflate_deflate_decompress(decompressor.get(), deflated.data(), deflated.size(), counts.data(),
                                    samples * sizeof counts[0], nullptr) != LIBDEFLATE_SUCCESS)
    throw Error("a strip's counts are damaged");
  return counts;
}

std::string strip_to_bytes(const Strip& strip, std::string_view label) {
  std::string bytes;
  if (strip.rows.empty()) {
    bytes = heading(1, label) + big_endian(strip.pixels.raw_bytes) + big_endian(strip.pixels.adler) +
            big_endian(strip.pixels.deflated.size());
    bytes += strip.pixels.deflated;
  } else {
    bytes = heading(2, label) + big_endian(strip.rows.size());
    for (const std::string& row : strip.rows) bytes.append(big_endian(row.size())).append(row);
  }
  bytes += strip.counts;
  bytes += checksum_of(bytes);
  return bytes;
}

std::optional<Strip> strip_from_bytes(std::string_view bytes, std::string_view label) {
  if (bytes.size() < number_bytes) return std::nullopt;
  const std::string_view body = bytes.substr(0, bytes.size() - number_bytes);
  if (!bytes.ends_with(checksum_of(body))) return std::nullopt;
  if (const std::string start = heading(1, label); body.starts_with(start))
    return strip_of_png(body.substr(start.size()));
  if (const std::string start = heading(2, label); body.starts_with(start))
    return strip_of_rows(body.substr(start.size()));
  return std::nullopt;
}

}  // namespace warpbrot
