// libdeflate, which is faster, can only write streams that end, so this uses zlib.
#include "io/images/png_strips.h"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#include "base/error.h"

namespace warpbrot {

PngStrip compress_strip(const std::uint8_t* rgb, int width, int rows, int depth) {
  constexpr int raw_deflate = -15;
  constexpr std::uint8_t sub_filter = 1;
  constexpr std::uint8_t up_filter = 2;
  z_stream stream{};
  // Filtered rows are mostly runs and noise, where searching for longer matches costs much and finds little.
  if (deflateInit2(&stream, 1, Z_DEFLATED, raw_deflate, 9, Z_RLE) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ends(&stream, deflateEnd);

  const std::size_t pixel = 3 * depth / 8;
  const std::size_t pitch = pixel * width;
  PngStrip strip{{}, (pitch + 1) * rows, 1};
  std::vector<std::uint8_t> filtered(pitch + 1);
  std::vector<char> out(1 << 16);
  for (int y = 0; y < rows; ++y) {
    const std::uint8_t* const row = rgb + y * pitch;
    // The row above the first belongs to another strip.
    const std::size_t back = y == 0 ? pixel : pitch;
    const std::size_t unfiltered = y == 0 ? pixel : 0;
    filtered[0] = y == 0 ? sub_filter : up_filter;
    std::copy_n(row, unfiltered, &filtered[1]);
    std::transform(row + unfiltered, row + pitch, row + unfiltered - back, filtered.data() + 1 + unfiltered,
                   std::minus<std::uint8_t>());
    // PNG has the high byte first. Filters work byte by byte, so it can be put there afterwards.
    static_assert(std::endian::native == std::endian::little);
    for (std::size_t i = 1; depth == 16 && i < pitch; i += 2) std::swap(filtered[i], filtered[i + 1]);
    strip.adler =
        libdeflate_adler32(static_cast<std::uint32_t>(strip.adler), filtered.data(), filtered.size());
    stream.next_in = filtered.data();
    stream.avail_in = static_cast<uInt>(filtered.size());
    do {
      stream.next_out = reinterpret_cast<Bytef*>(out.data());
      stream.avail_out = static_cast<uInt>(out.size());
      deflate(&stream, y + 1 == rows ? Z_SYNC_FLUSH : Z_NO_FLUSH);
      strip.deflated.append(out.data(), out.size() - stream.avail_out);
    } while (stream.avail_out == 0);
  }
  return strip;
}

PngStripWriter::PngStripWriter(OutputFile& file, Size size, std::span<const PngText> texts, int depth,
                               std::optional<int> dpi)
    : file_(file), bytes_left_((std::uint64_t{3} * depth / 8 * size.width + 1) * size.height) {
  file_.write(png_opening(size.width, size.height, texts, depth, dpi));
  file_.write(png_chunk("IDAT", zlib_header));
}

void PngStripWriter::append(const PngStrip& strip) {
  // Some readers refuse chunks of more than a few megabytes.
  constexpr std::size_t longest_chunk = 1 << 20;
  for (std::size_t at = 0; at < strip.deflated.size(); at += longest_chunk)
    file_.write(png_chunk("IDAT", std::string_view(strip.deflated).substr(at, longest_chunk)));
  adler_ = adler32_combine(adler_, strip.adler, static_cast<z_off_t>(strip.raw_bytes));
  bytes_left_ -= strip.raw_bytes;
}

void PngStripWriter::finish() {
  if (bytes_left_ != 0) throw Error("the strips do not add up to the picture");
  constexpr std::string_view empty_last_block("\x03\0", 2);
  file_.write(png_chunk("IDAT", std::string(empty_last_block) + big_endian(adler_)));
  file_.write(png_chunk("IEND", {}));
}

}  // namespace warpbrot
