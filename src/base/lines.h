// For readers of text whose messages give the line.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace warpbrot {

inline std::string on_line(std::size_t line, std::string_view message) {
  return "line " + std::to_string(line) + ": " + std::string(message);
}

// Puts the line in front of any InputError from `read`.
template <typename Read>
auto at_line(std::size_t line, Read read) {
  try {
    return read();
  } catch (const InputError& cause) {
    throw InputError(on_line(line, cause.what()));
  }
}

// Steps through the lines that are not blank, trimmed. Unlike split(), it takes no memory.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  bool next() {
    text_ = {};
    while (text_.empty() && !rest_.empty()) {
      const std::size_t end = rest_.find('\n');
      text_ = trimmed(rest_.substr(0, end));
      rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + 1);
      ++number_;
    }
    return !text_.empty();
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::string_view text_;
  std::size_t number_ = 0;
};

constexpr std::string_view decimal_digits = "0123456789";

// A long number without the spaces, line ends and backslashes that wrapping put into it.
inline std::string unwrapped(std::string number) {
  std::erase_if(number, [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\\'; });
  return number;
}

// Whether `word`, which is in lower case, is one of a list that is written " like this ".
inline bool is_among(std::string_view word, std::string_view list) {
  return word.find(' ') == std::string_view::npos &&
         list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

}  // namespace warpbrot
