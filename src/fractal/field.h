// The result of iterating, before colour: recolouring a Field never iterates again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace warpbrot {

// Each level adds to the one before.
enum class Detail { counts, smooth, distance };

// Borrowed rows of a field, in host or device memory. Arrays beyond its detail are null.
// Where the count is the limit, the other values are zero.
struct FieldSpan {
  std::uint64_t* count = nullptr;
  float* fraction = nullptr;
  float* distance_x = nullptr;
  float* distance_y = nullptr;
  std::size_t pitch = 0;  // samples from one row to the next

  [[nodiscard]] Detail detail() const {
    if (distance_x != nullptr) return Detail::distance;
    return fraction != nullptr ? Detail::smooth : Detail::counts;
  }

  [[nodiscard]] FieldSpan limited_to(Detail most) const {
    const bool distance = most >= Detail::distance;
    return {count, most >= Detail::smooth ? fraction : nullptr, distance ? distance_x : nullptr,
            distance ? distance_y : nullptr, pitch};
  }

  // The same arrays, starting at (column, row).
  [[nodiscard]] FieldSpan from(int column, int row) const {
    const std::size_t offset = static_cast<std::size_t>(row) * pitch + static_cast<std::size_t>(column);
    const auto moved = [offset](auto* array) { return array != nullptr ? array + offset : nullptr; };
    return {moved(count), moved(fraction), moved(distance_x), moved(distance_y), pitch};
  }
};

// Calls `visit(from_array, to_array)` for each array that `to` has.
template <typename Visit>
void for_each_array(const FieldSpan& from, const FieldSpan& to, Visit visit) {
  if (to.count != nullptr) visit(from.count, to.count);
  if (to.fraction != nullptr) visit(from.fraction, to.fraction);
  if (to.distance_x != nullptr) visit(from.distance_x, to.distance_x);
  if (to.distance_y != nullptr) visit(from.distance_y, to.distance_y);
}

// Copies between two fields in host memory.
void copy_field(const FieldSpan& from, const FieldSpan& to, int width, int height);

struct Field {
  int width = 0;
  int height = 0;
  std::vector<std::uint64_t> count;
  std::vector<float> fraction;
  std::vector<float> distance_x;
  std::vector<float> distance_y;

  Field() = default;
  Field(int columns, int rows, Detail detail);

  [[nodiscard]] FieldSpan span();
  bool operator==(const Field&) const = default;
};

}  // namespace warpbrot
