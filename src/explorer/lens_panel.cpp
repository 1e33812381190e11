// The lens's controls and figures, and the lanes of the warp under the pointer.
#include <fmt/format.h>

#include "explorer/panels.h"
#include "explorer/widgets.h"
#include "lab/experiments/mandelbrot/mandelbrot.h"
#include "lab/report/heatmap.h"

namespace warpbrot::explorer {
namespace {

constexpr float lens_panel_width = 290;

void heat_legend(std::uint64_t limit) {
  constexpr int steps = 45;
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (int step = 0; step < steps; ++step) {
    const auto rgb = lab::heat_colour((step + 0.5) / steps);
    draw.AddRectFilled({std::floor(at.x + width * step / steps), at.y},
                       {std::floor(at.x + width * (step + 1) / steps), at.y + 12},
                       IM_COL32(rgb[0], rgb[1], rgb[2], 255));
  }
  float free_from = at.x;
  for (int power = 1; lab::heat_of(std::pow(10.0, power), limit) < 0.94; ++power) {
    const float x =
        std::floor(at.x + width * static_cast<float>(lab::heat_of(std::pow(10.0, power), limit)) - 10);
    if (x < free_from) continue;
    draw.AddText({x, at.y + 14}, IM_COL32_WHITE, fmt::format("1e{}", power).c_str());
    free_from = x + 34;
  }
  ImGui::Dummy({width, 28});
}

}  // namespace

void lens_panel(Session& session) {
  ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x - 8, 8}, ImGuiCond_Always, {1, 0});
  ImGui::SetNextWindowSizeConstraints({lens_panel_width, 0}, {lens_panel_width, 1000});
  if (ImGui::Begin("Divergence lens", &session.lens_on, ImGuiWindowFlags_AlwaysAutoResize)) {
    LensSettings& lens = session.lens;
    const Precision precision =
        session.frame() != nullptr ? session.frame()->method.precision : Precision::f64;
    const Formula formula = session.navigator.view().formula();
    const bool deep = is_perturbed(precision);
    if (!can_draw(lens.kernel, formula, precision)) lens.kernel = Kernel::divergent;
    choose("kernel", info(lens.kernel).name, [&](auto picked) {
      for (const KernelInfo& kernel : kernel_table) {
        if (kernel.backend != Backend::cuda || !can_draw(kernel.kernel, formula, precision) ||
            !picked(kernel.name))
          continue;
        lens = {kernel.kernel, {kernel.block.width, warp_size / kernel.block.width}};
      }
    });
    choose("warp", lab::shape_text(lens.warp), [&](auto picked) {
      for (const BlockShape shape : lab::MandelbrotSweeps().warps) {
        if (picked(lab::shape_text(shape))) lens.warp = shape;
      }
    });
    show_wrapped(deep ? "perturbed: a step here may be a skip" : info(lens.kernel).idea);
    const LensReading* const reading = session.frame() != nullptr ? session.frame()->lens.get() : nullptr;
    const bool current = reading != nullptr && reading->settings == lens;
    show_fact("efficiency",
              current ? fmt::format("{:.1f}% (predicted)", reading->slots.efficiency_pct()) : "...");
    show_fact("useful", current ? fmt::format("{:.1f}% of lane slots", reading->slots.useful_pct()) : "...");
    show_fact("time", !current      ? "..."
                      : reading->ms ? fmt::format("{:.3f} ms", *reading->ms)
                                    : "- (needs a GPU)");
    ImGui::Separator();
    show_wrapped(lens.kernel == Kernel::branchless ? "Wasted lane slots in each warp:"
                 : lens.kernel == Kernel::refill || lens.kernel == Kernel::fast
                     ? "Idle lane slots that this kernel wins back, in each warp:"
                     : "Idle lane slots in each warp:");
    heat_legend(reading != nullptr ? reading->most_steps : session.navigator.view().iterations);
    if (ImGui::Button("Profile this view")) session.profile();
  }
  ImGui::End();
}

void lane_tooltip(const Session& session, double scale) {
  if (session.frame() == nullptr || !session.frame()->lens) return;
  const LensReading& reading = *session.frame()->lens;
  const View& view = reading.recipe.view;
  const PixelOffset at = session.gestures.pointer();
  if (view != session.navigator.view() || !(at.x > 0 && at.y > 0 && at.x < view.width && at.y < view.height))
    return;
  const BlockShape shape = reading.settings.warp;
  const auto x = static_cast<int>(at.x);
  const auto y = static_cast<int>(at.y);
  const simt::Warp warp = simt::warp_at(view.width, view.height, shape, x, y);
  const auto steps = [&](int lane) { return reading.counts.count[warp.pixels[lane]]; };
  const bool to_limit = reading.settings.kernel == Kernel::branchless;
  std::uint64_t longest = to_limit ? reading.most_steps : 1;
  double busy = 0;
  for (int lane = 0; lane < warp.lanes; ++lane) {
    longest = std::max(longest, steps(lane));
    busy += static_cast<double>(steps(lane));
  }

  const auto corner = [scale](int column, int row) {
    return ImVec2(static_cast<float>(column / scale), static_cast<float>(row / scale));
  };
  const int left = x - x % shape.width;
  const int top = y - y % shape.height;
  ImGui::GetBackgroundDrawList()->AddRect(corner(left - 2, top - 2),
                                          corner(left + shape.width + 2, top + shape.height + 2),
                                          IM_COL32(90, 200, 255, 255));

  constexpr float length = 210;
  constexpr float lane_height = 5;
  constexpr ImU32 busy_colour = IM_COL32(70, 160, 235, 255);
  constexpr ImU32 idle_colour = IM_COL32(235, 160, 50, 255);
  ImGui::BeginTooltip();
  show(fmt::format("This warp runs {} steps", longest));
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  for (int lane = 0; lane < warp.lanes; ++lane) {
    const float row = origin.y + lane_height * lane;
    const float split =
        std::round(origin.x + length * static_cast<float>(steps(lane)) / static_cast<float>(longest));
    ImGui::GetWindowDrawList()->AddRectFilled({origin.x, row}, {split, row + lane_height - 1}, busy_colour);
    ImGui::GetWindowDrawList()->AddRectFilled({split, row}, {origin.x + length, row + lane_height - 1},
                                              idle_colour);
  }
  ImGui::Dummy({length, lane_height * warp_size});
  const double busy_pct = 100 * busy / (warp.lanes * static_cast<double>(longest));
  ImGui::TextColored(ImColor(busy_colour), "%.1f%% busy", busy_pct);
  ImGui::SameLine();
  ImGui::TextColored(ImColor(idle_colour), "%.1f%% %s", 100 - busy_pct, to_limit ? "wasted" : "idle");
  ImGui::EndTooltip();
}

}  // namespace warpbrot::explorer
