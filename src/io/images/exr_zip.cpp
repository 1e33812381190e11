// Before it is deflated, a chunk has its even bytes put ahead of its odd ones, and each becomes its step from
// the one before, plus 128. Every value has 2 or 4 bytes, so there are as many of each.
#include "io/images/exr_zip.h"

#include <libdeflate.h>

#include <memory>
#include <new>
#include <vector>

namespace warpbrot {

std::string zip_exr_chunk(std::span<const std::uint8_t> plain) {
  const std::size_t half = plain.size() / 2;
  std::vector<std::uint8_t> steps(plain.size());
  steps[0] = plain[0];
  steps[half] = plain[1] - plain[plain.size() - 2] + 128;
  for (std::size_t i = 1; i < half; ++i) {
    steps[i] = plain[2 * i] - plain[2 * i - 2] + 128;
    steps[half + i] = plain[2 * i + 1] - plain[2 * i - 1] + 128;
  }
  // The low bits of floats are noise, where higher levels find little.
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const auto zipped = std::make_unique_for_overwrite<char[]>(plain.size());
  const std::size_t size =
      libdeflate_zlib_compress(compressor.get(), steps.data(), steps.size(), zipped.get(), plain.size() - 1);
  return size > 0 ? std::string(zipped.get(), size) : std::string(plain.begin(), plain.end());
}

bool unzip_exr_chunk(std::span<const std::uint8_t> zipped, std::span<std::uint8_t> plain) noexcept {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  const std::unique_ptr<std::uint8_t[]> steps(new (std::nothrow) std::uint8_t[plain.size()]);
  if (!decompressor || !steps ||
      libdeflate_zlib_decompress(decompressor.get(), zipped.data(), zipped.size(), steps.get(), plain.size(),
                                 nullptr) != LIBDEFLATE_SUCCESS)
    return false;
  const std::uint8_t* step = steps.get();
  std::uint8_t byte = 128;
  for (const std::size_t first : {0, 1}) {
    for (std::size_t i = first; i < plain.size(); i += 2) {
      byte += *step++ ^ 128;
      plain[i] = byte;
    }
  }
  return true;
}

}  // namespace warpbrot
