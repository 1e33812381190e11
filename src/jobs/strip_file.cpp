#include "jobs/strip_file.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <memory>
#include <span>

#include "base/error.h"

namespace warpbrot {
namespace {

std::string heading(std::string_view label) {
  return fmt::format("Warpbrot strip 1 {}\n", label);
}

std::string checksum_of(std::string_view bytes) {
  return big_endian(libdeflate_crc32(0, bytes.data(), bytes.size()));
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
  std::string bytes = heading(label) + big_endian(strip.pixels.raw_bytes) + big_endian(strip.pixels.adler) +
                      big_endian(strip.pixels.deflated.size());
  bytes.append(strip.pixels.deflated).append(strip.counts);
  bytes += checksum_of(bytes);
  return bytes;
}

std::optional<Strip> strip_from_bytes(std::string_view bytes, std::string_view label) {
  constexpr std::size_t number = 4;
  const std::string start = heading(label);
  if (!bytes.starts_with(start) || bytes.size() < start.size() + 4 * number) return std::nullopt;
  std::string_view body = bytes.substr(0, bytes.size() - number);
  if (!bytes.ends_with(checksum_of(body))) return std::nullopt;
  body.remove_prefix(start.size());
  const std::size_t size = from_big_endian(body.substr(2 * number));
  const std::string_view data = body.substr(3 * number);
  if (size > data.size()) return std::nullopt;
  return Strip{
      {std::string(data.substr(0, size)), from_big_endian(body), from_big_endian(body.substr(number))},
      std::string(data.substr(size))};
}

}  // namespace warpbrot
