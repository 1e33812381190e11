#include "fractal/field.h"

#include <algorithm>

namespace warpbrot {

void copy_field(const FieldSpan& from, const FieldSpan& to, int width, int height) {
  for (int row = 0; row < height; ++row) {
    for_each_array(from.from(0, row), to.from(0, row),
                   [width](const auto* source, auto* target) { std::copy_n(source, width, target); });
  }
}

Channels FieldSpan::channels() const {
  Channels present;
  for (int i = 0; i < channel_count; ++i) {
    if (values[i] != nullptr) present = present | static_cast<Channel>(i);
  }
  return present;
}

FieldSpan FieldSpan::limited_to(Channels kept) const {
  FieldSpan span = *this;
  for (int i = 0; i < channel_count; ++i) {
    if (!kept.has(i)) span.values[i] = nullptr;
  }
  return span;
}

FieldSpan FieldSpan::from(int column, int row) const {
  const std::size_t offset = static_cast<std::size_t>(row) * pitch + static_cast<std::size_t>(column);
  FieldSpan span = *this;
  if (count != nullptr) span.count += offset;
  for (float*& array : span.values) {
    if (array != nullptr) array += offset;
  }
  return span;
}

Field::Field(int columns, int rows, Channels channels) : width(columns), height(rows) {
  count.resize(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows));
  for (int i = 0; i < channel_count; ++i) values[i].resize(channels.has(i) ? count.size() : 0);
}

FieldSpan Field::span() {
  const auto data = [](auto& array) { return array.empty() ? nullptr : array.data(); };
  FieldSpan span = FieldSpan::of_counts(data(count), width);
  std::transform(values.begin(), values.end(), span.values.begin(), data);
  return span;
}

}  // namespace warpbrot
