#include "explorer/controls.h"

#include <imgui.h>

#include "explorer/widgets.h"

namespace warpbrot::explorer {
namespace {

// A choice that needs a GPU is not offered without one.
bool can_run(const Session& session, const Setting& setting, const std::string& choice) {
  if (session.frame() != nullptr && session.frame()->has_gpu) return true;
  Settings alone;
  setting.type.parse(alone, {choice, setting.name});
  return alone.engine.required_backend() != Backend::cuda;
}

bool edit_colour(const std::string& label, std::string& text) {
  const std::uint32_t rgb = parse_colour(text);
  const auto part = [rgb](int shift) { return static_cast<float>((rgb >> shift) & 0xff) / 255; };
  std::array<float, 3> parts{part(16), part(8), part(0)};
  if (!ImGui::ColorEdit3(label.c_str(), parts.data(), ImGuiColorEditFlags_NoInputs)) return false;
  std::uint32_t edited = 0;
  for (const float each : parts) edited = edited << 8 | std::lround(std::clamp(each, 0.0F, 1.0F) * 255);
  text = colour_text(edited);
  return true;
}

// Returns the new value, if the user has changed it.
std::optional<SettingValue> show_control(const Session& session, const Setting& setting,
                                         const Settings& now) {
  const Control& control = *setting.control;
  const std::string label(control.label.empty() ? setting.name : control.label);
  // A palette shows its name, not its colours.
  SettingValue value = setting.stored_parts().front().type.value(now);
  bool changed = false;
  if (bool* const on = std::get_if<bool>(&value)) {
    changed = ImGui::Checkbox(label.c_str(), on);
  } else if (double* const real = std::get_if<double>(&value)) {
    changed = control.slider
                  ? ImGui::SliderScalar(label.c_str(), ImGuiDataType_Double, real, &control.slider->low,
                                        &control.slider->high, "%.3f",
                                        ImGuiSliderFlags_AlwaysClamp |
                                            (control.logarithmic ? ImGuiSliderFlags_Logarithmic : 0))
                  : ImGui::InputDouble(label.c_str(), real, 0, 0, "%g", ImGuiInputTextFlags_EnterReturnsTrue);
  } else if (auto* const whole = std::get_if<std::uint64_t>(&value);
             whole != nullptr && control.choices.empty()) {
    changed = ImGui::InputScalar(label.c_str(), ImGuiDataType_U64, whole, nullptr, nullptr, nullptr,
                                 ImGuiInputTextFlags_EnterReturnsTrue);
  } else if (setting.type.placeholder == "#RRGGBB") {
    changed = edit_colour(label, std::get<std::string>(value));
  } else {
    choose(label.c_str(), text_of(value), [&](auto picked) {
      for (const std::string& choice : control.choices.empty() ? setting.type.choices : control.choices) {
        if (!can_run(session, setting, choice) || !picked(choice)) continue;
        value = choice;
        changed = true;
      }
    });
  }
  return changed ? std::optional(value) : std::nullopt;
}

}  // namespace

void show_controls(Session& session, Group group) {
  const Settings now = session.settings();
  for (const Setting& setting : settings_table()) {
    if (setting.group != group || !setting.control) continue;
    if (const auto value = show_control(session, setting, now)) session.change(setting, text_of(*value));
  }
}

}  // namespace warpbrot::explorer
