#include "io/images/png_reader.h"

#include <climits>
#include <memory>

#include "io/images/png_text.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

namespace warpbrot {

bool is_whole_png(std::string_view bytes) {
  constexpr std::size_t frame = 12;  // a chunk's length, type and checksum
  if (!bytes.starts_with(png_signature)) return false;
  bytes.remove_prefix(png_signature.size());
  while (bytes.size() >= frame) {
    const std::size_t size = from_big_endian(bytes);
    const std::string_view type = bytes.substr(4, 4);
    if (size > bytes.size() - frame || !bytes.starts_with(png_chunk(type, bytes.substr(8, size))))
      return false;
    if (type == "IEND") return true;
    bytes.remove_prefix(frame + size);
  }
  return false;
}

std::optional<Image> decode_own_png(std::string_view bytes) {
  if (bytes.size() > INT_MAX) return std::nullopt;
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                            &width, &height, nullptr, 3),
      stbi_image_free);
  if (!pixels) return std::nullopt;
  Image image(width, height);
  std::copy_n(pixels.get(), image.rgb.size(), image.rgb.data());
  return image;
}

}  // namespace warpbrot
