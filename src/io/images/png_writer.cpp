#include "io/images/png_writer.h"

#include <fmt/format.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <climits>
#include <functional>
#include <memory>
#include <new>

#include "base/error.h"
#include "io/images/png_strips.h"

namespace warpbrot {
namespace {

// The rows from `top` down, as the end of a stream. Trying all five filters on each row takes longer than
// compressing. "Up" is the cheapest that suits smooth colour.
PngStrip compress_last_rows(const Image& image, int top) {
  constexpr std::uint8_t up_filter = 2;
  const std::size_t pitch = std::size_t{3} * image.width;
  const std::size_t bytes = (pitch + 1) * (image.height - top);
  const auto filtered = std::make_unique_for_overwrite<std::uint8_t[]>(bytes);
  for (int y = top; y < image.height; ++y) {
    const std::uint8_t* const row = image.at(0, y);
    std::uint8_t* const out = &filtered[(y - top) * (pitch + 1)];
    out[0] = up_filter;
    if (y == 0)
      std::copy_n(row, pitch, out + 1);
    else
      std::transform(row, row + pitch, row - pitch, out + 1, std::minus<std::uint8_t>());
  }

  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t room = libdeflate_deflate_compress_bound(compressor.get(), bytes);
  const auto compressed = std::make_unique_for_overwrite<char[]>(room);
  const std::size_t size =
      libdeflate_deflate_compress(compressor.get(), filtered.get(), bytes, compressed.get(), room);
  return {{compressed.get(), size}, bytes, libdeflate_adler32(1, filtered.get(), bytes)};
}

// Only a stream's end can come from libdeflate. A second thread has time to put 3/8 through the slower zlib.
void append_pixels(std::string& file, const Image& image, ThreadPool* pair) {
  constexpr std::size_t fewest_bytes_to_share = 1 << 20;
  const bool is_shared = pair != nullptr && image.rgb.size() >= fewest_bytes_to_share;
  const int top = is_shared ? image.height * 3 / 8 : 0;
  PngStrip first{.deflated = {}, .adler = 1};
  PngStrip last;
  if (is_shared) {
    pair->for_each(2, [&](std::size_t part, int /*worker*/) {
      if (part == 0) last = compress_last_rows(image, top);
      if (part == 1) first = compress_strip(image.rgb.data(), image.width, top);
    });
  } else {
    last = compress_last_rows(image, 0);
  }
  const auto sum = adler32_combine(first.adler, last.adler, static_cast<z_off_t>(last.raw_bytes));
  append_png_chunk(file, "IDAT",
                   fmt::format("{}{}{}{}", zlib_header, first.deflated, last.deflated, big_endian(sum)));
}

}  // namespace

void require_png_fits(int width, int height) {
  constexpr std::int64_t most_bytes = INT_MAX - INT_MAX / 64;  // incompressible data grows a little
  if ((std::int64_t{3} * width + 1) * height > most_bytes) {
    throw InputError(fmt::format("{}x{} is past the limit of {} million pixels in one PNG", width, height,
                                 most_bytes / 3'000'000));
  }
}

std::string encode_png(const Image& image, std::span<const PngText> texts, std::optional<int> dpi,
                       ThreadPool* pair) {
  require_png_fits(image.width, image.height);
  std::string file = png_opening(image.width, image.height, texts, 8, dpi);
  append_pixels(file, image, pair);
  file += png_chunk("IEND", {});
  return file;
}

}  // namespace warpbrot
