#include "explorer/ui/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "explorer/session.h"
#include "explorer/ui/panels.h"
#include "explorer/window.h"
#include "io/locations/command_text.h"
#include "io/locations/typed_place.h"

namespace warpbrot::explorer {
namespace {

constexpr Modifiers with_shift{.shift = true};
constexpr Modifiers with_control{.control = true};
constexpr Modifiers with_both{true, true};

Command opening_group(Command command) {
  command.starts_group = true;
  return command;
}

Command repeating(Command command) {
  command.repeats = true;
  return command;
}

Command pan_command(const char* name, SDL_Keycode key, double right, double down) {
  return repeating({"", name, {{key}}, "", [=](Desk desk) {
                      const double step = desk.session.navigator.view().height / 16.0;
                      desk.session.gestures.glide(0, {right * step, down * step});
                    }});
}

auto zooming(double doublings) {
  return [=](Desk desk) { desk.session.gestures.glide(desk.is_repeat ? doublings / 8 : doublings); };
}

auto rotating(double degrees) {
  return [=](Desk desk) {
    if (!desk.is_repeat) desk.session.navigator.checkpoint();
    desk.session.navigator.rotate(degrees);
  };
}

auto scaling_limit(double factor) {
  return [=](Desk desk) { desk.session.scale_limit(factor); };
}

// A key aims at the pointer. A menu or a button has the pointer on itself, so it waits for a click.
Command minibrot_command(const char* name, SDL_Keycode key, double share, std::string_view tip) {
  return {"Go",
          name,
          {{key}},
          tip,
          [=](Desk desk) {
            if (!desk.by_key) return desk.session.aim_at_minibrot(share);
            desk.session.go_to_minibrot(share, desk.panels.pointer_on_picture(desk));
          },
          [=](Desk desk) { return desk.session.aiming() == share; }};
}

std::vector<Command> file_commands() {
  return {
      {"File",
       "Open...",
       {{SDLK_o, with_control}},
       "A picture or a location from Warpbrot, Kalles Fraktaler, Fraktaler 3, XaoS or Fractint",
       [](Desk desk) { desk.panels.dialogs.open_file(desk.session); }},
      {"File",
       "Restore the last view",
       {{SDLK_l}},
       "Where the window was when it was last closed, or crashed",
       [](Desk desk) { desk.session.restore_last_view(); },
       {},
       [](Desk desk) { return desk.session.keeper.earlier_view().has_value(); }},
      opening_group({"File",
                     "Load palette...",
                     {},
                     "A .map, .kfp, .ggr, .gpl or .ugr file. Dropping one works too",
                     [](Desk desk) { desk.panels.dialogs.load_colours(desk.session, false); }}),
      {"File",
       "Load style...",
       {},
       "All the colour settings of a saved style, a picture, a .kfr or a .kfp",
       [](Desk desk) { desk.panels.dialogs.load_colours(desk.session, true); }},
      opening_group({"File",
                     "Save a snapshot",
                     {{SDLK_s}},
                     "As warpbrot-001.png or the next free number, in the current folder",
                     [](Desk desk) { desk.session.save(); }}),
      {"File",
       "Save as...",
       {{SDLK_s, with_both}},
       "This view as a picture, a location or a style",
       [](Desk desk) { desk.panels.dialogs.save_as(desk.session); }},
      {"File",
       "Export a picture or video",
       {{SDLK_e}},
       "At any size, in the background",
       [](Desk desk) { desk.panels.open_tab(desk, Tab::exports); }},
      opening_group({"File",
                     "Quit",
                     {{SDLK_q}},
                     "Waits for the files that are being made",
                     [](Desk desk) { desk.session.ask_to_quit(); }}),

      repeating({"Edit",
                 "Undo",
                 {{SDLK_z}, {SDLK_BACKSPACE}},
                 "A move, a colour, the formula, or a deleted bookmark",
                 [](Desk desk) { desk.session.undo(); },
                 {},
                 [](Desk desk) { return desk.session.history().can_undo(); }}),
      repeating({"Edit",
                 "Redo",
                 {{SDLK_y}, {SDLK_z, with_shift}},
                 "What was undone last",
                 [](Desk desk) { desk.session.redo(); },
                 {},
                 [](Desk desk) { return desk.session.history().can_redo(); }}),
      opening_group({"Edit",
                     "Copy as a command",
                     {{SDLK_c}},
                     "A 'warpbrot render' command that draws this very picture",
                     [](Desk desk) {
                       SDL_SetClipboardText(render_command_for(desk.session.recipe()).c_str());
                       desk.session.say("Copied the view as a command.");
                     }}),
      {"Edit",
       "Copy the coordinates",
       {{SDLK_c, with_shift}},
       "As Re:, Im:, Zoom: and Iterations:, for a forum post",
       [](Desk desk) {
         SDL_SetClipboardText(posted_text(desk.session.navigator.view()).c_str());
         desk.session.say("Copied the coordinates.");
       }},
      {"Edit",
       "Paste a place",
       {{SDLK_v}},
       "Coordinates from a forum, a location file's text, or a command. Nothing in it is run",
       [](Desk desk) {
         desk.session.paste(std::unique_ptr<char, void (*)(void*)>(SDL_GetClipboardText(), SDL_free).get());
       }}};
}

std::vector<Command> travel_commands() {
  return {
      {"Go",
       "To a place...",
       {{SDLK_g}},
       "Type or paste coordinates",
       [](Desk desk) { desk.panels.dialogs.ask_for_place(); }},
      {"Go",
       "The whole set",
       {{SDLK_HOME}, {SDLK_0}},
       "The first view of this formula",
       [](Desk desk) { desk.session.go_home(); }},
      {"Go",
       "Bookmark this view",
       {{SDLK_b}},
       "Keeps the place and its colours. Its name then works as PLACE on the command line",
       [](Desk desk) { desk.session.add_bookmark({}); }},
      opening_group(repeating(
          {"Go", "Zoom in", {{SDLK_PLUS}, {SDLK_EQUALS}, {SDLK_KP_PLUS}}, "Twice as close", zooming(1)})),
      repeating({"Go", "Zoom out", {{SDLK_MINUS}, {SDLK_KP_MINUS}}, "Twice as far", zooming(-1)}),
      repeating({"Go", "Rotate", {{SDLK_r}}, "By 5 degrees", rotating(5)}),
      repeating({"Go", "Rotate back", {{SDLK_r, with_shift}}, "By 5 degrees the other way", rotating(-5)}),
      pan_command("Left", SDLK_LEFT, 1, 0),
      pan_command("Right", SDLK_RIGHT, -1, 0),
      pan_command("Up", SDLK_UP, 0, 1),
      pan_command("Down", SDLK_DOWN, 0, -1),
      opening_group(minibrot_command("To a minibrot", SDLK_m, 1, "All the way to the minibrot near a point")),
      minibrot_command("Half way to a minibrot", SDLK_2, 0.5,
                       "Half of the depth to the minibrot near a point, where the shape is doubled"),
      minibrot_command(
          "3/4 way to a minibrot", SDLK_3, 0.75,
          "Three quarters of the depth to the minibrot near a point, where the shape is doubled twice"),
      {"Go",
       "Autopilot",
       {{SDLK_SPACE}},
       "Dives towards detail by itself, until you move",
       [](Desk desk) { desk.session.toggle_autopilot(); },
       [](Desk desk) { return desk.session.on_autopilot(); }},
      {"Go",
       "Julia sets",
       {{SDLK_j}},
       "Shows the Julia set of the point under the pointer, which a click enters. From one, it goes back",
       [](Desk desk) { desk.session.toggle_julia(); },
       [](Desk desk) {
         return desk.session.julia_inset() != nullptr || desk.session.navigator.view().formula().is_julia;
       }},
      opening_group({"Go",
                     "Double the limit",
                     {{SDLK_i}},
                     "More iterations turn false black into detail",
                     scaling_limit(2)}),
      {"Go", "Halve the limit", {{SDLK_i, with_shift}}, "Fewer iterations draw faster", scaling_limit(0.5)},
      {"Go",
       "Automatic limit",
       {{SDLK_a}},
       "The iteration limit follows the view",
       [](Desk desk) { desk.session.follow_limit = desk.by_key || !desk.session.follow_limit; },
       [](Desk desk) { return desk.session.follow_limit; }}};
}

std::vector<Command> look_commands() {
  return {{"Colour",
           "Edit the colours",
           {{SDLK_k}},
           "Palettes, the gradient, the outline and the light",
           [](Desk desk) { desk.panels.open_tab(desk, Tab::colour); }},
          {"Colour",
           "Next palette",
           {{SDLK_n}},
           "The next of the swatches",
           [](Desk desk) { step_palette(desk.session, 1); }},
          {"Colour",
           "Previous palette",
           {{SDLK_n, with_shift}},
           "The swatch before",
           [](Desk desk) { step_palette(desk.session, -1); }},
          {"Colour",
           "Fit to this view",
           {{SDLK_w}},
           "Chooses the density, offset and outline that show this view best",
           [](Desk desk) { desk.session.fit_colours_to_view(); }},
          {"Colour",
           "Cycle the colours",
           {{SDLK_t}},
           "Turns the palette round and round",
           [](Desk desk) { desk.session.toggle_cycling(); },
           [](Desk desk) { return desk.session.cycling(); }},

          {"View",
           "Panels",
           {{SDLK_p}},
           "Hides all but the picture. The key brings them back",
           [](Desk desk) {
             desk.window.toggle_panels();
             if (!desk.by_key) desk.session.say("The key P brings the panels back.");
           },
           [](Desk desk) { return desk.window.shows_panels(); }},
          {"View",
           "Full screen",
           {{SDLK_f}, {SDLK_F11}},
           "Fills the screen",
           [](Desk desk) { desk.window.toggle_full_screen(); },
           [](Desk desk) { return desk.window.is_full_screen(); }},
          opening_group({"View",
                         "Orbit",
                         {{SDLK_o}},
                         "Draws the orbit of the point under the pointer",
                         [](Desk desk) { desk.session.shows_orbit = !desk.session.shows_orbit; },
                         [](Desk desk) { return desk.session.shows_orbit; }}),
          {"View",
           "Divergence lens",
           {{SDLK_d}},
           "Shows where a GPU's lanes would idle in this view",
           [](Desk desk) { desk.session.lens_on = !desk.session.lens_on; },
           [](Desk desk) { return desk.session.lens_on; }},
          opening_group({"View",
                         "Larger text",
                         {},
                         "Scales the panels up. --ui-scale starts that way",
                         [](Desk desk) { desk.window.scale_panels(0.25); }}),
          {"View",
           "Smaller text",
           {},
           "Scales the panels down",
           [](Desk desk) { desk.window.scale_panels(-0.25); }},

          {"Help",
           "Mouse and keys",
           {{SDLK_h}, {SDLK_F1}},
           "Lists them all",
           [](Desk desk) { desk.panels.keys_shown = !desk.panels.keys_shown; },
           [](Desk desk) { return desk.panels.keys_shown; }}};
}

}  // namespace

std::string Command::key_text() const {
  if (shortcuts.empty()) return {};
  const auto [key, modifiers] = shortcuts.front();
  return fmt::format("{}{}{}", modifiers.control ? "Ctrl+" : "", modifiers.shift ? "Shift+" : "",
                     SDL_GetKeyName(key));
}

const std::vector<Command>& commands() {
  static const std::vector<Command> table = [] {
    std::vector<Command> all;
    for (const auto& part : {file_commands(), travel_commands(), look_commands()})
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }();
  return table;
}

const Command* command_for(SDL_Keycode key, Modifiers modifiers) {
  for (const Modifiers wanted : {modifiers, Modifiers{.shift = modifiers.shift}, Modifiers()}) {
    for (const Command& command : commands()) {
      for (const Shortcut& shortcut : command.shortcuts) {
        if (shortcut.key == key && shortcut.modifiers.shift == wanted.shift &&
            shortcut.modifiers.control == wanted.control)
          return &command;
      }
    }
  }
  return nullptr;
}

void command_button(Desk desk, std::string_view name, const char* label, float width) {
  const Command& command = *std::ranges::find(commands(), name, &Command::name);
  const std::string key = command.key_text();
  if (button(label, fmt::format("{}.{}{}", command.tip, key.empty() ? "" : "\nKey: ", key), width,
             command.is_on && command.is_on(desk)))
    command.run(desk);
}

SDL_Keycode latin_key(const SDL_Keysym& key) {
  const SDL_Scancode place = key.scancode;
  const bool is_ascii = key.sym > 0 && key.sym < 128;
  if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z && !is_ascii)
    return SDLK_a + (place - SDL_SCANCODE_A);
  // French and Czech keyboards have other signs on the digits' keys.
  if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0 && key.sym != SDLK_PLUS && key.sym != SDLK_MINUS)
    return SDLK_0 + (place - SDL_SCANCODE_1 + 1) % 10;
  if (place == SDL_SCANCODE_MINUS && !is_ascii) return SDLK_MINUS;
  return place == SDL_SCANCODE_EQUALS && !is_ascii ? SDLK_EQUALS : key.sym;
}

}  // namespace warpbrot::explorer
