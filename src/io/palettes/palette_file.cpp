#include "io/palettes/palette_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lines.h"
#include "base/text_file.h"
#include "fractal/shading.h"
#include "io/locations/foreign.h"
#include "io/locations/kf_settings.h"
#include "io/locations/unread_formats.h"
#include "io/palettes/fractint_colours.h"
#include "io/palettes/gimp.h"
#include "io/palettes/ugr.h"
#include "numbers/decimal.h"

namespace warpbrot {
namespace {

using Keys = std::vector<std::uint32_t>;

void require_room(std::size_t colours) {
  if (colours > palette_entries)
    throw InputError(fmt::format("it is past the limit of {} colours", palette_entries));
}

// Palettes in circulation have 256 for full brightness.
std::uint32_t channel(std::string_view text) {
  return std::min<std::uint32_t>(parse_whole(text, "a colour's level", 0, 256), 255);
}

std::string_view take(std::string_view& rest, std::string_view any_of) {
  const std::string_view taken = rest.substr(0, rest.find_first_not_of(any_of));
  rest.remove_prefix(taken.size());
  return taken;
}

// Red, green and blue, then any remark.
std::uint32_t read_map_row(std::string_view row) {
  constexpr std::string_view gaps = " \t,;";
  std::string_view rest = row;
  const std::string_view red = take(rest, decimal_digits);
  const std::string_view first_gap = trimmed(take(rest, gaps));
  const std::string_view green = take(rest, decimal_digits);
  const std::string_view second_gap = trimmed(take(rest, gaps));
  const std::string_view blue = take(rest, decimal_digits);
  const bool has_fraction = take(rest, ".,").size() == 1 && !take(rest, decimal_digits).empty();
  // Unlike gaps are what decimal commas look like.
  if (red.empty() || blue.empty() || first_gap != second_gap || first_gap.size() > 1 || has_fraction)
    throw InputError(fmt::format("{} is not three whole numbers: red, green and blue", in_quotes(row)));
  return channel(red) << 16 | channel(green) << 8 | channel(blue);
}

Keys read_map(std::string_view text) {
  constexpr std::size_t fractint_rows = 256;
  Keys keys;
  bool may_have_ended = false;  // some tools add their settings after a full map
  for (Lines lines(text); lines.next();) {
    std::string_view start = lines.text();
    take(start, "+-.");
    const bool is_remark = take(start, decimal_digits).empty();
    may_have_ended = may_have_ended || (is_remark && keys.size() == fractint_rows);
    if (is_remark) continue;
    try {
      keys.push_back(at_line(lines.number(), [&] { return read_map_row(lines.text()); }));
    } catch (const InputError&) {
      if (!may_have_ended && keys.size() != fractint_rows) throw;
      keys.resize(fractint_rows);
      break;
    }
    at_line(lines.number(), [&] { require_room(keys.size()); });
  }
  if (keys.empty()) throw InputError("it has no colours: it is not a .map, .ggr, .gpl, .ugr or .kfp file");
  return keys;
}

Keys read_kfp(std::string_view text) {
  const KfSettings settings(text);
  const KfSettings::Entry* colours = settings.find("Colors");
  if (colours == nullptr)
    throw InputError(on_line(settings.last_line(), "the file ends with no colours: 'Colors:' is missing"));
  return at_line(colours->line, [&] { return read_blue_green_red(colours->value); });
}

}  // namespace

Keys read_blue_green_red(std::string_view list) {
  if (list.ends_with(',')) list.remove_suffix(1);
  if (list.empty()) throw InputError("Colors is empty");
  require_room((std::count(list.begin(), list.end(), ',') + 1) / 3);
  const auto levels = split(list, ',');
  if (levels.size() % 3 != 0)
    throw InputError(fmt::format("Colors has {} numbers, but each colour takes three", levels.size()));
  Keys keys;
  for (std::size_t i = 0; i < levels.size(); i += 3)
    keys.push_back(channel(levels[i + 2]) << 16 | channel(levels[i + 1]) << 8 | channel(levels[i]));
  return keys;
}

Keys read_palette_colours(std::string_view text) {
  const std::string plain = without_paste_marks(text);
  const auto format = foreign_format_of(plain);
  if (!format) refuse_unread_text(plain);
  if (!format) return read_map(plain);
  if (format != ForeignFormat::kfr)
    throw InputError("it has no list of colours: it is not a .map, .ggr, .gpl, .ugr or .kfp file");
  return read_kfp(plain);
}

Palette read_palette(std::string_view text, std::string_view entry) {
  const std::string plain = without_paste_marks(text);
  const std::string lower = lower_case(trimmed(plain));
  const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
  if (has("gradient:") && has("index=")) return read_ugr(plain, entry);
  if (foreign_format_of(plain) == ForeignFormat::par) {
    Palette palette{{}, fractint_palette(read_par_entry(plain, entry))};
    if (palette.keys.empty()) throw InputError("the entry has no colours of its own");
    return palette;
  }
  if (!entry.empty())
    throw InputError(fmt::format("it has no entries, so {} names nothing", in_quotes(entry)));
  if (lower.starts_with("gimp gradient")) return read_ggr(plain);
  // Its header and its colours' names are remarks to a map.
  return {{}, lower.starts_with("gimp palette") ? read_map(plain) : read_palette_colours(plain)};
}

Palette load_palette(const std::string& name_or_path) {
  if (const Palette* palette = find_named(builtin_palettes(), name_or_path)) return *palette;
  std::error_code error;
  const auto [path, entry] = file_and_entry(name_or_path);
  if (!std::filesystem::exists(path, error)) {
    if (name_or_path.starts_with('#')) return parse_palette(name_or_path);
    throw InputError(fmt::format("{} is neither a file nor a palette ({})", in_quotes(name_or_path),
                                 names_in(builtin_palettes())));
  }
  try {
    std::ifstream file = open_input(path);
    Palette palette = read_palette(read_text(file), entry);
    palette.name = std::filesystem::path(path).filename().string() + name_or_path.substr(path.size());
    return palette;
  } catch (const InputError& cause) {
    throw InputError(fmt::format("cannot read {}: {}", in_quotes(path), cause.what()));
  }
}

}  // namespace warpbrot
