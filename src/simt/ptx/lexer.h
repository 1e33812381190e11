// PTX as tokens: words, which include numbers and dotted names; quoted strings; and single marks.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "base/error.h"

namespace warpbrot::simt::ptx {

class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) { next(); }

  // Empty at the end.
  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] int line() const { return line_; }

  std::string_view take() {
    if (token_.empty()) fail("it ends too soon");
    const std::string_view taken = token_;
    next();
    return taken;
  }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    next();
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("expected '{}', not {}", token, in_quotes(token_)));
  }

  void skip_past(std::string_view token) {
    while (take() != token) {
    }
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("line {} of the PTX: {}", line_, cause));
  }

 private:
  static bool in_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || c == '%' || c == '.';
  }

  void drop(std::size_t count) {
    const std::string_view dropped = rest_.substr(0, count);
    line_ += static_cast<int>(std::ranges::count(dropped, '\n'));
    rest_.remove_prefix(dropped.size());
  }

  void next() {
    while (!rest_.empty()) {
      if (static_cast<unsigned char>(rest_.front()) <= ' ')
        drop(1);
      else if (rest_.starts_with("//"))
        drop(rest_.find('\n'));
      else if (rest_.starts_with("/*"))
        drop(std::min(rest_.find("*/", 2), rest_.size()) + 2);
      else
        break;
    }
    std::size_t length = 0;
    if (rest_.starts_with('"')) {
      for (length = 1; length < rest_.size() && rest_[length] != '"';)
        length += rest_[length] == '\\' ? 2 : 1;
      ++length;
    } else {
      // .reg.b32 is two directives, while ld.shared::cta.b32 is one opcode.
      const bool is_directive = rest_.starts_with('.');
      while (length < rest_.size() && (in_word(rest_[length]) || rest_.substr(length).starts_with("::"))) {
        if (is_directive && length > 0 && rest_[length] == '.') break;
        length += rest_[length] == ':' ? 2 : 1;
      }
    }
    token_ = rest_.substr(0, std::max<std::size_t>(length, 1));
    rest_.remove_prefix(token_.size());
  }

  std::string_view rest_;
  std::string_view token_;
  int line_ = 1;
};

}  // namespace warpbrot::simt::ptx
