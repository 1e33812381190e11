// Charts for the HTML report.
#pragma once

#include <string>

#include "lab/report/report.h"

namespace warpbrot::lab {

// Makes text safe inside an HTML or SVG element or a quoted attribute.
std::string escaped(std::string_view text);

std::string svg_open(int width, int height, std::string_view label);
std::string svg_text(double x, double y, std::string_view text, std::string_view anchor = "start");
std::string svg_box(double x, double y, double width, double height, std::string_view colour);

// Empty if nothing was measured.
std::string line_chart(const Table& table, const Chart& chart);
std::string stacked_chart(const Table& table);

}  // namespace warpbrot::lab
