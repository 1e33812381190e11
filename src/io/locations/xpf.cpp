#include "io/locations/xpf.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/lines.h"
#include "io/locations/foreign.h"
#include "io/locations/xpf_commands.h"
#include "numbers/big_float.h"

namespace warpbrot {
namespace {

using Words = std::vector<XpfWord>;

// The last of each command since (initstate). A line of 0 stands for XaoS's default.
struct State {
  XpfCommand formula{"formula", 0, {{"'mandel", 0}}};
  XpfCommand julia{"julia", 0, {{"#f", 0}}};
  XpfCommand julia_seed{"juliaseed", 0, {{"0", 0}, {"0", 0}}};
  XpfCommand plane{"plane", 0, {{"0", 0}}};
  XpfCommand perturbation{"perturbation", 0, {{"0", 0}, {"0", 0}}};
  XpfCommand view{"view", 0, {{"-0.75", 0}, {"0", 0}, {"2.5", 0}, {"2.5", 0}}};
  XpfCommand angle{"angle", 0, {{"0", 0}}};
  XpfCommand maxiter{"maxiter", 0, {{"170", 0}}};  // what (initstate) sets, though a new window has 1000

  XpfCommand* find(std::string_view name) {
    for (XpfCommand* command :
         {&formula, &julia, &julia_seed, &plane, &perturbation, &view, &angle, &maxiter}) {
      if (command->name == name) return command;
    }
    return nullptr;
  }
};

// A line end parts two numbers, or wraps one. It is a wrap only if that makes the count come out right.
Words arguments_of(const XpfCommand& command, std::size_t count) {
  const Words& words = command.arguments;
  if (words.size() == count) return words;
  Words joined;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& text = words[i].text;
    const bool may_continue = i > 0 && words[i].line != words[i - 1].line &&
                              (words[i - 1].text.find_last_of("e-\\") == words[i - 1].text.size() - 1 ||
                               (text.find('.') == std::string::npos && text.front() != '-'));
    if (!may_continue) joined.push_back({"", words[i].line});
    joined.back().text += unwrapped(text);
  }
  if (joined.size() == count) return joined;
  throw InputError(on_line(command.line, fmt::format("({}) takes {} {}, not {}", command.name, count,
                                                     count == 1 ? "value" : "values", words.size())));
}

template <typename Parse>
auto value_of(const XpfWord& word, std::string_view what, Parse parse) {
  return at_line(word.line, [&] { return parse(word.text, what); });
}

struct XaosFormula {
  std::string_view name;
  Family family;
  int power;
};
constexpr std::array<XaosFormula, 7> xaos_formulas{{{"mandel", Family::mandelbrot, 2},
                                                    {"mandel3", Family::mandelbrot, 3},
                                                    {"mandel4", Family::mandelbrot, 4},
                                                    {"mandel5", Family::mandelbrot, 5},
                                                    {"mandel6", Family::mandelbrot, 6},
                                                    {"mandel9", Family::mandelbrot, 9},
                                                    {"mbar", Family::tricorn, 2}}};

void read_xaos_formula(const State& state, View& view) {
  const std::string name = replaced(state.formula.arguments[0].text, "'", "");
  const XaosFormula* const formula = find_named(xaos_formulas, name);
  if (formula == nullptr) refuse_fractal(state.formula.line, "the formula " + in_quotes(name));
  view.family = formula->family;
  view.power = formula->power;
  const std::string& julia = state.julia.arguments[0].text;
  if (julia != "#t" && julia != "#f") throw InputError(on_line(state.julia.line, "(julia) takes #t or #f"));
  if (julia == "#t") {
    view.julia_re = value_of(state.julia_seed.arguments[0], "the Julia seed", parse_coordinate);
    view.julia_im = value_of(state.julia_seed.arguments[1], "the Julia seed", parse_coordinate);
  }
  for (const XpfWord& word : state.perturbation.arguments) {
    if (!value_of(word, "the perturbation", parse_coordinate).is_zero() && julia == "#f")
      refuse_fractal(word.line, "a starting value other than 0 (perturbation)");
  }
  if (const XpfWord& plane = state.plane.arguments[0]; plane.text != "0")
    refuse_projection(plane.line, "another plane, number " + in_quotes(plane.text));
}

Decimal zoom_to_fit(const XpfWord& width, const XpfWord& height, Size size) {
  const auto extent = [](std::string_view text, std::string_view what) {
    const Decimal value(text, what);
    if (!value.is_positive())
      throw InputError(fmt::format("{} must be above 0, not {}", what, in_quotes(text)));
    return BigFloat(value, 128);
  };
  const BigFloat across = value_of(width, "the view's width", extent) * size.height / size.width;
  const BigFloat down = value_of(height, "the view's height", extent);
  const BigFloat zoom = 4.0 / (mpfr_greater_p(across.get(), down.get()) != 0 ? across : down);
  return at_line(height.line, [&] { return parse_zoom(zoom.to_digits(20).text(), "the view's zoom"); });
}

bool same_words(const Words& a, const Words& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const XpfWord& x, const XpfWord& y) { return x.text == y.text; });
}

}  // namespace

Place read_xpf(std::string_view text, Size size) {
  State state;
  bool initialised = false;
  bool has_colours = false;
  std::string unknown;
  XpfCommand first_view;
  for_each_xpf_command(text, [&](const XpfCommand& command) {
    if (XpfCommand* kept = state.find(command.name)) {
      *kept = {command.name, command.line, arguments_of(command, kept->arguments.size())};
      if (kept != &state.view) return;
      if (first_view.line == 0) first_view = *kept;
      if (!same_words(first_view.arguments, kept->arguments)) {
        throw InputError(on_line(command.line,
                                 fmt::format("there is another view on line {}: keep one", first_view.line)));
      }
    } else if (command.name == "usrform") {
      state.formula = {"formula", command.line, {{"'user", command.line}}};
    } else if (command.name == "initstate") {
      state = {};
      initialised = true;
    } else if (is_among(command.name,
                        " load loadpos play animateview morphview smoothmorph moveview zoom ")) {
      throw InputError(
          on_line(command.line,
                  fmt::format("({}) belongs to an animation: save one position instead", command.name)));
    } else if (is_among(
                   command.name,
                   " palette defaultpalette shiftpalette palettecolors incoloring outcoloring intcoloring "
                   "outtcoloring filter bailout cycling ")) {
      has_colours = true;
    } else if (unknown.empty() &&
               !is_among(command.name,
                         " fastjulia usrforminit periodicity solidguess cyclingspeed usleep ")) {
      unknown = on_line(command.line, fmt::format("the command {} is ignored", in_quotes(command.name)));
    }
  });
  Place place;
  View& view = place.recipe.view;
  read_xaos_formula(state, view);
  if (state.view.line == 0) {
    if (!initialised) throw InputError(on_line(1, "it has no location: (view) is missing"));
    place.notes.emplace_back("the file has no location, so this is XaoS's first view");
  } else if (state.formula.line > state.view.line) {
    place.notes.push_back(
        on_line(state.view.line, "this view is followed, though in XaoS the (formula) after it resets it"));
  }
  if (!unknown.empty()) place.notes.push_back(unknown);
  Words& box = state.view.arguments;
  if (state.view.line == 0 && (view.power > 2 || view.family == Family::tricorn)) {
    box[0].text = "0";
    box[3].text = view.family == Family::tricorn ? "3.5" : "2.5";
  }
  view.re = value_of(box[0], "the view's real part", parse_coordinate);
  view.im = value_of(box[1], "the view's imaginary part", parse_coordinate);
  view.zoom = zoom_to_fit(box[2], box[3], size);
  view.width = size.width;
  view.height = size.height;
  view.rotation = value_of(state.angle.arguments[0], "the angle", parse_degrees);
  view.flip = true;
  view.iterations = value_of(state.maxiter.arguments[0], "maxiter", parse_iterations);
  if (state.maxiter.line == 0) place.released.iterations = 1000;
  make_consistent(place);
  if (has_colours) place.notes.emplace_back("the file's colour settings and filters are ignored");
  return place;
}

}  // namespace warpbrot
