#include "io/images/exr_field.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/memory.h"

namespace warpbrot {
namespace {

constexpr std::uint32_t not_escaped = 0xffffffff;

std::string of_sample(std::string_view name, int sample) {
  return sample == 0 ? std::string(name) : fmt::format("sample{:03}.{}", sample, name);
}

// The bits of a float, for each 16-bit level of sRGB.
const std::vector<std::uint32_t>& linear_levels() {
  static const std::vector<std::uint32_t> levels = [] {
    std::vector<std::uint32_t> table(1 << 16);
    for (std::size_t i = 0; i < table.size(); ++i) {
      const double level = static_cast<double>(i) / 65535;
      table[i] = std::bit_cast<std::uint32_t>(
          static_cast<float>(level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4)));
    }
    return table;
  }();
  return levels;
}

void store_colours(const Image& colours, int y, ExrRow& row) {
  const std::vector<std::uint32_t>& linear = linear_levels();
  const std::array<std::uint32_t*, 3> planes{row["R"].data(), row["G"].data(), row["B"].data()};
  for (int x = 0; x < colours.width; ++x) {
    std::array<std::uint16_t, 3> levels{};
    std::memcpy(levels.data(), colours.at(x, y), sizeof levels);
    for (int i = 0; i < 3; ++i) planes[i][x] = linear[levels[i]];
  }
}

void store_sample(const ExrLayout& layout, int sample, const FieldSpan& field, int width, ExrRow& row) {
  int shift = 0;
  for (const std::string& name : layout.count_names(sample)) {
    std::transform(field.count, field.count + width, row[name].begin(), [&](std::uint64_t count) {
      return count < layout.limit ? static_cast<std::uint32_t>((count + layout.bias) >> shift) : not_escaped;
    });
    shift += 32;
  }
  for (int i = 0; i < channel_count; ++i) {
    if (!layout.channels.has(i)) continue;
    const auto channel = static_cast<Channel>(i);
    const bool is_mirrored = channel == Channel::distance_y && layout.y_points_down;
    std::transform(
        field[channel], field[channel] + width, row[exr_name(channel, sample)].begin(),
        [=](float value) { return std::bit_cast<std::uint32_t>(is_mirrored ? 0 - value : value); });
  }
}

// A pixel without data, as at a glitch, is drawn as interior.
std::uint64_t count_from(const ExrLayout& layout, std::uint32_t low, std::uint32_t high) {
  const std::uint64_t stored = std::uint64_t{high} << 32 | low;
  if (stored == 0 || (low == not_escaped && (!layout.is_wide || high == not_escaped))) return layout.limit;
  const auto count = static_cast<std::int64_t>(std::min(stored, std::uint64_t{1} << 62)) - layout.bias;
  return std::min<std::uint64_t>(std::max(count, layout.least_count), layout.limit - 1);
}

// Nothing that a kernel computes is changed, and what comes out can be shaded without overflow.
float sound_value(Channel channel, float value) {
  if (std::isnan(value)) return 0;
  return channel == Channel::fraction ? std::clamp(value, 0.0F, 1.0F) : std::clamp(value, -1e18F, 1e18F);
}

void turn_distances(Complex<float> turn, const FieldSpan& row, std::size_t width) {
  float* const right = row[Channel::distance_x];
  float* const up = row[Channel::distance_y];
  if (turn.re == 1 || right == nullptr || up == nullptr) return;
  for (std::size_t x = 0; x < width; ++x) {
    const Complex<float> turned = Complex<float>{right[x], up[x]} * turn;
    right[x] = turned.re;
    up[x] = turned.im;
  }
}

}  // namespace

ExrLayout ExrLayout::of(const Recipe& recipe) {
  return {.samples = recipe.samples,
          .channels = Channels::tracked() | recipe.style.shading.channels(),
          .limit = recipe.view.iterations,
          .is_wide = recipe.view.iterations + exr_count_bias >= not_escaped};
}

ExrChannels ExrLayout::exr_channels() const {
  ExrChannels all{{"R", ExrType::half}, {"G", ExrType::half}, {"B", ExrType::half}};
  for (int sample = 0; sample < samples; ++sample) {
    for (const std::string& name : count_names(sample)) all[name] = ExrType::whole;
    for (int i = 0; i < channel_count; ++i) {
      if (channels.has(i)) all[exr_name(static_cast<Channel>(i), sample)] = ExrType::real;
    }
  }
  return all;
}

std::vector<std::string> ExrLayout::count_names(int sample) const {
  if (is_wide) return {of_sample("N0", sample), of_sample("N1", sample)};
  return {of_sample("N", sample)};
}

std::string exr_name(Channel channel, int sample) {
  if (channel == Channel::fraction) return of_sample("NF", sample);
  if (channel == Channel::distance_x) return of_sample("DEX", sample);
  if (channel == Channel::distance_y) return of_sample("DEY", sample);
  std::string name(channel_names[static_cast<int>(channel)]);
  for (char& letter : name)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return of_sample(name, sample);
}

void require_exr_fits(const Recipe& recipe) {
  if (recipe.adaptive)
    throw InputError("--adaptive samples follow the colours, so an EXR cannot keep them: give --no-adaptive");
  // The format's own limit is 2 GiB, which a row must not pass even while it is compressed.
  constexpr double longest_row = 1 << 30;
  const double row_bytes =
      4.0 * recipe.view.width * static_cast<double>(ExrLayout::of(recipe).exr_channels().size());
  if (row_bytes > longest_row) {
    throw InputError(fmt::format("{} pixels of {} samples are past the limit of 1 GiB in a row of an EXR",
                                 recipe.view.width, recipe.samples));
  }
  // Two strips' fields, and one of them on its way through the compressor.
  require_memory(8 * row_bytes, "a row of the EXR");
  require_exr_library();
}

std::vector<std::string> pack_exr_field(const ExrLayout& layout, std::span<const FieldSpan> samples,
                                        const Image& colours, int rows) {
  return pack_exr_rows(layout.exr_channels(), {colours.width, rows}, [&](int y, ExrRow& row) {
    store_colours(colours, y, row);
    for (int sample = 0; sample < layout.samples; ++sample)
      store_sample(layout, sample, samples[sample].from(0, y), colours.width, row);
  });
}

void read_exr_field(const ExrReader& file, const ExrLayout& layout, int chunk_row, int top, int bottom,
                    std::span<const FieldSpan> samples) {
  const int sample_count = static_cast<int>(samples.size());
  std::set<std::string> names;
  for (int sample = 0; sample < sample_count; ++sample) {
    for (const std::string& name : layout.count_names(sample)) names.insert(name);
    for (int i = 0; i < channel_count; ++i) {
      if (samples[sample].values[i] != nullptr) names.insert(exr_name(static_cast<Channel>(i), sample));
    }
  }
  const ExrChunk chunk = file.read(chunk_row, names);
  const std::size_t width = file.size().width;
  for (int y = std::max(top, chunk.first_row); y < std::min(bottom, chunk.first_row + chunk.rows); ++y) {
    const auto row_of = [&](const std::string& name) {
      return &chunk.channels.at(name)[(y - chunk.first_row) * width];
    };
    for (int sample = 0; sample < sample_count; ++sample) {
      const FieldSpan field = samples[sample].from(0, y - top);
      const std::vector<std::string> count_names = layout.count_names(sample);
      const std::uint32_t* const low = row_of(count_names.front());
      const std::uint32_t* const high = row_of(count_names.back());
      for (std::size_t x = 0; x < width; ++x)
        field.count[x] = count_from(layout, low[x], layout.is_wide ? high[x] : 0);
      for (int i = 0; i < channel_count; ++i) {
        if (field.values[i] == nullptr) continue;
        const auto channel = static_cast<Channel>(i);
        const bool is_mirrored = channel == Channel::distance_y && layout.y_points_down;
        const std::uint32_t* const bits = row_of(exr_name(channel, sample));
        std::transform(bits, bits + width, field[channel], [=](std::uint32_t stored) {
          const float value = sound_value(channel, std::bit_cast<float>(stored));
          return is_mirrored ? 0 - value : value;
        });
      }
      turn_distances(layout.turn, field, width);
    }
  }
}

}  // namespace warpbrot
