#include "io/images/deflated_rows.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>

#include "base/error.h"

namespace warpbrot {
namespace {

template <typename Value>
std::vector<std::string> deflate_rows_of(const Image& image, int rows) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t bytes = image.pixel_bytes() * image.width;
  std::vector<Value> values(bytes / sizeof(Value));
  std::vector<Value> steps(values.size());
  std::vector<char> out(libdeflate_zlib_compress_bound(compressor.get(), bytes));
  std::vector<std::string> deflated(rows);
  for (int y = 0; y < rows; ++y) {
    std::memcpy(values.data(), image.at(0, y), bytes);
    std::copy_n(values.begin(), 3, steps.begin());
    std::transform(values.begin() + 3, values.end(), values.begin(), steps.begin() + 3, std::minus<Value>());
    deflated[y].assign(
        out.data(), libdeflate_zlib_compress(compressor.get(), steps.data(), bytes, out.data(), out.size()));
  }
  return deflated;
}

}  // namespace

std::vector<std::string> deflate_rows(const Image& image, int rows) {
  return image.depth == 8 ? deflate_rows_of<std::uint8_t>(image, rows)
                          : deflate_rows_of<std::uint16_t>(image, rows);
}

void inflate_row(std::string_view deflated, std::span<std::uint8_t> rgb) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  if (libdeflate_zlib_decompress(decompressor.get(), deflated.data(), deflated.size(), rgb.data(), rgb.size(),
                                 nullptr) != LIBDEFLATE_SUCCESS)
    throw Error("a strip's rows are damaged");
  for (std::size_t i = 3; i < rgb.size(); ++i) rgb[i] += rgb[i - 3];
}

}  // namespace warpbrot
