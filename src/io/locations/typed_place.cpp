#include "io/locations/typed_place.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "base/text.h"
#include "io/locations/foreign.h"
#include "model/settings.h"

namespace warpbrot {
namespace {

struct Label {
  std::string_view name;
  std::string_view meaning;
};

constexpr auto place_labels = std::to_array<Label>({{"re", "Re"},
                                                    {"real", "Re"},
                                                    {"x", "Re"},
                                                    {"im", "Im"},
                                                    {"imag", "Im"},
                                                    {"imaginary", "Im"},
                                                    {"y", "Im"},
                                                    {"zoom", "Zoom"},
                                                    {"magnification", "Zoom"},
                                                    {"iterations", "Iterations"},
                                                    {"iter", "Iterations"},
                                                    {"maxiter", "Iterations"},
                                                    {"limit", "Iterations"},
                                                    {"rotation", "Rotation"},
                                                    {"rotate", "Rotation"},
                                                    {"formula", "Formula"},
                                                    {"power", "Power"},
                                                    {"julia re", "Julia re"},
                                                    {"julia im", "Julia im"},
                                                    {"stretch", "Stretch"},
                                                    {"stretch angle", "Stretch angle"}});

constexpr std::string_view small_letters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view decimal_digits = "0123456789";

std::string_view take_run(std::string_view& rest, std::string_view any_of) {
  const std::string_view run = rest.substr(0, rest.find_first_not_of(any_of));
  rest.remove_prefix(run.size());
  return run;
}

// Of one word or two. Null if the first is no label's.
const Label* take_label(std::string_view& rest) {
  const std::string_view word = take_run(rest, small_letters);
  std::string_view after = rest;
  take_run(after, " ");
  const Label* const longer =
      find_named(place_labels, fmt::format("{} {}", word, take_run(after, small_letters)));
  if (longer != nullptr) rest = after;
  return longer != nullptr ? longer : find_named(place_labels, word);
}

// A formula's name replaces the whole set, so what goes with it starts from nothing.
View with_set_named(View view, std::string_view name) {
  Settings named;
  setting_named("formula").type.parse(named, {name, "Formula"});
  view.family = named.recipe.view.family;
  view.power = 2;
  view.julia_re = view.julia_im = std::nullopt;
  view.stretch = 1;
  view.stretch_angle = 0;
  return view;
}

// Whether `after` goes on with the number, as in "2^100", "3 x 10^8", "3.2 e5", "50 000", "50k", "2 million"
// and "0.74o3".
bool changes_number(std::string_view after, std::string_view number) {
  const bool is_apart = !take_run(after, " \t").empty();
  std::string_view factor = after;
  take_run(factor, " *x\xc3\x97");
  if (factor.starts_with('^') || factor.starts_with("10^")) return true;
  const std::string_view word = take_run(after, small_letters);
  if (word == "e") take_run(after, "+-");
  const bool has_digits = !take_run(after, decimal_digits).empty();
  if (word.empty()) return has_digits && number.find('e') == std::string::npos;
  if (word == "k" || word == "m" || word == "thousand" || word.ends_with("illion")) return true;
  if (is_apart) return word == "e" && has_digits;
  const bool is_unit = word == "i" || word == "x" || word.starts_with("deg");
  return has_digits || !(is_unit || after.starts_with(':') || after.starts_with('='));
}

std::string take_posted_number(std::string_view& rest, std::string_view meaning) {
  constexpr std::string_view of_a_number = "0123456789+-.,e";
  const std::string_view line = rest.substr(0, rest.find('\n'));
  std::string number(take_run(rest, of_a_number));
  // Forums break long coordinates into lines, and Wikipedia sets a fraction in groups of three or five.
  const std::size_t group = number.size() - std::min(number.find('.'), number.size()) - 1;
  while (number.find('e') == std::string::npos) {
    std::string_view next = rest;
    const std::string_view gap = take_run(next, " \\\n");
    const std::size_t length = std::min(next.find_first_not_of(decimal_digits), next.size());
    const bool is_grouped = gap == " " && (group == 3 || group == 5) && length <= group;
    if (gap.empty() || length == 0 || !(number.size() > 30 || is_grouped)) break;
    number += take_run(next, of_a_number);
    rest = next;
  }
  const bool has_ended = number.ends_with(',') || number.ends_with('.');
  while (number.ends_with(',') || number.ends_with('.')) number.pop_back();
  if (number.empty() || (!has_ended && changes_number(rest, number)))
    throw InputError(fmt::format("{} must be a number such as 1.5e20, not {}", meaning, in_quotes(line)));
  return meaning == "Iterations" ? replaced(number, ",", "") : number;
}

}  // namespace

std::optional<TypedPlace> read_typed_place(std::string_view text, const View& view) {
  const std::string plain = lower_case(without_paste_marks(text));
  std::map<std::string_view, std::string> found;
  std::optional<InputError> fault;  // "Re: your picture" is no fault if a number follows later
  std::string_view faulty;
  for (std::string_view rest = plain; !rest.empty();) {
    const std::size_t start = std::min(rest.find_first_of(small_letters), rest.size());
    const bool is_in_a_flag = start > 0 && rest[start - 1] == '-';
    rest.remove_prefix(start);
    const Label* const label = take_label(rest);
    take_run(rest, " \t");
    if (label == nullptr || is_in_a_flag || take_run(rest, ":=").empty() || found.contains(label->meaning))
      continue;
    take_run(rest, " \t\n\"");
    if (label->meaning == "Formula") {
      // Others, such as "z^2 + c", are prose.
      for (const std::string& name : setting_named("formula").type.choices) {
        if (rest.starts_with(name)) found[label->meaning] = name;
      }
      continue;
    }
    try {
      std::string number = take_posted_number(rest, label->meaning);
      found[label->meaning] = std::move(number);
      if (faulty == label->meaning) fault.reset();
    } catch (const InputError& cause) {
      if (!fault) faulty = label->meaning;
      if (!fault) fault = cause;
    }
  }
  if (fault) throw InputError(*fault);
  if (!found.contains("Re") && !found.contains("Im") && !found.contains("Zoom")) return std::nullopt;
  if (found.contains("Re") != found.contains("Im")) throw InputError("a centre needs both Re: and Im:");

  TypedPlace place{found.contains("Formula") ? with_set_named(view, found["Formula"]) : view,
                   found.contains("Iterations")};
  for (const auto& [meaning, number] : found) {
    if (meaning == "Re") place.view.re = parse_coordinate(number, meaning);
    if (meaning == "Im") place.view.im = parse_coordinate(number, meaning);
    if (meaning == "Zoom") place.view.zoom = parse_zoom(number, meaning);
    if (meaning == "Iterations") place.view.iterations = parse_iterations(number, meaning);
    if (meaning == "Rotation") place.view.rotation = parse_degrees(number, meaning);
    if (meaning == "Power") place.view.power = parse_power(number, meaning);
    if (meaning == "Julia re") place.view.julia_re = parse_coordinate(number, meaning);
    if (meaning == "Julia im") place.view.julia_im = parse_coordinate(number, meaning);
    if (meaning == "Stretch")
      place.view.stretch = parse_real(number, meaning, limits::stretch.low, limits::stretch.high);
    if (meaning == "Stretch angle") place.view.stretch_angle = parse_degrees(number, meaning);
  }
  require_consistent(place.view);
  return place;
}

std::string posted_text(const View& view) {
  std::string text = fmt::format("Re: {}\nIm: {}\nZoom: {}\nIterations: {}\n", view.re.text(), view.im.text(),
                                 view.zoom.text(), view.iterations);
  if (view.rotation != 0) text += fmt::format("Rotation: {}\n", view.rotation);
  Settings settings;
  settings.recipe.view = view;
  if (!view.formula().is_classic())
    text += fmt::format("Formula: {}\n", text_of(setting_named("formula").type.value(settings)));
  if (view.power != 2) text += fmt::format("Power: {}\n", view.power);
  if (view.julia_re && view.julia_im)
    text += fmt::format("Julia re: {}\nJulia im: {}\n", view.julia_re->text(), view.julia_im->text());
  if (view.stretch != 1)
    text += fmt::format("Stretch: {}\nStretch angle: {}\n", view.stretch, view.stretch_angle);
  return text;
}

}  // namespace warpbrot
