#include "io/images/jpeg_reader.h"

#include <algorithm>

#include "base/text_file.h"
#include "io/images/png_text.h"

namespace warpbrot {

PictureComments read_jpeg_comments(std::istream& file, std::string_view start) {
  PictureComments comments;
  const auto damaged = [&](const char* cause) {
    comments.damage = cause;
    return comments;
  };
  bool is_cut_short = false;
  const auto take = [&](std::size_t count) {
    std::string bytes(count, '\0');
    const std::size_t early = start.copy(bytes.data(), count);
    start.remove_prefix(early);
    if (!file.read(bytes.data() + early, static_cast<std::streamsize>(count - early))) is_cut_short = true;
    return bytes;
  };

  take(2);
  for (std::size_t text_bytes = 0; text_bytes <= max_text_bytes;) {
    const bool is_marked = take(1) == "\xff";
    std::uint32_t marker = 0xff;
    while (marker == 0xff) marker = from_big_endian(take(1));  // any number may pad
    constexpr std::uint32_t end_of_image = 0xd9;
    constexpr std::uint32_t start_of_scan = 0xda;
    constexpr std::uint32_t comment = 0xfe;
    if (is_marked && (marker == start_of_scan || marker == end_of_image)) return comments;
    const std::uint32_t length = from_big_endian(take(2));
    std::string data = take(std::max(length, 2U) - 2);
    if (is_cut_short) return damaged("the JPEG is cut short");
    if (!is_marked || length < 2) return damaged("the JPEG is damaged");

    const bool starts_frame = marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
    if (starts_frame && data.size() >= 5)
      comments.set_size(from_big_endian(data.substr(3, 2)), from_big_endian(data.substr(1, 2)));
    if (marker != comment) continue;
    text_bytes += length + 2;
    comments.texts.push_back(std::move(data));
  }
  comments.texts.clear();
  return damaged("its text is past the limit of 16 MiB");
}

}  // namespace warpbrot
