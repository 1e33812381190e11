#include "io/palettes/fractint_colours.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lines.h"
#include "model/fit.h"

namespace warpbrot {
namespace {

constexpr std::size_t fractint_colour_count = 256;
// Counts go round all of them but the first.
constexpr double fractint_cycle = fractint_colour_count - 1;

// Three letters of six bits each, or "#rrggbb".
std::uint32_t take_packed_colour(std::string_view& rest) {
  constexpr std::string_view alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz";
  const std::string_view letters = rest.substr(0, rest.starts_with('#') ? 7 : 3);
  rest.remove_prefix(letters.size());
  if (letters.starts_with('#')) return parse_colour(letters);
  if (letters.size() < 3 || letters.find_first_not_of(alphabet) != std::string_view::npos)
    throw InputError(fmt::format("{} in 'colors' is no colour", in_quotes(letters)));
  std::uint32_t rgb = 0;
  for (const char letter : letters)
    rgb = rgb << 8 | static_cast<std::uint32_t>((alphabet.find(letter) * 255 + 31) / 63);
  return rgb;
}

std::uint32_t between(std::uint32_t from, std::uint32_t to, double share) {
  std::uint32_t rgb = 0;
  for (const int shift : {16, 8, 0})
    rgb = rgb << 8 | std::lround(std::lerp(1.0 * (from >> shift & 0xff), 1.0 * (to >> shift & 0xff), share));
  return rgb;
}

// "<n>" stands for so many colours between its neighbours.
std::vector<std::uint32_t> unpack_colours(std::string_view rest) {
  std::vector<std::uint32_t> colours;
  while (!rest.empty()) {
    std::uint64_t left_out = 0;
    if (const std::size_t end = rest.find('>');
        rest.starts_with('<') && end != std::string_view::npos && !colours.empty()) {
      left_out = parse_whole(rest.substr(1, end - 1), "a run in 'colors'", 1, fractint_colour_count);
      rest.remove_prefix(end + 1);
    }
    const std::uint32_t next = take_packed_colour(rest);
    for (std::uint64_t i = 1; i <= left_out; ++i)
      colours.push_back(between(colours[colours.size() - i], next,
                                static_cast<double>(i) / static_cast<double>(left_out + 1)));
    colours.push_back(next);
    if (colours.size() > fractint_colour_count)
      throw InputError(fmt::format("'colors' has more than {} colours", fractint_colour_count));
  }
  return colours;
}

// 0 if there is none. 1 spreads the logarithm of the count over the palette, and more starts it at that
// count. -1 is an older logarithm, and less is a square root from that count on.
double logmap_of(const ParEntry& entry) {
  const auto found = entry.find("logmap");
  if (found == entry.end()) return 0;
  const std::string word = lower_case(found->second.text);
  if (word.starts_with('y') || word.starts_with('n') || word.starts_with('o'))
    return word.starts_with('y') ? 1 : word.starts_with('o') ? -1 : 0;
  return at_line(found->second.line, [&] { return std::round(parse_real(word, "logmap", -1e15, 1e15)); });
}

// `lag` is the smooth count in the middle of Fractint's count 0.
std::vector<Knot> curve_of_logmap(double logmap, double limit, double lag) {
  const double first = std::abs(logmap) > 1 ? std::min(std::abs(logmap), limit) : 0;
  const double span = std::max(limit - first, 2.0);
  const double room = fractint_cycle - (first > 0 ? 1 : 0);
  const auto colours_passed = [&](double count) {
    if (logmap < -1) return std::min(count, room * std::sqrt(count / span));
    const double by_log = room * std::log(count) / std::log(span);
    return logmap > 0 ? std::min(count - 1, by_log) : by_log;
  };
  std::vector<Knot> knots{{1e-20, 0}};
  for (int i = 0; i < most_knots - 1; ++i) {
    const double count = std::pow(span, i / (most_knots - 2.0));
    const double value = first + count + lag;
    if (value > knots.back().value) knots.push_back({value, colours_passed(count) / fractint_cycle});
  }
  if (knots.size() == 1) knots.push_back({1, 0});
  return knots;
}

std::uint32_t inside_colour(const ParEntry& entry, const std::vector<std::uint32_t>& colours,
                            std::uint64_t limit, std::vector<std::string>& notes) {
  const auto found = entry.find("inside");
  const std::string word = found == entry.end() ? "1" : lower_case(found->second.text);
  std::uint64_t number = 0;
  if (word == "maxiter" || word == "-1")
    number = (limit - 1) % (fractint_colour_count - 1) + 1;
  else if (!word.empty() && word.size() < 4 && word.find_first_not_of(decimal_digits) == std::string::npos)
    number = parse_whole(word, "inside", 0, 999);
  else
    notes.push_back(fmt::format("the inside is plain, and not {}", in_quotes(word)));
  return number < colours.size() ? colours[number] : 0;
}

}  // namespace

std::vector<std::uint32_t> fractint_palette(const ParEntry& entry) {
  const auto found = entry.find("colors");
  if (found == entry.end() || found->second.text.starts_with('@')) return {};
  return at_line(found->second.line, [&] { return unpack_colours(found->second.text); });
}

bool apply_fractint_colours(const ParEntry& entry, Recipe& recipe, std::vector<std::string>& notes) {
  const std::vector<std::uint32_t> colours = fractint_palette(entry);
  if (colours.size() < 2) {
    if (const auto map = entry.find("colors"); map != entry.end() && map->second.text.starts_with('@'))
      notes.push_back(fmt::format("its colours are in {}: give that file to --palette",
                                  in_quotes(map->second.text.substr(1))));
    return false;
  }
  const View& view = recipe.view;
  Style style;
  style.palette = {"Fractint's", {colours.begin() + 1, colours.end()}};
  Shading& shading = style.shading;
  shading.edges = shading.light = 0;
  shading.transfer = Transfer::linear;
  shading.interior_colour = inside_colour(entry, colours, view.iterations, notes);

  // Its orbits end at a smaller radius, given squared, and but for a Julia set start a step later.
  const auto given = entry.find("bailout");
  const double bailout = given == entry.end() ? 4 : at_line(given->second.line, [&] {
    return parse_real(given->second.text, "bailout", 0, 1e18);
  });
  const double lag =
      std::log(2 * std::log(view.escape_radius) / std::log(std::max(bailout, 4.0))) / std::log(view.power) +
      (view.formula().is_julia ? 0.5 : 1.5);
  if (const double logmap = logmap_of(entry); logmap != 0) {
    map_by_curve(style, curve_of_logmap(logmap, static_cast<double>(view.iterations), lag));
  } else {
    const auto keys = static_cast<double>(style.palette.keys.size());
    // The first knot is a cycle on, as a value must be positive.
    map_by_curve(style, {{lag + 1 + keys, 1}, {lag + 1 + 2 * keys, 2}});
  }
  recipe.style = style;
  return true;
}

}  // namespace warpbrot
