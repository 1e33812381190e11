#include "io/images/png_writer.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <climits>
#include <cstdlib>
#include <memory>
#include <new>

#include "base/error.h"

namespace {

// stb frees the result.
unsigned char* compress_for_stb(unsigned char* data, int size, int* compressed_size, int /*quality*/) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) return nullptr;
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
  auto* const compressed = static_cast<unsigned char*>(std::malloc(room));
  if (compressed == nullptr) return nullptr;
  *compressed_size =
      static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, compressed, room));
  return compressed;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_for_stb
#define STBIW_CRC32(buffer, size) libdeflate_crc32(0, buffer, size)
#include <stb_image_write.h>

namespace warpbrot {
namespace {

// Trying all five filters on each row takes longer than compressing. "Up" is the cheapest that suits
// smooth colour.
void fix_filter() {
  constexpr int up_filter = 2;
  [[maybe_unused]] static const int once = stbi_write_force_png_filter = up_filter;
}

}  // namespace

void require_png_fits(int width, int height) {
  constexpr std::int64_t most_bytes = INT_MAX - INT_MAX / 64;  // incompressible data grows a little
  if ((std::int64_t{3} * width + 1) * height > most_bytes) {
    throw InputError(fmt::format("{}x{} is past the limit of {} million pixels in one PNG", width, height,
                                 most_bytes / 3'000'000));
  }
}

std::string encode_png(const Image& image, std::span<const PngText> texts) {
  require_png_fits(image.width, image.height);
  fix_filter();
  int size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> encoded(
      stbi_write_png_to_mem(image.rgb.data(), 0, image.width, image.height, 3, &size), std::free);
  if (!encoded) throw std::bad_alloc();

  // stb writes no text, so it goes in after the header.
  constexpr std::size_t signature_and_header = 33;
  const std::string_view plain(reinterpret_cast<const char*>(encoded.get()), size);
  std::string png(plain.substr(0, signature_and_header));
  for (const PngText& text : texts) png += png_text_chunk(text);
  return png.append(plain.substr(signature_and_header));
}

}  // namespace warpbrot
