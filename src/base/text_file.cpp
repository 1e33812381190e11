#include "base/text_file.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/text.h"

namespace warpbrot {
namespace {

std::string utf8_from(const char* encoding, std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw Error(fmt::format("iconv cannot read {}", encoding));
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  // Half a character at the very end, such as an appended line end, is EINVAL and does no harm.
  const bool invalid =
      iconv(converter, &from, &unread, &to, &room) == static_cast<std::size_t>(-1) && errno != EINVAL;
  iconv_close(converter);
  if (invalid) throw InputError("it is not a text file");
  text.resize(text.size() - room);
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
  // UTF-16 starts with a byte that UTF-8 text never has: of its byte order mark, or of an ASCII letter.
  // Clang 23 loses the zero from a find_first_of() with a constant set, so none is used here.
  const auto is_of_utf16 = [](char byte) { return byte == '\0' || byte == '\xfe'; };
  if (std::ranges::any_of(bytes.substr(0, 2), is_of_utf16)) {
    // Given no order and no mark, glibc and GNU libiconv guess differently.
    const bool big_endian = is_of_utf16(bytes.front());
    bytes = utf8_from(big_endian ? "UTF-16BE" : "UTF-16LE", bytes);
  }
  // Files that were joined together have a byte order mark at the start of each part.
  bytes = replaced(bytes, "\xef\xbb\xbf", "");
  // DOS programs end a file with Ctrl-Z, and some pad it with zeros.
  while (bytes.ends_with('\x1a') || bytes.ends_with('\0')) bytes.pop_back();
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

std::pair<std::string, std::string> file_and_entry(const std::string& name) {
  std::error_code ignored;
  for (std::size_t end = name.size(); end != std::string::npos && end > 0; end = name.rfind(':', end - 1)) {
    if (std::filesystem::exists(name.substr(0, end), ignored))
      return {name.substr(0, end), name.substr(std::min(end + 1, name.size()))};
  }
  return {name, {}};
}

}  // namespace warpbrot
