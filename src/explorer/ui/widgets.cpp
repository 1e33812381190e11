#include "explorer/ui/widgets.h"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/error.h"

namespace warpbrot::explorer {
namespace {

std::string hidden_label(std::string_view name) {
  return std::string("##").append(name);
}

// While it lives, a field has a red frame if it has a fault.
class FaultFrame {
 public:
  explicit FaultFrame(const std::string& fault) {
    ImGui::PushStyleColor(ImGuiCol_FrameBg, fault.empty() ? ink::well : IM_COL32(92, 36, 38, 255));
    ImGui::PushStyleColor(ImGuiCol_Border, ink::fault);
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, fault.empty() ? 0 : dp(1));
  }
  FaultFrame(const FaultFrame&) = delete;
  FaultFrame& operator=(const FaultFrame&) = delete;
  ~FaultFrame() {
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
  }
};

std::string fault_of(const std::function<void()>& action) {
  try {
    action();
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

// Over the picture and level with the last item, so that it neither moves nor covers a control.
void call_out(const std::string& text) {
  theme().fonts.want(text);
  const float right = ImGui::GetWindowPos().x - dp(6);
  const float wrap = std::clamp(right - dp(28), dp(60), dp(340));
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
  const float level = std::floor((ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2);
  const float lowest = ImGui::GetWindowPos().y + ImGui::GetWindowHeight() - size.y - dp(7);
  const ImVec2 at{std::floor(right - size.x - dp(10)),
                  std::floor(std::min(level - ImGui::GetFontSize() / 2, lowest))};
  const ImVec2 low{at.x - dp(10), at.y - dp(7)};
  const ImVec2 high{right, at.y + size.y + dp(7)};
  ImDrawList& draw = *ImGui::GetForegroundDrawList();
  draw.AddRectFilled(low, high, ink::fault);
  draw.AddRectFilled({low.x + dp(1), low.y + dp(1)}, {high.x - dp(1), high.y - dp(1)}, ink::bar);
  draw.AddTriangleFilled({right, level - dp(6)}, {right + dp(8), level}, {right, level + dp(6)}, ink::fault);
  draw.AddText(nullptr, 0, at, ImGui::GetColorU32(ImGuiCol_Text), text.c_str(), nullptr, wrap);
}

}  // namespace

void show(std::string_view text, std::optional<ImU32> colour) {
  theme().fonts.want(text);
  if (colour) ImGui::PushStyleColor(ImGuiCol_Text, *colour);
  ImGui::TextUnformatted(text.empty() ? "" : text.data(), text.empty() ? nullptr : text.data() + text.size());
  if (colour) ImGui::PopStyleColor();
}

void show_wrapped(std::string_view text, std::optional<ImU32> colour, float width) {
  ImGui::PushTextWrapPos(width);
  show(text, colour);
  ImGui::PopTextWrapPos();
}

void show_fact(std::string_view label, std::string_view value) {
  const float left = ImGui::GetCursorPosX();
  show(label, ink::faint);
  ImGui::SameLine(left + dp(points::label));
  show_wrapped(value);
}

std::string elided(std::string_view text, float width) {
  const auto fits = [width](const std::string& each) { return ImGui::CalcTextSize(each.c_str()).x <= width; };
  const auto letter_at = [text](std::size_t at) {
    while (at < text.size() && (text[at] & 0xc0) == 0x80) ++at;
    return at;
  };
  std::string shown(text.substr(0, 400));
  std::ranges::replace(shown, '\n', ' ');
  for (std::size_t kept = std::min<std::size_t>(text.size() / 2, 100); !fits(shown) && kept > 0; --kept)
    shown = std::string(text.substr(0, letter_at(kept - 1)))
                .append("...")
                .append(text.substr(letter_at(text.size() - kept)));
  theme().fonts.want(shown);
  return shown;
}

void explain(std::string_view name, std::string_view tip) {
  constexpr double delay_ms = 450;
  Theme& shared = theme();
  if (!name.empty() && name == shared.sought) {
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    const float top = ImGui::GetWindowPos().y;
    if (ImGui::GetScrollMaxY() > 0 && (low.y < top || high.y > top + ImGui::GetWindowHeight())) {
      ImGui::SetScrollHereY();
    } else if (ImGui::IsItemVisible()) {
      shared.found = {(low.x + high.x) / 2, (low.y + high.y) / 2};
    }
  }
  if (tip.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  if (shared.hovered != name) shared.hovering.emplace();
  shared.hovered = name;
  shared.is_hovered = true;
  if (ImGui::IsAnyItemActive()) shared.hovering.reset();
  shared.awaits_tooltip = shared.hovering && shared.hovering->ms() < delay_ms;
  if (!shared.hovering || shared.awaits_tooltip) return;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1.0F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(10), dp(7)});
  ImGui::BeginTooltip();
  show_wrapped(tip, {}, dp(340));
  ImGui::EndTooltip();
  ImGui::PopStyleVar(2);
}

void heading(std::string_view text) {
  const bool is_first = ImGui::GetCursorPosY() < dp(points::control);
  const float height = dp(is_first ? 17 : 23);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = std::max(1.0F, ImGui::GetContentRegionAvail().x);
  const char* const end = text.data() + text.size();
  const float top = at.y + height - dp(17);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddText({at.x, top}, ink::accent, text.data(), end);
  draw.AddRectFilled({at.x + ImGui::CalcTextSize(text.data(), end).x + dp(8), top + dp(9)},
                     {at.x + width, top + dp(9) + dp(1)}, ImGui::GetColorU32(ImGuiCol_Separator));
  ImGui::Dummy({width, height});
}

void row_label(std::string_view text) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  show(text, ink::faint);
  ImGui::SameLine(left + dp(points::label));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

float share_of_row(int controls) {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(controls - 1);
  return std::max(1.0F, std::floor((ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(controls)));
}

bool button(const char* name, std::string_view tip, float width, bool lit) {
  if (lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, ink::accent);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(255, 204, 128, 255));
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, IM_COL32(230, 158, 50, 255));
    ImGui::PushStyleColor(ImGuiCol_Text, ink::bar);
  }
  const bool pressed = ImGui::Button(name, {width, 0});
  if (lit) ImGui::PopStyleColor(4);
  explain(name, tip);
  return pressed;
}

bool main_button(const char* name, std::string_view tip, float width) {
  return button(name, tip, width, true);
}

bool check_box(const char* name, std::string_view tip, bool& on) {
  const bool changed = ImGui::Checkbox(name, &on);
  explain(name, tip);
  return changed;
}

bool hot_spot(std::string_view name, std::string_view tip, ImVec2 size) {
  const bool clicked = ImGui::InvisibleButton("spot", {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
  explain(name, tip);
  return clicked;
}

bool user_item(std::string_view text, float width, bool selected) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
  const bool picked =
      ImGui::Selectable("##item", selected, ImGuiSelectableFlags_AllowDoubleClick, {width, 0});
  ImGui::PopID();
  if (ImGui::IsItemVisible())
    ImGui::GetWindowDrawList()->AddText(at, ImGui::GetColorU32(ImGuiCol_Text), elided(text, width).c_str());
  return picked;
}

bool begin_padded_child(const char* name, ImGuiWindowFlags flags, float height) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(10), dp(10)});
#if IMGUI_VERSION_NUM < 19000
  const bool is_seen =
      ImGui::BeginChild(name, {0, height}, false, flags | ImGuiWindowFlags_AlwaysUseWindowPadding);
#else
  const bool is_seen = ImGui::BeginChild(name, {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding, flags);
#endif
  ImGui::PopStyleVar();
  return is_seen;
}

void scrolling_list(const char* name, std::size_t rows, const std::function<void(std::size_t)>& row) {
  const float rest = ImGui::GetIO().DisplaySize.y - dp(260);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ink::bar);
  const bool is_seen = begin_padded_child(name, 0, std::clamp(rest, dp(40), dp(300)));
  ImGui::PopStyleColor();
  ImGuiListClipper clipper;
  clipper.Begin(is_seen ? static_cast<int>(rows) : 0);
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) row(index);
  }
}

void fill_item(const std::shared_ptr<const Image>& image) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  if (!image) return draw.AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ink::well);
  draw.AddImage(theme().texture_of(image), ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
}

void outline_item(ImU32 colour) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const float line = dp(2);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({low.x - line, low.y - line}, {high.x + line, low.y}, colour);
  draw.AddRectFilled({low.x - line, high.y}, {high.x + line, high.y + line}, colour);
  draw.AddRectFilled({low.x - line, low.y}, {low.x, high.y}, colour);
  draw.AddRectFilled({high.x, low.y}, {high.x + line, high.y}, colour);
}

void choose(const char* name, std::string_view tip, std::string_view current,
            const std::function<void(const Offer&)>& items) {
  row_label(name);
  if (!ImGui::BeginCombo(hidden_label(name).c_str(), std::string(current).c_str(),
                         ImGuiComboFlags_HeightLarge))
    return explain(name, tip);
  items([&](std::string_view item) {
    const bool picked = ImGui::Selectable(std::string(item).c_str(), item == current);
    explain(item, {});
    return picked;
  });
  ImGui::EndCombo();
}

DialogAnswer dialog_buttons(std::string_view fault, const char* verb, std::string_view tip) {
  const float least_top = ImGui::GetCursorPosY() + 2 * ImGui::GetTextLineHeight() + dp(6);
  show_wrapped(fault, ink::fault);
  const float width = dp(100);
  ImGui::SetCursorPos({ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - 2 * width -
                           ImGui::GetStyle().ItemSpacing.x,
                       std::max(ImGui::GetCursorPosY(), least_top)});
  const bool cancelled = button("Cancel", "Key: Esc", width);
  ImGui::SameLine();
  return main_button(verb, tip, width) ? DialogAnswer::yes
         : cancelled                   ? DialogAnswer::no
                                       : DialogAnswer::none;
}

void TextField::edit(const char* name, std::string_view tip, const std::string& value, const Take& take) {
  if (!is_active_ && (fault_.empty() || value != value_)) {
    text_ = value_ = value;
    fault_.clear();
  }
  theme().fonts.want(text_);
  {
    const FaultFrame frame(fault_);
    ImGui::InputText(hidden_label(name).c_str(), &text_, ImGuiInputTextFlags_AutoSelectAll);
  }
  const bool is_done = ImGui::IsItemDeactivated();
  is_active_ = ImGui::IsItemActive();
  explain(name, tip);
  if (theme().escaped) {
    fault_.clear();
  } else if (is_done) {
    fault_ = text_ == value_ ? "" : fault_of([&] { take(text_); });
  }
  if (fault_.empty()) return;
  // Of several marked fields, the one that was last used or pointed at gives its reason.
  const ImGuiID id = ImGui::GetID(name);
  if (is_done || ImGui::IsItemHovered()) theme().faulty_field = id;
  const bool is_covered = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (theme().faulty_field == id && ImGui::IsItemVisible() && !is_covered) call_out(fault_);
}

bool Slider::edit(const char* name, std::string_view tip, double& value, const Scale& scale,
                  const TextField::Take& take) {
  const auto& [low, high, logarithmic, format] = scale;
  row_label(name);
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 end{start.x + ImGui::CalcItemWidth(), start.y + ImGui::GetFrameHeight()};
  if (field_.is_in_use() || (ImGui::GetIO().KeyCtrl && ImGui::IsMouseClicked(ImGuiMouseButton_Left) &&
                             ImGui::IsMouseHoveringRect(start, end))) {
    field_.edit(name, tip, fmt::format("{:g}", value), take);
    return false;
  }
  const bool changed =
      ImGui::SliderScalar(hidden_label(name).c_str(), ImGuiDataType_Double, &value, &low, &high, format,
                          ImGuiSliderFlags_NoInput | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
  // A grab would cover the number, so a bar under it shows the value.
  const double share =
      logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  const float x =
      start.x + std::round((end.x - start.x - dp(4)) * static_cast<float>(std::clamp(share, 0.0, 1.0)));
  ImGui::GetWindowDrawList()->AddRectFilled({start.x, end.y - dp(2)}, {x + dp(4), end.y}, ink::accent);
  ImGui::GetWindowDrawList()->AddRectFilled({x, end.y - dp(4)}, {x + dp(4), end.y}, ink::accent);
  explain(name, std::string(tip) + "\nCtrl+click to type a number.");
  return changed;
}

bool Entry::edit(const char* name, std::string_view tip, const char* hint, int lines) {
  const std::string label = hidden_label(name);
  theme().fonts.want(text);
  const FaultFrame frame(fault);
  const bool entered =
      lines > 1
          ? ImGui::InputTextMultiline(
                label.c_str(), &text, {-FLT_MIN, ImGui::GetTextLineHeight() * static_cast<float>(lines + 1)},
                ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CtrlEnterForNewLine)
          : ImGui::InputTextWithHint(
                label.c_str(), hint, &text,
                ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited()) fault.clear();
  explain(name, tip);
  return entered;
}

void Entry::show_fault() const {
  if (!fault.empty()) show_wrapped(fault, ink::fault);
}

bool Entry::submit(const std::function<void()>& action) {
  fault = fault_of(action);
  return fault.empty();
}

}  // namespace warpbrot::explorer
