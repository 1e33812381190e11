#include "lab/report/svg.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/text.h"

namespace warpbrot::lab {
namespace {

// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array<std::string_view, 9> series_colours{
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#b8a800", "#7b3fa0"};

struct Point {
  double x;
  double y;
};

struct Series {
  std::string name;
  std::vector<Point> points;
};

std::vector<Series> series_of(const Table& table, const Chart& chart) {
  std::vector<Series> all;
  for (const Row& row : table.rows) {
    const auto x = row[chart.x];
    const auto y = row[chart.y];
    if (!x || !y || (chart.log_y && *y <= 0)) continue;
    const std::string name = row.get("series").text();
    auto found =
        std::find_if(all.begin(), all.end(), [&](const Series& series) { return series.name == name; });
    if (found == all.end()) found = all.insert(all.end(), {name, {}});
    found->points.push_back({*x, *y});
  }
  for (Series& series : all)
    std::sort(series.points.begin(), series.points.end(), [](Point a, Point b) { return a.x < b.x; });
  return all;
}

struct Axis {
  bool logarithmic;
  double low;
  double high;
  double from;  // in pixels
  double to;

  [[nodiscard]] double at(double value) const {
    if (high == low) return (from + to) / 2;
    const double share =
        logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
    return from + share * (to - from);
  }
};

std::vector<double> value_ticks(double low, double high, bool logarithmic) {
  std::vector<double> ticks;
  if (logarithmic) {
    const auto last = static_cast<int>(std::ceil(std::log10(high)));
    for (auto power = static_cast<int>(std::floor(std::log10(low))); power <= last; ++power)
      ticks.push_back(std::pow(10.0, power));
    return ticks;
  }
  const double rough = (high > 0 ? high : 1) / 5;
  const double power = std::pow(10.0, std::floor(std::log10(rough)));
  const double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
  for (int i = 0; ticks.empty() || ticks.back() < high * (1 - 1e-9); ++i) ticks.push_back(i * step);
  return ticks;
}

std::string short_number(double value) {
  if (value >= 1e9) return fmt::format("{:.3g}G", value / 1e9);
  if (value >= 1e6) return fmt::format("{:.3g}M", value / 1e6);
  return value >= 1e4 ? fmt::format("{:.3g}k", value / 1e3) : fmt::format("{:.4g}", value);
}

std::string key_entry(double x, double y, std::size_t index, std::string_view name) {
  return svg_box(x, y - 10, 11, 11, series_colours[index % series_colours.size()]) +
         svg_text(x + 16, y, name);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string result = replaced(text, "&", "&amp;");
  for (const auto& [from, to] : {std::pair{"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}})
    result = replaced(result, from, to);
  return result;
}

std::string svg_open(int width, int height, std::string_view label) {
  return fmt::format(R"(<svg viewBox="0 0 {0} {1}" width="{0}" role="img" aria-label="{2}">)", width, height,
                     escaped(label));
}

std::string svg_text(double x, double y, std::string_view text, std::string_view anchor) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

std::string svg_box(double x, double y, double width, double height, std::string_view colour) {
  return fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", x, y, width,
                     height, colour);
}

std::string line_chart(const Table& table, const Chart& chart) {
  const std::vector<Series> all = series_of(table, chart);
  if (all.empty()) return {};
  std::set<double> xs;
  std::set<double> ys;
  for (const Series& series : all) {
    for (const Point& point : series.points) {
      xs.insert(point.x);
      ys.insert(point.y);
    }
  }
  const std::vector<double> ticks = value_ticks(*ys.begin(), *ys.rbegin(), chart.log_y);
  const Axis x{chart.log_x, *xs.begin(), *xs.rbegin(), 60, 480};
  const Axis y{chart.log_y, ticks.front(), ticks.back(), 230, 30};

  const bool has_key = all.size() > 1;
  const int key_rows = has_key ? static_cast<int>(all.size() + 1) / 2 : 0;
  std::string svg =
      svg_open(500, 278 + 17 * key_rows, fmt::format("{} against {}", chart.y.heading, chart.x.heading));
  svg += svg_text(4, 14, chart.y.heading) + svg_text(270, 266, chart.x.heading, "middle");
  for (const double tick : ticks) {
    svg += svg_box(x.from, y.at(tick), x.to - x.from, 1, "#e2e4e8");
    svg += svg_text(x.from - 8, y.at(tick) + 4,
                    short_number(tick) + (chart.y.format == Format::percent ? "%" : ""), "end");
  }
  double last_label = 0;
  for (const double value : xs) {
    if (x.at(value) - last_label < 34) continue;
    last_label = x.at(value);
    svg += svg_text(last_label, 248, short_number(value), "middle");
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string_view colour = series_colours[i % series_colours.size()];
    std::string path;
    for (const Point& point : all[i].points) {
      path += fmt::format("{:.1f},{:.1f} ", x.at(point.x), y.at(point.y));
      svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"/>)", x.at(point.x), y.at(point.y),
                         colour);
    }
    svg += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"/>)", path, colour);
    const std::size_t key_row = i / 2;
    if (has_key)
      svg += key_entry(i % 2 == 0 ? 60 : 275, 286 + 17 * static_cast<double>(key_row), i, all[i].name);
  }
  return svg + "</svg>";
}

std::string stacked_chart(const Table& table) {
  constexpr double left = 220;
  constexpr double width = 680;
  std::string bars;
  double y = 30;
  for (const Row& row : table.rows) {
    double total = 0;
    for (const Column& part : table.stacked) total += row[part].value_or(0);
    if (total == 0) continue;
    bars += svg_text(left - 8, y + 14, row.name(), "end") +
            svg_text(left + width + 8, y + 14, cell_text(total, Format::figures) + " ms");
    double x = left;
    for (std::size_t i = 0; i < table.stacked.size(); ++i) {
      const double length = row[table.stacked[i]].value_or(0) / total * width;
      bars += svg_box(x, y, length, 20, series_colours[i]);
      x += length;
    }
    y += 26;
  }
  if (bars.empty()) return {};
  for (std::size_t i = 0; i < table.stacked.size(); ++i)
    bars += key_entry(left + 110 * static_cast<double>(i), 16, i, table.stacked[i].heading);
  return svg_open(1000, static_cast<int>(y) + 4, table.title) + bars + "</svg>";
}

}  // namespace warpbrot::lab
