#include "explorer/lattice.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "explorer/scattered.h"

namespace warpbrot::explorer {
namespace {

// A row of tints by slot becomes one by pixel. It reads and writes a byte beyond the last.
void blend_across(const std::uint8_t* tints, const std::vector<Rulings::Tap>& taps, std::uint8_t* row) {
  // With a spare byte above each channel, one product weighs them all.
  constexpr std::uint64_t channels = 0x00ff00ff00ff00ff;
  const auto spaced_tint = [tints](std::size_t slot) {
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, tints + 3 * slot, sizeof bytes);
    return (bytes | std::uint64_t{bytes} << 24) & channels;
  };
  for (const Rulings::Tap& tap : taps) {
    const std::uint64_t sum =
        spaced_tint(tap.before) * (256 - tap.weight) + spaced_tint(tap.after) * tap.weight;
    const std::uint64_t mean = (sum + 0x0080008000800080) >> 8 & channels;
    const auto bytes = static_cast<std::uint32_t>(mean | mean >> 24);
    std::memcpy(row, &bytes, sizeof bytes);
    row += 3;
  }
}

void blend_down(const std::uint8_t* above, const std::uint8_t* below, std::uint16_t weight, std::size_t bytes,
                std::uint8_t* row) {
  const auto rest = static_cast<std::uint16_t>(256 - weight);
  for (std::size_t i = 0; i < bytes; ++i)
    row[i] = static_cast<std::uint16_t>(above[i] * rest + below[i] * weight + 128) >> 8;
}

}  // namespace

bool Lattice::can_follow(const View& from, const View& to) {
  const PixelMap map = map_pixels(from, to);
  // Beyond this, few samples are left, and the coarse passes do as well.
  constexpr double longest_step = 4;
  const double skew = std::abs(map.column.y) + std::abs(map.row.x) + std::abs(map.column.x - map.row.y);
  return show_one_set(from, to) && from.escape_radius == to.escape_radius && from.width == to.width &&
         from.height == to.height && skew < 1e-9 && map.column.x < longest_step &&
         map.column.x > 1 / longest_step;
}

void Lattice::seed(const View& view, const FieldKind& kind, const FieldSpan& field, int stride) {
  columns_ = rows_ = {};
  if (field_.width != view.width || field_.height != view.height || kind.channels != kind_.channels) {
    tints_ = Image(view.width, view.height + 1);
    field_ = Field(view.width, view.height, kind.channels);
  }
  view_ = view;
  kind_ = kind;
  columns_ = Rulings(view.width, stride);
  rows_ = Rulings(view.height, stride);
  for (const Rulings::Line& row : rows_.all()) {
    for_each_array(field.from(0, row.slot * stride), field_.span().from(0, row.slot),
                   [stride, columns = columns_.all().size()](const auto* from, auto* to) {
                     for (std::size_t slot = 0; slot < columns; ++slot) to[slot] = from[slot * stride];
                   });
  }
}

void Lattice::follow(const View& view, const Shading& shading) {
  if (size() == 0 || (kind_.serves(shading) && view == view_)) return;
  if (!kind_.serves(shading) || !can_follow(view_, view)) {
    columns_ = rows_ = {};
    return;
  }
  const PixelMap map = map_pixels(view_, view);
  columns_.move(map.origin.x, map.column.x);
  rows_.move(map.origin.y, map.row.y);
  rescale(static_cast<float>(map.column.x), view.iterations);
  view_ = view;
}

// Distances are in pixels, so samples of different ages would otherwise be lit differently.
void Lattice::rescale(float scale, std::uint64_t limit) {
  const int columns = columns_.slots_in_use();
  for (const Rulings::Line& line : rows_.all()) {
    const FieldSpan row = field_.span().from(0, line.slot);
    for (float* const values : {row[Channel::distance_x], row[Channel::distance_y]}) {
      // The bounds are for free slots, which may be scaled for ever.
      for (int slot = 0; slot < columns; ++slot) {
        const float scaled = values[slot] * scale;
        values[slot] = std::abs(scaled) < 1e-18F ? 0 : std::abs(scaled) > 1e18F ? values[slot] : scaled;
      }
    }
    if (limit == view_.iterations) continue;
    // What had not escaped passes for interior until it leaves the picture.
    std::replace_if(
        row.count, row.count + columns,
        [least = std::min(limit, view_.iterations)](std::uint64_t count) { return count >= least; }, limit);
  }
}

Lattice::Effort Lattice::refine(double samples, const Grid& grid, const Method& method, Engine& cpu,
                                Progress& progress) {
  const std::vector<Rulings::Wish> across = columns_.wishes();
  const std::vector<Rulings::Wish> down = rows_.wishes();
  std::vector<Rulings::Line> new_columns;
  std::vector<Rulings::Line> new_rows;
  const auto cost = [&] {
    return (columns_.all().size() + new_columns.size()) * (rows_.all().size() + new_rows.size()) - size();
  };
  while (static_cast<double>(cost()) < samples) {
    const double column_gap = new_columns.size() < across.size() ? across[new_columns.size()].gap : 0;
    const double row_gap = new_rows.size() < down.size() ? down[new_rows.size()].gap : 0;
    if (column_gap == 0 && row_gap == 0) break;
    column_gap > row_gap ? new_columns.push_back(across[new_columns.size()].line)
                         : new_rows.push_back(down[new_rows.size()].line);
  }
  const std::size_t taken = cost();
  if (taken == 0) return {};

  Rulings columns = columns_;
  columns.add(new_columns);
  Scattered scattered(grid);
  std::vector<std::size_t> places;
  places.reserve(taken);
  const auto take = [&](const Rulings::Line& column, const Rulings::Line& row) {
    scattered.add(column.at, row.at);
    places.push_back(static_cast<std::size_t>(row.slot) * field_.width + column.slot);
  };
  for (const Rulings::Line& column : new_columns) {
    for (const Rulings::Line& row : rows_.all()) take(column, row);
  }
  for (const Rulings::Line& row : new_rows) {
    for (const Rulings::Line& column : columns.all()) take(column, row);
  }
  Field fresh = scattered.iterate(cpu, method, kind_, progress);
  for_each_array(fresh.span(), field_.span(), [&](const auto* from, auto* to) {
    for (std::size_t i = 0; i < taken; ++i) to[places[i]] = from[i];
  });
  columns_ = std::move(columns);
  rows_.add(new_rows);
  return {taken, scattered.times()};
}

void Lattice::draw(const Shader& shader, Engine& cpu, Image& picture) {
  Progress never_cancelled;  // it takes a moment, and the new samples would go unseen
  cpu.run({{},
           {0, 0, columns_.slots_in_use(), rows_.slots_in_use()},
           {{field_.span()}},
           Colouring{shader, tints_.span()}},
          never_cancelled);

  struct Blended {
    int slot = -1;
    std::vector<std::uint8_t> rgb;
  };
  const std::vector<Rulings::Tap> across = columns_.taps();
  const std::size_t bytes = 3 * across.size();
  Blended above{.rgb = std::vector<std::uint8_t>(bytes + 1)};
  Blended below = above;
  const auto hold = [&](Blended& row, int slot) {
    if (std::exchange(row.slot, slot) != slot) blend_across(tints_.at(0, slot), across, row.rgb.data());
  };
  int y = 0;
  for (const Rulings::Tap& tap : rows_.taps()) {
    if (below.slot == tap.before && above.slot != tap.before) std::swap(above, below);
    hold(above, tap.before);
    hold(below, tap.after);
    blend_down(above.rgb.data(), below.rgb.data(), tap.weight, bytes, picture.span().from(0, y++).pixels);
  }
}

Scan Lattice::scan() {
  const std::vector<Rulings::Tap> across = columns_.taps();
  const std::vector<Rulings::Tap> down = rows_.taps();
  const FieldSpan field = field_.span();
  Scan scan(view_);
  scan.fill([&](int x, int y) { return field.read(down[y].nearest() * field.pitch + across[x].nearest()); });
  return scan;
}

}  // namespace warpbrot::explorer
