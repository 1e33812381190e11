#include "base/text_file.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"

namespace warpbrot {
namespace {

void append_utf8(std::string& text, char32_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<unsigned, 4> lead{0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(lead[trailing] | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) << 8 |
           static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xfc00) == 0xd800 && at + 3 < bytes.size()) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit(at) & 0x3ff);
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace

std::ifstream open_input(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw InputError("it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(std::generic_category().message(errno));
  return file;
}

std::string normalised_text(std::string bytes) {
  const bool long_enough = bytes.size() >= 4;
  const bool little =
      bytes.starts_with("\xff\xfe") || (long_enough && bytes[0] != 0 && bytes[1] == 0 && bytes[3] == 0);
  const bool big =
      bytes.starts_with("\xfe\xff") || (long_enough && bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0);
  if (little || big) bytes = from_utf16(bytes, big);
  // Files that were joined together have a byte order mark at the start of each part.
  bytes = replaced(bytes, "\xef\xbb\xbf", "");
  // DOS programs end a file with Ctrl-Z, and some pad it with zeros.
  bytes.erase(bytes.find_last_not_of(std::string_view("\x1a\0", 2)) + 1);
  if (bytes.find('\0') != std::string::npos) throw InputError("it is not a text file");
  return replaced(replaced(replaced(bytes, "\r\r\n", "\n"), "\r\n", "\n"), "\r", "\n");
}

std::string read_text(std::istream& file, std::string start) {
  std::array<char, 65536> piece{};
  while (file.read(piece.data(), piece.size()) || file.gcount() > 0) {
    start.append(piece.data(), file.gcount());
    if (start.size() > max_text_bytes) throw InputError("it is past the limit of 16 MiB of text");
  }
  if (file.bad()) throw InputError(std::generic_category().message(errno));
  return normalised_text(std::move(start));
}

std::string read_text_file(const std::filesystem::path& path) {
  try {
    std::ifstream file = open_input(path);
    return read_text(file);
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot read {}: {}", in_quotes(path.string()), cause.what()));
  }
}

}  // namespace warpbrot
