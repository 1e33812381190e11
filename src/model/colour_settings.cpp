#include "model/colour_settings.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "model/fit.h"
#include "model/setting_types.h"

namespace warpbrot {
namespace {

using namespace setting_types;

SettingType palette_type() {
  SettingType type{"NAME|FILE",
                   [](Settings& to, const SettingInput& in) {
                     to.recipe.style.palette = in.read_palette(std::string(in.text));
                   },
                   [](const Settings& from) { return palette_text(from.recipe.style.palette); }};
  for (const Palette& palette : builtin_palettes()) type.choices.push_back(palette.name);
  return type;
}

// A file holds the colours themselves, so that it needs neither another file nor this release's palettes.
SettingTable stored_palette() {
  const SettingType name{"",
                         [](Settings& to, const SettingInput& in) { to.recipe.style.palette.name = in.text; },
                         [](const Settings& from) { return from.recipe.style.palette.name; }};
  const SettingType colours{"",
                            [](Settings& to, const SettingInput& in) {
                              if (in.text.empty()) throw InputError("its palette has no colours");
                              to.recipe.style.palette = parse_stops(to.recipe.style.palette.name, in.text);
                            },
                            [](const Settings& from) { return stop_texts(from.recipe.style.palette); }};
  return {{"palette", Group::colour, name}, {"colours", Group::colour, colours}};
}

SettingType colour_type(std::uint32_t Shading::*member) {
  return of_member(
      member, "#RRGGBB", [](const SettingInput& in) { return parse_colour(in.text, in.what); }, colour_text);
}

SettingType curve_type() {
  const auto parse = [](Settings& to, const SettingInput& in) {
    std::vector<Knot> knots;
    for (const std::string_view knot :
         lower_case(in.text) == "none" ? std::vector<std::string_view>() : split(in.text, ',')) {
      const std::vector<std::string_view> parts = split(knot, ':');
      if (parts.size() != 2)
        throw InputError(
            fmt::format("{} takes pairs such as 10:0,200:1.5, not {}", in.what, in_quotes(knot)));
      knots.push_back({parse_real(trimmed(parts[0]), in.what, 1e-30, 1e30),
                       parse_real(trimmed(parts[1]), in.what, -1e30, 1e30)});
    }
    if (knots.size() == 1 || knots.size() > most_knots ||
        std::ranges::adjacent_find(knots, std::greater_equal(), &Knot::value) != knots.end())
      throw InputError(fmt::format("{} takes 2 to {} pairs, by rising value", in.what, most_knots));
    to.recipe.style.curve = knots;
  };
  const auto value = [](const Settings& from) {
    std::string text;
    for (const Knot& knot : from.recipe.style.curve)
      text += fmt::format("{}{}:{}", text.empty() ? "" : ",", knot.value, knot.cycles);
    return text.empty() ? "none" : text;
  };
  return {.placeholder = "VALUE:CYCLES,...", .parse = parse, .value = value, .choices = {"none"}};
}

SettingType fit_type() {
  return {"",
          [](Settings& to, const SettingInput& in) {
            parse_switch(in) ? leave_to_fit(to.recipe.style) : stop_fitting(to.recipe.style);
          },
          [](const Settings& from) { return !from.recipe.style.fitted.empty() || from.recipe.style.census; }};
}

// An empty list of counts is a census too, so "census" says whether there is one.
SettingTable stored_fit() {
  const SettingType names{"",
                          [](Settings& to, const SettingInput& in) {
                            for (const std::string_view name : split(in.text, ',')) {
                              if (can_be_fitted(name)) to.recipe.style.fitted.emplace(name);
                            }
                          },
                          [](const Settings& from) {
                            const auto& fitted = from.recipe.style.fitted;
                            return std::vector<std::string>(fitted.begin(), fitted.end());
                          }};
  const SettingType taken{"",
                          [](Settings& to, const SettingInput& in) {
                            if (parse_switch(in)) to.recipe.style.census.emplace();
                          },
                          [](const Settings& from) { return from.recipe.style.census.has_value(); }};
  const auto quantiles = [](std::vector<double> Census::*member, double least) {
    return SettingType{
        "",
        [=](Settings& to, const SettingInput& in) {
          if (in.text.empty() || !to.recipe.style.census) return;
          std::vector<double>& values = *to.recipe.style.census.*member;
          for (const std::string_view value : split(in.text, ','))
            values.push_back(parse_real(value, in.what, least, 1e30));
          if (values.size() != most_knots || !std::ranges::is_sorted(values))
            throw InputError(fmt::format("{} must be {} rising numbers", in.what, most_knots));
        },
        [=](const Settings& from) { return from.recipe.style.census.value_or(Census()).*member; }};
  };
  return {{"fitted", Group::colour, names},
          {"census", Group::colour, taken},
          {"census-counts", Group::colour, quantiles(&Census::counts, 1e-30)},
          {"census-nearness", Group::colour, quantiles(&Census::nearness, 1e-30)},
          {"census-textures", Group::colour, quantiles(&Census::textures, -1e30)}};
}

// What else follows when a setting is given.
void after_giving(std::string_view name, Style& style, const Shading& before) {
  if (const auto given = style.fitted.find(name); given != style.fitted.end()) style.fitted.erase(given);
  // These two keep the look that they had before anything was fitted.
  if (name == "edges" && style.fitted.erase("edge-opacity") > 0) style.shading.edge_opacity = 1;
  if (name == "light" && style.fitted.erase("highlights") > 0) style.shading.highlights = Highlights::clipped;
  if (style.shading.method != before.method) style.curve.clear();
  const Texture texture = style.shading.texture();
  if (texture != before.texture() && texture.kind != TextureKind::none) style.census.reset();
}

// Makes a row keep the fitted settings in step, and take "auto" if it can be fitted itself.
void tie_to_fit(Setting& setting) {
  const bool may_be_auto = can_be_fitted(setting.name);
  if (may_be_auto) setting.usual = "auto";
  setting.type.parse = [parse = setting.type.parse, name = setting.name, may_be_auto](
                           Settings& to, const SettingInput& in) {
    Style& style = to.recipe.style;
    if (may_be_auto && lower_case(in.text) == "auto") {
      style.fitted.emplace(name);
    } else {
      const Shading before = style.shading;
      parse(to, in);
      after_giving(name, style, before);
    }
    refit(style);
  };
}

SettingTable rows_of_a_style() {
  using enum Group;
  using enum Written;
  return {
      {.name = "fit",
       .group = colour,
       .type = fit_type(),
       .help = "fit a stored picture's colours to this view afresh",
       .help_for_no =
           "fit nothing to the view: density 1, offset 0 and an opaque outline, unless given or stored",
       .stored_as = stored_fit()},
      {.name = "palette",
       .group = colour,
       .type = palette_type(),
       .help = names_in(builtin_palettes()) +
               ", a .map, .ggr, .gpl, .ugr, .kfp or .kfr file, or colours as #rrggbb,#rrggbb,...",
       .written = always_stored,
       .control = Control(),
       .stored_as = stored_palette()},
      {.name = "colouring",
       .group = colour,
       .type = one_of(&Shading::method, "colouring",
                      {{"smooth", ColouringMethod::smooth},
                       {"histogram", ColouringMethod::histogram},
                       {"distance", ColouringMethod::distance},
                       {"stripes", ColouringMethod::stripes},
                       {"trap", ColouringMethod::trap}}),
       .help = "what picks a point's colour: smooth, histogram, distance, stripes or trap",
       .control = Control()},
      {.name = "transfer",
       .group = colour,
       .type = one_of(&Shading::transfer, "transfer",
                      {{"usual", Transfer::usual},
                       {"linear", Transfer::linear},
                       {"sqrt", Transfer::sqrt},
                       {"cbrt", Transfer::cbrt},
                       {"fourth-root", Transfer::fourth_root},
                       {"log", Transfer::log}}),
       .help = "from a count or a distance to the palette: usual, linear, sqrt, cbrt, fourth-root or log",
       .control = Control()},
      {.name = "curve",
       .group = colour,
       .type = curve_type(),
       .help = "bends the transfer through these points, as a histogram does"},
      {.name = "stripes",
       .group = colour,
       .type = whole(&Shading::stripes, 1, most_stripes),
       .help = "how many go round the origin, for --colouring stripes",
       .control = Control{.choices = {"1", "2", "3", "4", "5", "6", "8", "10", "12"}}},
      {.name = "trap",
       .group = colour,
       .type = one_of(&Shading::trap, "trap",
                      {{"cross", Trap::cross}, {"point", Trap::point}, {"circle", Trap::circle}}),
       .help = "the shape for --colouring trap: cross, point or circle",
       .control = Control()},
      {.name = "density",
       .group = colour,
       .type = real(&Shading::density, {1e-12, 1e12}),
       .help = "how quickly the palette repeats",
       .written = always_stored,
       .control = Control{.slider = Range{0.0001, 1000}, .logarithmic = true}},
      {.name = "offset",
       .group = colour,
       .type = real(&Shading::offset, {-1e6, 1e6}),
       .help = "shifts the palette, in cycles",
       .written = always_stored,
       .control = Control{.slider = Range{0, 1}}},
      {.name = "edges",
       .group = colour,
       .type = real(&Shading::edges, {0, 100}),
       .help = "width of the outline of the set; 0 for none",
       .written = always_stored,
       .control = Control{.slider = Range{0, 10}}},
      {.name = "edge-opacity",
       .group = colour,
       .type = real(&Shading::edge_opacity, {0, 1}),
       .help = "how much the outline hides; 1 if --edges is given",
       .control = Control{.label = "opacity", .slider = Range{0, 1}}},
      {.name = "edge-colour",
       .group = colour,
       .type = colour_type(&Shading::edge_colour),
       .help = "of the outline",
       .control = Control{.label = "edge colour"}},
      {.name = "interior",
       .group = colour,
       .type = one_of(
           &Shading::interior, "interior",
           {{"plain", Interior::plain}, {"period", Interior::period}, {"multiplier", Interior::multiplier}}),
       .help = "plain, or coloured by the period or the multiplier of the attracting cycle",
       .control = Control()},
      {.name = "interior-colour",
       .group = colour,
       .type = colour_type(&Shading::interior_colour),
       .help = "of the plain interior, and where no cycle is found",
       .control = Control{.label = "interior colour"}},
      {.name = "light",
       .group = colour,
       .type = real(&Shading::light, {0, 1}),
       .help = "strength of the slope lighting; 0 for flat colour",
       .written = always_stored,
       .control = Control{.slider = Range{0, 1}}},
      {.name = "light-angle",
       .group = colour,
       .type = real(&Shading::light_angle, {-360, 360}),
       .help = "where the light comes from, in degrees anticlockwise from the right",
       .written = always_stored,
       .control = Control{.label = "angle", .slider = Range{0, 360}}},
      {.name = "slopes",
       .group = colour,
       .type = real(&Shading::slopes, {0, 1e9}),
       .help = "light the count's slopes, so steep, as Kalles Fraktaler does; 0 lights a ridge along the set",
       .control = Control{.slider = Range{0, 500}}},
      {.name = "highlights",
       .group = colour,
       .type = one_of(&Shading::highlights, "kind of highlights",
                      {{"clipped", Highlights::clipped}, {"soft", Highlights::soft}}),
       .help = "soft or clipped; clipped if --light is given"},
      {.name = "dither",
       .group = colour,
       .type = on_or_off(&Shading::dither),
       .help = "break up the bands that 8 bits leave in slow gradients",
       .help_for_no = "do not, whatever the place says",
       .control = Control()},
  };
}

}  // namespace

SettingTable colour_settings() {
  SettingTable rows = rows_of_a_style();
  for (Setting& row : rows) {
    if (row.name != "fit" && row.name != "palette") tie_to_fit(row);
  }
  return rows;
}

}  // namespace warpbrot
