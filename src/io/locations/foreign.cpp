#include "io/locations/foreign.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lines.h"

namespace warpbrot {
namespace {

std::optional<ForeignFormat> format_of_line(std::string_view line) {
  const char opening = line.front();
  const std::size_t start = line.find_first_not_of("([\"' \t");
  if (start == std::string_view::npos) return std::nullopt;
  line.remove_prefix(start);
  const std::string word = lower_case(line.substr(0, line.find_first_of(" \t:=.])\"'")));
  const std::size_t next = line.find_first_not_of(" \t\"'", word.size());
  const char mark = next == std::string_view::npos ? '\n' : line[next];

  if (opening == '(') {
    if (is_among(word, " initstate formula view maxiter angle julia plane palette filter "))
      return ForeignFormat::xpf;
  } else if (mark == ':') {
    if (is_among(word, " re im zoom iterations colors power fractaltype iterdiv imagewidth "))
      return ForeignFormat::kfr;
  } else if (mark == '=' || mark == '.' || mark == ']') {
    if (is_among(word, " program location bailout transform formula image real imag "))
      return ForeignFormat::f3_toml;
  }
  return std::nullopt;
}

}  // namespace

std::optional<ForeignFormat> foreign_format_of(std::string_view text) {
  for (Lines lines(text); lines.next();) {
    if (const auto format = format_of_line(lines.text())) return format;
  }
  return std::nullopt;
}

std::string without_paste_marks(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::size_t mark = 0;
    if (text.starts_with("```") && (plain.empty() || plain.back() == '\n')) {
      mark = std::min(text.find('\n'), text.size());
    } else if (text.starts_with("\x1b[")) {
      const std::size_t end = text.find_first_not_of("0123456789;", 2);
      if (end != std::string_view::npos && text[end] == 'm') mark = end + 1;
    }
    if (mark == 0) plain += text.front();
    text.remove_prefix(std::max<std::size_t>(mark, 1));
  }
  return replaced(replaced(plain, "\xc2\xa0", " "), "\xe2\x88\x92", "-");
}

void refuse_fractal(std::size_t line, std::string_view what) {
  throw InputError(
      on_line(line, fmt::format("it asks for {}; Warpbrot draws only the Mandelbrot set, z^2 + c", what)));
}

void refuse_projection(std::size_t line, std::string_view what) {
  throw InputError(
      on_line(line, fmt::format("it asks for {}; Warpbrot only turns and mirrors the plane", what)));
}

}  // namespace warpbrot
