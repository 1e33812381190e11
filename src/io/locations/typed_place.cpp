#include "io/locations/typed_place.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "base/text.h"
#include "io/locations/foreign.h"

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
                                                    {"rotate", "Rotation"}});

std::string_view take_run(std::string_view& rest, std::string_view any_of) {
  const std::string_view run = rest.substr(0, rest.find_first_not_of(any_of));
  rest.remove_prefix(run.size());
  return run;
}

std::string take_posted_number(std::string_view& rest, std::string_view meaning) {
  constexpr std::string_view of_a_number = "0123456789+-.,e";
  const std::string_view line = rest.substr(0, rest.find('\n'));
  std::string number(take_run(rest, of_a_number));
  // Forums break long coordinates into lines.
  while (number.size() > 30 && number.find('e') == std::string::npos) {
    std::string_view next = rest;
    if (take_run(next, " \\\n").empty() || next.empty() || next.front() < '0' || next.front() > '9') break;
    number += take_run(next, of_a_number);
    rest = next;
  }
  while (number.ends_with(',') || number.ends_with('.')) number.pop_back();
  // "2^100" and "3 x 10^8" must not pass for 2 and 3.
  std::string_view after = rest;
  take_run(after, " *x\xc3\x97");
  if (number.empty() || after.starts_with('^') || after.starts_with("10^"))
    throw InputError(fmt::format("{} must be a number such as 1.5e20, not {}", meaning, in_quotes(line)));
  return meaning == "Iterations" ? replaced(number, ",", "") : number;
}

}  // namespace

std::optional<TypedPlace> read_typed_place(std::string_view text, const View& view) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
  const std::string plain = lower_case(without_paste_marks(text));
  std::map<std::string_view, std::string> found;
  std::optional<InputError> fault;  // "Re: your picture" is no fault if a number follows later
  std::string_view faulty;
  for (std::string_view rest = plain; !rest.empty();) {
    const std::size_t start = std::min(rest.find_first_of(letters), rest.size());
    const bool is_in_a_flag = start > 0 && rest[start - 1] == '-';
    rest.remove_prefix(start);
    const Label* const label = find_named(place_labels, take_run(rest, letters));
    take_run(rest, " \t");
    if (label == nullptr || is_in_a_flag || take_run(rest, ":=").empty() || found.contains(label->meaning))
      continue;
    take_run(rest, " \t\n\"");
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

  TypedPlace place{view, found.contains("Iterations")};
  for (const auto& [meaning, number] : found) {
    if (meaning == "Re") place.view.re = parse_coordinate(number, meaning);
    if (meaning == "Im") place.view.im = parse_coordinate(number, meaning);
    if (meaning == "Zoom") place.view.zoom = parse_zoom(number, meaning);
    if (meaning == "Iterations") place.view.iterations = parse_iterations(number, meaning);
    if (meaning == "Rotation") place.view.rotation = parse_degrees(number, meaning);
  }
  require_consistent(place.view);
  return place;
}

}  // namespace warpbrot
