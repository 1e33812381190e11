// A field as the channels of an EXR, in the names and conventions of Kalles Fraktaler and Fraktaler 3.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "fractal/field.h"
#include "io/images/exr_reader.h"
#include "io/images/exr_writer.h"
#include "model/image.h"
#include "model/recipe.h"
#include "numbers/complex.h"

namespace warpbrot {

// It leaves 0 to mean that a pixel has no data.
constexpr int exr_count_bias = 1024;

// How one file stores its field.
struct ExrLayout {
  int samples = 1;
  Channels channels = {};
  std::uint64_t limit = 0;
  bool is_wide = false;  // counts are in N0 and N1, and not in N
  std::int64_t bias = exr_count_bias;
  bool y_points_down = true;     // in DEY
  Complex<float> turn = {1, 0};  // what a distance is multiplied by once it is read
  std::int64_t least_count = 1;  // 0 for a Julia set

  // As Warpbrot writes it: the tracked channels, and whatever else the colours need.
  static ExrLayout of(const Recipe& recipe);

  // With R, G and B.
  [[nodiscard]] ExrChannels exr_channels() const;
  // The channels that hold a sample's count, from the low bits up.
  [[nodiscard]] std::vector<std::string> count_names(int sample) const;
};

// "DEX" for the first sample, and "sample001.DEX" for the next.
std::string exr_name(Channel channel, int sample = 0);

// Throws InputError for adaptive samples or too long a row, and Error if the library is missing.
void require_exr_fits(const Recipe& recipe);

// The first `rows` rows. `colours` has 16 bits.
std::vector<std::string> pack_exr_field(const ExrLayout& layout, std::span<const FieldSpan> samples,
                                        const Image& colours, int rows);

// Fills the fields of the first samples with what one chunk has of the rows from `top` to before `bottom`.
// The fields start at row `top`. The file must have each of their channels.
void read_exr_field(const ExrReader& file, const ExrLayout& layout, int chunk_row, int top, int bottom,
                    std::span<const FieldSpan> samples);

}  // namespace warpbrot
