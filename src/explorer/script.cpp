#include "explorer/script.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "base/text.h"
#include "base/text_file.h"
#include "io/locations/command_text.h"
#include "io/locations/place.h"

namespace warpbrot::explorer {
namespace {

using Kind = Step::Kind;
using Words = std::vector<std::string>;

struct NamedButton {
  std::string_view name;
  Uint8 button;
};
constexpr std::array<NamedButton, 3> buttons{
    {{"left", SDL_BUTTON_LEFT}, {"middle", SDL_BUTTON_MIDDLE}, {"right", SDL_BUTTON_RIGHT}}};

Uint16 take_modifiers(std::string& name) {
  Uint16 modifiers = 0;
  name = lower_case(name);
  for (bool found = true; std::exchange(found, false);) {
    for (const auto& [prefix, bit] :
         {std::pair{std::string_view("ctrl+"), KMOD_LCTRL}, {"shift+", KMOD_LSHIFT}}) {
      if (!name.starts_with(prefix)) continue;
      name.erase(0, prefix.size());
      modifiers |= bit;
      found = true;
    }
  }
  return modifiers;
}

Step key_step(std::string name) {
  const Uint16 modifiers = take_modifiers(name);
  const SDL_Keycode key = SDL_GetKeyFromName(name.c_str());
  if (key == SDLK_UNKNOWN) throw InputError("unknown key " + in_quotes(name));
  return {Kind::events, {key_event(key, modifiers, true), key_event(key, 0, false)}};
}

Step button_step(std::string name, bool down) {
  const Uint16 modifiers = take_modifiers(name);
  return {Kind::events,
          {key_event(SDLK_LSHIFT, modifiers, true), button_event(named(buttons, name, "button").button, down),
           key_event(SDLK_LSHIFT, 0, false)}};
}

double number(const std::string& text, double low = -1e6) {
  return parse_real(text, "the value", low, 1e6);
}

struct Verb {
  std::string_view name;
  std::string_view arguments;
  Step (*make)(const Words&);
};

const std::array<Verb, 19> verbs{{
    {"move", "X Y",
     [](const Words& w) {
       return Step{Kind::events, {motion_event(number(w[1]), number(w[2]))}};
     }},
    {"press", "BUTTON", [](const Words& w) { return button_step(w[1], true); }},
    {"release", "BUTTON", [](const Words& w) { return button_step(w[1], false); }},
    {"wheel", "NOTCHES",
     [](const Words& w) {
       return Step{Kind::events, {wheel_event(number(w[1]))}};
     }},
    {"key", "NAME", [](const Words& w) { return key_step(w[1]); }},
    {"point", "CONTROL", [](const Words& w) { return Step{.kind = Kind::point, .text = w[1]}; }},
    {"click", "CONTROL",
     [](const Words& w) {
       return Step{
           Kind::point, {button_event(SDL_BUTTON_LEFT, true), button_event(SDL_BUTTON_LEFT, false)}, w[1]};
     }},
    {"type", "TEXT", [](const Words& w) { return Step{.kind = Kind::type, .text = w[1]}; }},
    {"quit", "", [](const Words& /*w*/) { return key_step("q"); }},
    {"wait", "SECONDS", [](const Words& w) { return Step{.kind = Kind::wait, .amount = number(w[1], 0)}; }},
    {"fly", "PLACE SECONDS",
     [](const Words& w) {
       return Step{.kind = Kind::fly, .amount = number(w[2], 0.001), .target = load_place(w[1]).recipe.view};
     }},
    {"sharp", "", [](const Words& /*w*/) { return Step{Kind::sharp}; }},
    {"settle", "", [](const Words& /*w*/) { return Step{Kind::settle}; }},
    {"measure", "NAME", [](const Words& w) { return Step{.kind = Kind::measure, .text = w[1]}; }},
    {"resize", "WxH",
     [](const Words& w) { return Step{.kind = Kind::resize, .size = parse_size(w[1], "the size")}; }},
    {"drop", "FILE", [](const Words& w) { return Step{.kind = Kind::drop, .text = w[1]}; }},
    {"clipboard", "TEXT", [](const Words& w) { return Step{.kind = Kind::clipboard, .text = w[1]}; }},
    {"screenshot", "FILE", [](const Words& w) { return Step{.kind = Kind::screenshot, .text = w[1]}; }},
    {"random", "EVENTS",
     [](const Words& w) { return Step{.kind = Kind::random, .amount = std::floor(number(w[1], 1))}; }},
}};

}  // namespace

std::vector<Step> read_script(const std::string& path) {
  const std::string text = read_text_file(path);
  std::vector<Step> steps;
  int line_number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++line_number;
    if (trimmed(line).empty() || trimmed(line).starts_with('#')) continue;
    try {
      const Words words = shell_words(line);
      const Verb& verb = named(verbs, words.front(), "step");
      if (words.size() != 1 + shell_words(verb.arguments).size())
        throw InputError(
            fmt::format("write it as '{}'", trimmed(fmt::format("{} {}", verb.name, verb.arguments))));
      steps.push_back(verb.make(words));
    } catch (const InputError& cause) {
      throw InputError(fmt::format("{}, line {}: {}", in_quotes(path), line_number, cause.what()));
    }
  }
  return steps;
}

SDL_Event motion_event(double x, double y) {
  SDL_Event event{};
  event.type = SDL_MOUSEMOTION;
  event.motion.x = static_cast<int>(std::lround(x));
  event.motion.y = static_cast<int>(std::lround(y));
  return event;
}

SDL_Event button_event(Uint8 button, bool down) {
  SDL_Event event{};
  event.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
  event.button.button = button;
  return event;
}

SDL_Event wheel_event(double notches) {
  SDL_Event event{};
  event.type = SDL_MOUSEWHEEL;
  event.wheel.y = static_cast<int>(notches);
  event.wheel.preciseY = static_cast<float>(notches);
  return event;
}

SDL_Event key_event(SDL_Keycode key, Uint16 modifiers, bool down) {
  SDL_Event event{};
  event.type = down ? SDL_KEYDOWN : SDL_KEYUP;
  event.key.keysym.sym = key;
  event.key.keysym.mod = modifiers;
  return event;
}

}  // namespace warpbrot::explorer
