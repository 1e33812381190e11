#include "explorer/ui/controls.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.h"

namespace warpbrot::explorer {
namespace {

// A choice that needs a GPU is not offered without one.
bool can_run(const Session& session, const Setting& setting, const std::string& choice) {
  if (session.frame() != nullptr && session.frame()->has_gpu) return true;
  Settings alone;
  setting.type.parse(alone, {choice, setting.name});
  return alone.engine.required_backend() != Backend::cuda;
}

std::string capitalised(std::string_view text) {
  std::string result(text);
  if (!result.empty()) result[0] = static_cast<char>(std::toupper(result[0]));
  return result;
}

// A field of one line loses the line breaks of what is pasted into it, which would join "3e3" and "12 hours".
std::string as_pasted(const std::string& text) {
  const auto visible = [](std::string all) {
    std::erase_if(all, [](unsigned char letter) { return letter <= ' '; });
    return all;
  };
  const char* const clipboard = ImGui::GetClipboardText();
  return clipboard != nullptr && visible(clipboard) == visible(text) ? clipboard : text;
}

// The flag's help, unless that is only a list or half a phrase.
std::string tip_for(const Setting& setting) {
  struct Tip {
    std::string_view name;
    std::string_view text;
  };
  static constexpr auto tips = std::to_array<Tip>(
      {{"formula", "The step that is repeated. Another one starts at its whole set"},
       {"power", "The power of z in the step. A higher one gives more arms"},
       {"stretch-angle", "The direction of the stretch, anticlockwise from the real axis"},
       {"stripes", "How many stripes go round the origin"},
       {"trap", "The shape whose distance from the orbit picks the colour"},
       {"edge-opacity", "How much of the colour the outline hides"},
       {"edge-colour", "The colour of the outline"},
       {"interior-colour", "The colour of the plain interior, and of points with no known cycle"},
       {"precision",
        "The kind of number that pixels are iterated in. Auto takes the fastest that is exact enough"},
       {"kernel", "The code that iterates. All give the same picture, and auto takes the fastest"},
       {"shortcuts", "Stop early at points that are proved to be inside the set"}});
  const Tip* const own = find_named(tips, setting.name);
  return fmt::format("{}.\n--{}", own != nullptr ? std::string(own->text) : capitalised(setting.help),
                     setting.name);
}

}  // namespace

bool edit_colour(const char* name, std::string_view tip, std::uint32_t& rgb, float width) {
  const auto part = [rgb](int shift) { return static_cast<float>((rgb >> shift) & 0xff) / 255; };
  std::array<float, 3> parts{part(16), part(8), part(0)};
  ImGui::PushID(name);
  if (ImGui::ColorButton("swatch", {parts[0], parts[1], parts[2], 1},
                         ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop, {width, 0}))
    ImGui::OpenPopup("picker");
  explain(name, tip);
  bool changed = false;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float below = ImGui::GetItemRectMax().y + dp(2);
  const bool has_room = below + dp(270) < screen.y;
  ImGui::SetNextWindowPos({std::min(ImGui::GetItemRectMin().x, screen.x - dp(260)),
                           has_room ? below : ImGui::GetItemRectMin().y - dp(2)},
                          ImGuiCond_Always, {0, has_room ? 0.0F : 1.0F});
  if (ImGui::BeginPopup("picker")) {
    ImGui::SetNextItemWidth(dp(230));
    changed = ImGui::ColorPicker3("##picker", parts.data(),
                                  ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                      ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
    ImGui::EndPopup();
  }
  ImGui::PopID();
  if (!changed) return false;
  rgb = 0;
  for (const float each : parts) rgb = rgb << 8 | std::lround(std::clamp(each, 0.0F, 1.0F) * 255);
  return true;
}

void Controls::type(Session& session, std::string_view name, const char* label, std::string_view tip,
                    float width) {
  const Setting& setting = setting_named(name);
  row_label(label);
  if (width != 0) ImGui::SetNextItemWidth(width);
  fields_[setting.name].edit(
      label, tip, text_of(setting.type.value(session.settings())), [&](const std::string& text) {
        text.find_first_of(":=") != std::string::npos ? session.type_place(as_pasted(text))
                                                      : session.type(setting, text);
      });
}

void Controls::show_one(Session& session, const Setting& setting) {
  const Control& control = *setting.control;
  const std::string label = capitalised(control.label.empty() ? setting.name : control.label);
  const std::string tip = tip_for(setting);
  SettingValue value = setting.type.value(session.settings());
  const std::vector<std::string>& choices = control.choices.empty() ? setting.type.choices : control.choices;
  if (bool* const on = std::get_if<bool>(&value)) {
    row_label("");
    if (check_box(label.c_str(), tip, *on)) session.change(setting, text_of(value));
  } else if (double* const real = std::get_if<double>(&value); real != nullptr && control.slider) {
    const Range range = *control.slider;
    const char* const format = control.logarithmic ? "%.4g" : range.high > 50 ? "%.0f" : "%.3f";
    if (sliders_[setting.name].edit(label.c_str(), tip, *real,
                                    {range.low, range.high, control.logarithmic, format},
                                    [&](const std::string& text) { session.type(setting, text); }))
      session.change(setting, text_of(value));
  } else if (setting.type.placeholder == "#RRGGBB") {
    std::uint32_t rgb = parse_colour(text_of(value));
    row_label(label);
    if (edit_colour(label.c_str(), tip, rgb, share_of_row(1))) session.change(setting, colour_text(rgb));
  } else if (choices.empty()) {
    type(session, setting.name, label.c_str(), tip);
  } else {
    choose(label.c_str(), tip, text_of(value), [&](const Offer& picked) {
      for (const std::string& choice : choices) {
        if (can_run(session, setting, choice) && picked(choice)) session.change(setting, choice);
      }
    });
  }
}

void Controls::show(Session& session, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) show_one(session, setting_named(name));
}

void Controls::show_rest(Session& session, Group group, std::initializer_list<std::string_view> apart_from) {
  for (const Setting& setting : settings_table()) {
    if (setting.group == group && setting.control && std::ranges::count(apart_from, setting.name) == 0)
      show_one(session, setting);
  }
}

}  // namespace warpbrot::explorer
