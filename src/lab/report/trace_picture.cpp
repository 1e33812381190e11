#include "lab/report/trace_picture.h"

#include <fmt/format.h>

#include "lab/report/svg.h"

namespace warpbrot::lab {
namespace {

double length_of(const simt::WarpTrace& trace) {
  return trace.stretches[trace.size - 1].start - trace.stretches[0].start;
}

std::string axis_label(const simt::WarpTrace& trace) {
  return fmt::format("time: {:.0f} instructions from left to right", length_of(trace));
}

}  // namespace

std::string trace_text(const simt::WarpTrace& trace) {
  constexpr int columns = 84;
  constexpr std::array<std::string_view, 4> halves{" ", "▀", "▄", "█"};
  std::string text;
  for (int lane = 0; lane < warp_size; lane += 2) {
    text += fmt::format("lanes {:>2},{:>2} |", lane, lane + 1);
    std::size_t stretch = 0;
    for (int x = 0; x < columns; ++x) {
      const double time = trace.stretches[0].start + length_of(trace) * (x + 0.5) / columns;
      while (stretch + 2 < trace.size && trace.stretches[stretch + 1].start <= time) ++stretch;
      text += halves[trace.stretches[stretch].lanes >> lane & 3];
    }
    text += "|\n";
  }
  return text + fmt::format("{:13}{}; filled where the lane works\n", "", axis_label(trace));
}

std::string trace_svg(const simt::WarpTrace& trace) {
  constexpr int left = 60, width = 1000, row = 8, height = row * warp_size;
  const auto x_of = [&](std::size_t stretch) {
    return left + width * (trace.stretches[stretch].start - trace.stretches[0].start) / length_of(trace);
  };
  std::string svg = svg_open(left + width, height + 24, "The lanes of one warp by time") +
                    svg_box(left, 0, width, height, "#eceef1");
  for (int lane = 0; lane < warp_size; ++lane) {
    if (lane % 8 == 0) svg += svg_text(left - 6, lane * row + 9, fmt::format("lane {}", lane), "end");
    const auto works = [&](std::size_t stretch) {
      return stretch + 1 < trace.size && (trace.stretches[stretch].lanes >> lane & 1) != 0;
    };
    for (std::size_t first = 0, end = 0; first < trace.size; first = ++end) {
      while (works(end)) ++end;
      if (end > first) svg += svg_box(x_of(first), lane * row, x_of(end) - x_of(first), row - 1, "#0072b2");
    }
  }
  return svg + svg_text(left, height + 16, axis_label(trace) + "; blue where the lane works") + "</svg>";
}

}  // namespace warpbrot::lab
