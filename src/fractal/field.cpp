#include "fractal/field.h"

#include <algorithm>

namespace warpbrot {

void copy_field(const FieldSpan& from, const FieldSpan& to, int width, int height) {
  for (int row = 0; row < height; ++row) {
    for_each_array(from.from(0, row), to.from(0, row),
                   [width](const auto* source, auto* target) { std::copy_n(source, width, target); });
  }
}

Field::Field(int columns, int rows, Detail detail)
    : width(columns),
      height(rows),
      count(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows)),
      fraction(detail >= Detail::smooth ? count.size() : 0),
      distance_x(detail >= Detail::distance ? count.size() : 0),
      distance_y(distance_x.size()) {}

FieldSpan Field::span() {
  const auto data = [](auto& array) { return array.empty() ? nullptr : array.data(); };
  return {data(count), data(fraction), data(distance_x), data(distance_y), static_cast<std::size_t>(width)};
}

}  // namespace warpbrot
