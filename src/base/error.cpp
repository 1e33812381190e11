#include "base/error.h"

#include <fmt/format.h>

namespace warpbrot {
namespace {

std::string without_controls(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    result += code < 0x20 || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return result;
}

std::size_t start_of_character(std::string_view utf8, std::size_t at) {
  while (at > 0 && (static_cast<unsigned char>(utf8[at]) & 0xc0) == 0x80) --at;
  return at;
}

}  // namespace

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kept_at_each_end = 80;
  if (text.size() <= 2 * kept_at_each_end) return fmt::format("'{}'", without_controls(text));
  const auto head = text.substr(0, start_of_character(text, kept_at_each_end));
  const auto tail = text.substr(start_of_character(text, text.size() - kept_at_each_end));
  return fmt::format("'{}...{}'", without_controls(head), without_controls(tail));
}

}  // namespace warpbrot
