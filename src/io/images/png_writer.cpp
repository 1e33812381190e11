#include "io/images/png_writer.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <climits>
#include <functional>
#include <memory>
#include <new>

#include "base/error.h"

namespace warpbrot {
namespace {

// Trying all five filters on each row takes longer than compressing. "Up" is the cheapest that suits
// smooth colour.
void append_pixels(std::string& file, const Image& image) {
  constexpr std::uint8_t up_filter = 2;
  const std::size_t pitch = std::size_t{3} * image.width;
  const std::size_t bytes = (pitch + 1) * image.height;
  const auto filtered = std::make_unique_for_overwrite<std::uint8_t[]>(bytes);
  for (int y = 0; y < image.height; ++y) {
    const std::uint8_t* const row = image.at(0, y);
    std::uint8_t* const out = &filtered[y * (pitch + 1)];
    out[0] = up_filter;
    if (y == 0)
      std::copy_n(row, pitch, out + 1);
    else
      std::transform(row, row + pitch, row - pitch, out + 1, std::minus<std::uint8_t>());
  }

  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), bytes);
  const auto compressed = std::make_unique_for_overwrite<char[]>(room);
  append_png_chunk(file, "IDAT",
                   {compressed.get(), libdeflate_zlib_compress(compressor.get(), filtered.get(), bytes,
                                                               compressed.get(), room)});
}

}  // namespace

void require_png_fits(int width, int height) {
  constexpr std::int64_t most_bytes = INT_MAX - INT_MAX / 64;  // incompressible data grows a little
  if ((std::int64_t{3} * width + 1) * height > most_bytes) {
    throw InputError(fmt::format("{}x{} is past the limit of {} million pixels in one PNG", width, height,
                                 most_bytes / 3'000'000));
  }
}

std::string encode_png(const Image& image, std::span<const PngText> texts, std::optional<int> dpi) {
  require_png_fits(image.width, image.height);
  std::string file = png_opening(image.width, image.height, texts, 8, dpi);
  append_pixels(file, image);
  file += png_chunk("IEND", {});
  return file;
}

}  // namespace warpbrot
