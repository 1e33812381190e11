#include "io/palettes/ugr.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/lines.h"
#include "numbers/decimal.h"

namespace warpbrot {
namespace {

// A gradient is a ring of so many places. Its `rotation` is already in them.
constexpr int ring = 400;

// The next word, in which quotation marks may hold spaces. They stay open past a line that ends in a
// backslash.
std::string_view take_word(std::string_view& rest, bool& quoted) {
  rest = trimmed(rest);
  std::size_t end = 0;
  for (; end < rest.size() && (quoted || (rest[end] != ' ' && rest[end] != '\t')); ++end)
    quoted = quoted != (rest[end] == '"');
  const std::string_view word = rest.substr(0, end);
  rest.remove_prefix(end);
  quoted = quoted && word.ends_with('\\');
  return word;
}

// From the text after an entry's opening brace.
Palette read_entry(Lines lines) {
  std::map<int, std::uint32_t> stops;
  std::optional<int> index;
  bool in_gradient = false;
  bool quoted = false;
  const auto read = [&](std::string_view word) {
    if (word.ends_with(':')) in_gradient = word == "gradient:";
    if (in_gradient && word.starts_with("index="))
      index = (static_cast<int>(parse_real(word.substr(6), "index", -1e6, 1e6)) % ring + ring) % ring;
    if (!in_gradient || !word.starts_with("color=")) return;
    if (!index) throw InputError("this color has no index before it");
    const auto bgr = static_cast<std::uint32_t>(parse_whole(word.substr(6), "color", 0, 0xffffffff));
    stops[*index] = (bgr & 0xff) << 16 | (bgr & 0xff00) | (bgr >> 16 & 0xff);
    index.reset();
  };
  for (std::string_view rest = lines.text().substr(lines.text().find('{') + 1);;) {
    if (trimmed(rest).empty()) {
      if (!lines.next()) throw InputError(on_line(lines.number(), "the file ends before the gradient's }"));
      rest = lines.text();
    }
    const bool goes_on = quoted;
    const std::string_view word = take_word(rest, quoted);
    if (goes_on) continue;
    if (word.starts_with(';')) {
      rest = {};
      continue;
    }
    const bool is_last = word.ends_with('}');
    at_line(lines.number(), [&] { read(word.substr(0, word.size() - (is_last ? 1 : 0))); });
    if (is_last) break;
  }
  if (stops.empty()) throw InputError(on_line(lines.number(), "the gradient has no colours"));
  Palette palette;
  for (const auto& [place, colour] : stops) {
    palette.keys.push_back(colour);
    palette.positions.push_back(static_cast<double>(place) / ring);
  }
  return palette;
}

std::optional<std::string_view> entry_opened_by(std::string_view line) {
  const std::size_t brace = line.find('{');
  const std::string_view name = trimmed(line.substr(0, brace));
  if (brace == std::string_view::npos || name.starts_with(';') || lower_case(name) == "comment" ||
      name.find("=\"") != std::string_view::npos)
    return std::nullopt;
  return name;
}

}  // namespace

std::vector<std::string> ugr_entries(std::string_view text) {
  std::vector<std::string> names;
  for (Lines lines(text); lines.next();) {
    if (const auto name = entry_opened_by(lines.text())) names.emplace_back(*name);
  }
  return names;
}

Palette read_ugr(std::string_view text, std::string_view entry) {
  constexpr int most_listed = 40;
  std::optional<Lines> last;
  std::string names;
  int count = 0;
  for (Lines lines(text); lines.next();) {
    const std::optional<std::string_view> name = entry_opened_by(lines.text());
    if (!name) continue;
    if (!entry.empty() && lower_case(*name) == lower_case(entry)) return read_entry(lines);
    last = lines;
    if (++count <= most_listed) names += (count > 1 ? ", " : "") + in_quotes(*name);
  }
  if (!last) throw InputError("it has no gradient: an entry starts with NAME {");
  if (count == 1 && entry.empty()) return read_entry(*last);
  throw InputError(fmt::format(
      "{}; add :NAME for one of {}{}",
      entry.empty() ? fmt::format("it has {} gradients", count) : "it has no gradient " + in_quotes(entry),
      names, count > most_listed ? ", ..." : ""));
}

}  // namespace warpbrot
