#include "explorer/ui/lens_tab.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "explorer/ui/overlays.h"
#include "explorer/ui/widgets.h"
#include "explorer/window.h"
#include "lab/experiments/mandelbrot/mandelbrot.h"
#include "lab/report/heatmap.h"

namespace warpbrot::explorer {
namespace {

void heat_legend(std::uint64_t limit) {
  constexpr int steps = 45;
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (int step = 0; step < steps; ++step) {
    const auto rgb = lab::heat_colour((step + 0.5) / steps);
    draw.AddRectFilled({std::floor(at.x + width * step / steps), at.y},
                       {std::floor(at.x + width * (step + 1) / steps), at.y + dp(10)},
                       IM_COL32(rgb[0], rgb[1], rgb[2], 255));
  }
  float free_from = at.x;
  for (int power = 1; lab::heat_of(std::pow(10.0, power), limit) < 0.94; ++power) {
    const float x =
        std::floor(at.x + width * static_cast<float>(lab::heat_of(std::pow(10.0, power), limit)) - dp(13));
    if (x < free_from) continue;
    draw.AddText({x, at.y + dp(12)}, ink::faint, fmt::format("1e{}", power).c_str());
    free_from = x + dp(42);
  }
  ImGui::Dummy({width, dp(28)});
}

// Null until there is one of this very view.
const LensReading* current_reading(const Session& session) {
  const LensReading* const reading = session.frame() != nullptr ? session.frame()->lens.get() : nullptr;
  return reading != nullptr && reading->recipe.view == session.navigator.view() ? reading : nullptr;
}

Precision precision_in_use(const Session& session) {
  return session.frame() != nullptr ? session.frame()->method.precision : Precision::f64;
}

// Long lines go on further in.
void show_code(std::string_view code) {
  ImGui::PushFont(theme().fonts.code());
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  const auto columns = static_cast<std::size_t>(
      std::max(24.0F, ImGui::GetContentRegionAvail().x / ImGui::CalcTextSize("m").x));
  for (const std::string_view whole : split(trimmed(code), '\n')) {
    std::string line(whole);
    const std::size_t indent = std::min(line.find_first_not_of(' '), columns / 4) + 4;
    const auto colour = trimmed(line).starts_with("//") ? std::optional(ink::faint) : std::nullopt;
    while (line.size() > columns) {
      const std::size_t gap = line.find_last_of(" (", columns - 1);
      const std::size_t cut = gap != std::string::npos && gap > indent ? gap + 1 : columns;
      show(std::string_view(line).substr(0, cut), colour);
      line.replace(0, cut, indent, ' ');
    }
    show(line, colour);
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

}  // namespace

void LensTab::lanes(const Session& session, float width) const {
  constexpr ImU32 busy_colour = IM_COL32(70, 160, 235, 255);
  constexpr ImU32 idle_colour = IM_COL32(235, 160, 50, 255);
  const float lane_height = dp(3);
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  ImGui::Dummy({width, lane_height * warp_size});
  explain("Lanes", "A row for each of the warp's 32 lanes, with time running to the right.");
  const LensReading* const reading = current_reading(session);
  if (reading == nullptr || !pixel_ || pixel_->x >= reading->recipe.view.width ||
      pixel_->y >= reading->recipe.view.height) {
    fill_item(nullptr);
    return show(reading == nullptr ? "..." : "Point at the picture.", ink::faint);
  }
  const View& view = reading->recipe.view;
  const simt::Warp warp = simt::warp_at(view.width, view.height, reading->settings.warp,
                                        static_cast<int>(pixel_->x), static_cast<int>(pixel_->y));
  const auto steps = [&](int lane) { return reading->counts.count[warp.pixels[lane]]; };
  const bool to_limit = reading->settings.kernel == Kernel::branchless;
  std::uint64_t longest = to_limit ? reading->most_steps : 1;
  double busy = 0;
  for (int lane = 0; lane < warp.lanes; ++lane) {
    longest = std::max(longest, steps(lane));
    busy += static_cast<double>(steps(lane));
  }
  if (!reading->has_warp_at(static_cast<int>(pixel_->x), static_cast<int>(pixel_->y))) {
    fill_item(nullptr);
    return show("This warp is still to be counted.", ink::faint);
  }
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (int lane = 0; lane < warp.lanes; ++lane) {
    const float row = origin.y + lane_height * lane;
    const float split =
        std::round(origin.x + width * static_cast<float>(steps(lane)) / static_cast<float>(longest));
    draw.AddRectFilled({origin.x, row}, {split, row + lane_height - 1}, busy_colour);
    draw.AddRectFilled({split, row}, {origin.x + width, row + lane_height - 1}, idle_colour);
  }
  const double busy_pct = 100 * busy / (warp.lanes * static_cast<double>(longest));
  show(fmt::format("{} steps: ", longest));
  ImGui::SameLine();
  show(fmt::format("{:.0f}% busy", busy_pct), busy_colour);
  ImGui::SameLine();
  show(fmt::format("{:.0f}% {}", 100 - busy_pct, to_limit ? "wasted" : "idle"), idle_colour);
}

void LensTab::source(const Session& session) {
  const lab::Excerpt excerpt = lab::source_of({precision_in_use(session), session.lens.kernel, false},
                                              session.navigator.view().formula());
  heading(excerpt.file);
  show_code(excerpt.code);
}

void LensTab::follow(Desk desk, std::optional<PixelOffset> pointer) {
  Session& session = desk.session;
  if (!can_draw(session.lens.kernel, session.navigator.view().formula(), precision_in_use(session)))
    session.lens.kernel = Kernel::divergent;
  if (pointer) pixel_ = pointer;
  const LensReading* const reading = current_reading(session);
  if (!pixel_ || reading == nullptr || (!pointer && !desk.window.shows_panels())) return;
  const BlockShape shape = reading->settings.warp;
  const double left = std::floor(pixel_->x / shape.width) * shape.width;
  const double top = std::floor(pixel_->y / shape.height) * shape.height;
  Overlays(desk).frame({left - 1, top - 1}, {left + shape.width + 1, top + shape.height + 1},
                       IM_COL32(90, 200, 255, 255));
  if (desk.window.shows_panels()) return;
  ImGui::BeginTooltip();
  lanes(session, dp(320));
  ImGui::EndTooltip();
}

void LensTab::build(Session& session) {
  LensSettings& lens = session.lens;
  const Precision precision = precision_in_use(session);
  choose("Kernel",
         fmt::format("The GPU kernel to model. This one: {}.",
                     is_perturbed(precision) ? "perturbed, so a step may be a skip" : info(lens.kernel).idea),
         info(lens.kernel).name, [&](const Offer& picked) {
           for (const KernelInfo& kernel : kernel_table) {
             if (kernel.backend == Backend::cuda &&
                 can_draw(kernel.kernel, session.navigator.view().formula(), precision) &&
                 picked(kernel.name))
               lens = {kernel.kernel, {kernel.block.width, warp_size / kernel.block.width}};
           }
         });
  choose("Warp", "The shape of the 32 pixels that run in step.", lab::shape_text(lens.warp),
         [&](const Offer& picked) {
           for (const BlockShape shape : lab::MandelbrotSweeps().warps) {
             if (picked(lab::shape_text(shape))) lens.warp = shape;
           }
         });
  const LensReading* const reading = session.frame() != nullptr ? session.frame()->lens.get() : nullptr;
  const bool current = reading != nullptr && reading->settings == lens;
  const bool is_sampled = current && reading->share_sampled < 1;
  show_fact("Efficiency", current ? fmt::format("{:.1f}%, {}", reading->slots.efficiency_pct(),
                                                is_sampled ? "from a sample" : "predicted")
                                  : "...");
  show_fact("Useful", current ? fmt::format("{:.1f}% of lane slots", reading->slots.useful_pct()) : "...");
  show_fact("Time", current && reading->ms                 ? fmt::format("{:.3f} ms", *reading->ms)
                    : current && !session.frame()->has_gpu ? "needs a GPU"
                                                           : "...");
  heading(lens.kernel == Kernel::branchless                              ? "Wasted lane slots in each warp"
          : lens.kernel == Kernel::refill || lens.kernel == Kernel::fast ? "Lane slots won back in each warp"
                                                                         : "Idle lane slots in each warp");
  heat_legend(reading != nullptr ? reading->most_steps : session.navigator.view().iterations);
  heading("The warp under the pointer");
  lanes(session, share_of_row(1));
  source(session);
  ImGui::Spacing();
  if (button("Profile this view", "Runs 'profile mandelbrot' here, and shows its table.", share_of_row(1)))
    session.profile();
}

}  // namespace warpbrot::explorer
