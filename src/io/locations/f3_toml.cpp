// The only file that sees toml++.
#include "io/locations/f3_toml.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "base/lines.h"
#include "io/locations/foreign.h"

namespace warpbrot {
namespace {

toml::table parse_toml(std::string_view source) {
  // Each of these marks can add a node, or a level to the tree, which toml++ walks by recursion.
  constexpr std::string_view marks = ".,=[{";
  constexpr int max_marks = 20'000;
  std::string text(source);
  std::size_t line = 1;
  int count = 0;
  for (char& letter : text) {
    // Nothing that is read lies outside ASCII, and remarks are not always in UTF-8.
    if (static_cast<unsigned char>(letter) > 0x7f) letter = '?';
    if (letter == '\n') ++line;
    if (marks.find(letter) != std::string_view::npos && ++count > max_marks)
      throw InputError(on_line(line, fmt::format("it is past the limit of {} keys and values", max_marks)));
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::size_t at = error.source().begin.line;
    std::string_view culprit;
    for (Lines lines(text); lines.next() && lines.number() <= at;) culprit = lines.text();
    throw InputError(on_line(
        at, fmt::format("{} is not valid TOML: {}", in_quotes(culprit), in_quotes(error.description()))));
  }
}

// A key of the file, which may be absent: Fraktaler 3 leaves out whatever is at its default.
class TomlKey {
 public:
  TomlKey(const toml::node* node, std::string name) : node_(node), name_(std::move(name)) {}

  explicit operator bool() const { return node_ != nullptr; }
  [[nodiscard]] std::size_t line() const { return node_->source().begin.line; }
  [[nodiscard]] bool is_integer() const { return node_ != nullptr && node_->is_integer(); }

  // In any letter case.
  TomlKey operator[](std::string_view key) const {
    TomlKey found(nullptr, name_.empty() ? std::string(key) : fmt::format("{}.{}", name_, key));
    if (node_ == nullptr) return found;
    for (const auto& [name, value] : table()) {
      if (lower_case(name.str()) != key) continue;
      if (found) found.reject(fmt::format("is also on line {}: keep one", value.source().begin.line));
      found.node_ = &value;
    }
    return found;
  }

  // The first key of this table that is not in the list.
  [[nodiscard]] TomlKey other_than(std::string_view known) const {
    if (node_ == nullptr) return *this;
    for (const auto& [name, value] : table()) {
      if (!is_among(lower_case(name.str()), known))
        return {&value, in_quotes(fmt::format("{}.{}", name_, name.str()))};
    }
    return {nullptr, name_};
  }

  // The tables of a [[list]], or a lone [table].
  [[nodiscard]] std::vector<TomlKey> items() const {
    if (node_ == nullptr) return {};
    if (!node_->is_array()) return {*this};
    std::vector<TomlKey> all;
    for (const toml::node& item : *node_->as_array()) all.emplace_back(&item, name_);
    return all;
  }

  [[nodiscard]] bool is_true() const {
    if (node_ != nullptr && !node_->is_boolean()) reject("must be true or false");
    return node_ != nullptr && node_->as_boolean()->get();
  }

  [[nodiscard]] std::string text(std::string_view usual) const {
    if (node_ == nullptr) return std::string(usual);
    // As a TOML number it would already have lost digits.
    if (!node_->is_string()) reject("must be in quotes");
    return node_->as_string()->get();
  }

  // As text, so that it passes through the same reader and limits as a flag.
  template <typename Parse>
  auto number(std::string_view usual, Parse parse) const {
    if (node_ == nullptr) return parse(usual, name_);
    std::string digits;
    if (const auto* whole = node_->as_integer()) digits = std::to_string(whole->get());
    if (const auto* real = node_->as_floating_point()) digits = fmt::format("{}", real->get());
    if (digits.empty() && !node_->is_string()) reject("must be a number");
    return at_line(line(), [&] { return parse(digits.empty() ? unwrapped(text("")) : digits, name_); });
  }

  template <typename Parse>
  Decimal exact(std::string_view usual, Parse parse) const {
    const std::string digits = unwrapped(text(usual));
    return at_line(node_ != nullptr ? line() : 0, [&] { return parse(digits, name_); });
  }

  [[nodiscard]] std::string remark(std::string_view what) const {
    return on_line(line(), fmt::format("{} {}", name_, what));
  }
  [[noreturn]] void reject(std::string_view fault) const { throw InputError(remark(fault)); }

 private:
  [[nodiscard]] const toml::table& table() const {
    if (!node_->is_table()) reject("must be a table");
    return *node_->as_table();
  }

  const toml::node* node_;
  std::string name_;
};

double any_number(std::string_view text, std::string_view what) {
  return parse_real(text, what, -1e300, 1e300);
}

// Folds, then a power by squaring z or multiplying it by a stored one, then "add".
std::optional<Formula> formula_of_opcodes(const std::string& text) {
  Folds folds;
  double power = 1;
  double stored = 0;  // the power of the stored z, if it has been stored since the folds
  bool has_added = false;
  const std::string spaced = replaced(replaced(lower_case(text), "\n", " "), "\t", " ");
  for (const std::string_view word : split(spaced, ' ')) {
    if (word.empty()) continue;
    const bool may_fold = power == 1 && stored == 0;
    if (has_added) return std::nullopt;
    if (word == "add") {
      has_added = true;
    } else if (word == "sqr" || (word == "mul" && (stored > 0 || folds == Folds()))) {
      power += word == "sqr" ? power : std::max(stored, 1.0);
    } else if (word == "store") {
      stored = power;
    } else if (may_fold && word == "absx") {
      folds = {true, folds.abs_y, false, folds.neg_y};
    } else if (may_fold && word == "absy") {
      folds = {folds.abs_x, true, folds.neg_x, false};
    } else if (may_fold && (word == "negx" || word == "negy")) {
      (word == "negx" ? folds.neg_x : folds.neg_y) ^= true;
    } else {
      return std::nullopt;
    }
  }
  return has_added ? formula_of(folds, power) : std::nullopt;
}

Formula formula_of_step(const TomlKey& step, bool is_hybrid) {
  if (const TomlKey other = step.other_than(" abs_x abs_y neg_x neg_y power opcodes "))
    other.reject("is not a part of a formula that Warpbrot knows");
  const std::string prefix = is_hybrid ? "a hybrid that includes " : "";
  if (const TomlKey opcodes = step["opcodes"]) {
    if (const auto formula = formula_of_opcodes(opcodes.text(""))) return *formula;
    refuse_fractal(step.line(), prefix + "the formula " + in_quotes(opcodes.text("")));
  }
  const double power = step["power"].number("2", any_number);
  const Folds folds{step["abs_x"].is_true(), step["abs_y"].is_true(), step["neg_x"].is_true(),
                    step["neg_y"].is_true()};
  if (const auto formula = formula_of(folds, power)) return *formula;
  if (!formula_of({}, power)) refuse_fractal(step.line(), fmt::format("{}power {}", prefix, power));
  std::string keys;
  for (const char* key : {"abs_x", "abs_y", "neg_x", "neg_y"}) {
    if (step[key].is_true()) keys += fmt::format("{}{}", keys.empty() ? "" : " and ", key);
  }
  refuse_fractal(step.line(), prefix + "a formula with " + keys);
}

void read_formula(const TomlKey& root, View& view) {
  const std::vector<TomlKey> steps = root["formula"].items();
  for (const TomlKey& step : steps) {
    const Formula formula = formula_of_step(step, steps.size() > 1);
    if (&step != &steps.front() && formula != view.formula())
      refuse_fractal(step.line(),
                     fmt::format("a hybrid of {} and {}", set_name(view.formula()), set_name(formula)));
    view.family = formula.family;
    view.power = formula.power;
  }
  if (const TomlKey map = root["transform"]["exponential_map"]; map.is_true())
    refuse_projection(map.line(), "an exponential map");
}

void read_location(const TomlKey& root, Place& place) {
  const TomlKey location = root["location"];
  // A mistyped key would otherwise stand for its default.
  if (const TomlKey other = location.other_than(" real imag zoom "))
    other.reject("is not real, imag or zoom");
  if (!location["real"] && !location["imag"] && !location["zoom"]) {
    if (lower_case(root["program"].text("")) != "fraktaler-3")
      throw InputError(
          on_line(location ? location.line() : 1, "it has no location: location.real is missing"));
    place.notes.emplace_back("the file has no location, so this is Fraktaler 3's first view");
  }
  View& view = place.recipe.view;
  view.re = location["real"].exact("0", parse_coordinate);
  view.im = location["imag"].exact("0", parse_coordinate);
  view.zoom = location["zoom"].exact("1", parse_zoom);
}

void read_orientation(const TomlKey& transform, Place& place) {
  View& view = place.recipe.view;
  view.flip = transform["reflect"].is_true();
  const TomlKey rotate = transform["rotate"];
  view.rotation = rotate.number("0", parse_degrees);
  if (rotate.is_integer() && view.rotation != 0)
    place.notes.push_back(
        rotate.remark("is followed, though Fraktaler 3 ignores it without a decimal point"));
  // Its angle is from the picture's own axis.
  if (const TomlKey amount = transform["stretch_amount"]) {
    const double log2_factor = amount.number("0", any_number) / 100;
    const double angle = transform["stretch_angle"].number("0", parse_degrees);
    at_line(amount.line(),
            [&] { set_stretch(view, log2_factor, angle + (view.flip ? -view.rotation : view.rotation)); });
  }
  // It mirrors the finished picture, where `reflect` mirrors the plane.
  if (transform["vertical_flip"].is_true()) {
    place.released = {.rotation = view.rotation, .flip = view.flip};
    view.flip = !view.flip;
    view.rotation = 0 - view.rotation;
  }
  if (const TomlKey other =
          transform.other_than(" vertical_flip reflect rotate stretch_angle stretch_amount exponential_map "))
    place.notes.push_back(other.remark("is ignored"));
}

int parse_side(std::string_view text, std::string_view what) {
  return static_cast<int>(parse_whole(text, what, 1, limits::side));
}

void read_image(const TomlKey& image, Recipe& recipe) {
  recipe.view.width = image["width"].number("1024", parse_side);
  recipe.view.height = image["height"].number("576", parse_side);
  recipe.samples =
      static_cast<int>(std::clamp<double>(image["subframes"].number("1", any_number), 1, limits::samples));
}

// rust-fractal's files are TOML too, with no tables.
Place read_rust_fractal(const TomlKey& root) {
  for (const char* key : {"real", "imag", "zoom"}) {
    if (!root[key]) throw InputError(on_line(1, fmt::format("it has no location: {} is missing", key)));
  }
  if (const TomlKey type = root["fractal_type"]; lower_case(type.text("mandelbrot")) != "mandelbrot")
    refuse_fractal(type.line(), "the formula " + in_quotes(type.text("")));
  const double power = root["fractal_power"].number("2", any_number);
  if (!formula_of({}, power)) refuse_fractal(root["fractal_power"].line(), fmt::format("power {}", power));
  Place place;
  place.recipe.view = {.re = root["real"].exact("", parse_coordinate),
                       .im = root["imag"].exact("", parse_coordinate),
                       .zoom = root["zoom"].exact("", parse_zoom),
                       .width = root["image_width"].number("1000", parse_side),
                       .height = root["image_height"].number("1000", parse_side),
                       .rotation = 0 - root["rotate"].number("0", parse_degrees),
                       .flip = true,
                       .iterations = root["iterations"].number("1000", parse_iterations),
                       .power = static_cast<int>(power)};
  if (root["palette"]) place.notes.emplace_back("the file's colour settings are ignored");
  return place;
}

// Fraktaler 3 ignores a whole number where it expects a float.
std::string float_text(double value) {
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace

Place read_f3_toml(std::string_view text) {
  const toml::table table = parse_toml(text);
  const TomlKey root(&table, "");
  if (!root["location"] && (root["real"] || root["imag"])) return read_rust_fractal(root);
  Place place;
  read_formula(root, place.recipe.view);
  read_location(root, place);
  read_orientation(root["transform"], place);
  read_image(root["image"], place.recipe);
  place.recipe.view.iterations = root["bailout"]["iterations"].number("1024", parse_iterations);
  place.recipe.view.escape_radius = root["bailout"]["escape_radius"].number("625", parse_escape_radius);
  make_consistent(place);
  if (root["colour"] || root["postprocessing"]) {
    place.notes.push_back(fmt::format("the file's colour settings {}are ignored",
                                      root["colour"]["shader"] ? "and shader " : ""));
  }
  return place;
}

std::string f3_toml_text(const Recipe& recipe) {
  const View& view = recipe.view;
  require_no_julia(view, ".f3.toml");
  std::string text = "program = \"fraktaler-3\"\n";
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format("{} = {}\n", key, value);
  };
  add("location.real", '"' + view.re.text() + '"');
  add("location.imag", '"' + view.im.text() + '"');
  add("location.zoom", '"' + view.zoom.text() + '"');
  // Each is 1024 unless it is given, and any one of them would cut the iteration short.
  for (const char* limit :
       {"iterations", "maximum_reference_iterations", "maximum_perturb_iterations", "maximum_bla_steps"})
    add(fmt::format("bailout.{}", limit), view.iterations);
  add("bailout.escape_radius", float_text(view.escape_radius));
  add("image.width", view.width);
  add("image.height", view.height);
  add("image.subframes", recipe.samples);
  add("transform.reflect", view.flip);
  add("transform.rotate", float_text(view.rotation));
  if (view.stretch != 1) {
    add("transform.stretch_amount", float_text(100 * std::log2(view.stretch)));
    add("transform.stretch_angle",
        float_text(std::remainder(view.stretch_angle - (view.flip ? -view.rotation : view.rotation), 360)));
  }
  if (view.formula().is_classic()) return text;
  const Folds folds = folds_of(view.family);
  text += "[[formula]]\n";
  add("abs_x", folds.abs_x);
  add("abs_y", folds.abs_y);
  add("neg_y", folds.neg_y);
  add("power", view.power);
  return text;
}

}  // namespace warpbrot
