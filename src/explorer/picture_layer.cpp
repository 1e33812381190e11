#include "explorer/picture_layer.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "explorer/resample.h"
#include "lab/report/heatmap.h"

namespace warpbrot::explorer {
namespace {

constexpr std::uint32_t packed(std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
  return 0xff000000 | red << 16 | green << 8 | blue;
}

constexpr std::uint32_t blank_pixel = packed(blank_level, blank_level, blank_level);

// From three bytes and the one after them, in one load.
std::uint32_t packed_from(const std::uint8_t* rgb) {
  std::uint32_t bytes = 0;
  std::memcpy(&bytes, rgb, sizeof bytes);
  return 0xff000000 | __builtin_bswap32(bytes) >> 8;
}

// As after any zoom or pan: each column then comes from one column, and each row from one row.
bool is_upright(const PixelMap& map, const View& view) {
  return std::abs(map.column.y) * view.width + std::abs(map.row.x) * view.height < 1e-3 && map.column.x > 0 &&
         map.scale() < 1e3;
}

}  // namespace

void PictureLayer::draw_upright(const Image& image, const PixelMap& to_image, Pixels pixels) {
  constexpr int band_rows = 32;
  constexpr double pixels_for_a_thread = 1e6;
  std::vector<std::uint32_t> offsets;  // in a row of the image, for the columns from `left` on
  int left = 0;
  for (int x = 0; x < view_.width; ++x) {
    const double column = to_image.origin.x + (x + 0.5) * to_image.column.x;
    if (column < 0) ++left;
    if (column >= 0 && column < image.width) offsets.push_back(3 * static_cast<std::uint32_t>(column));
  }
  const auto draw_band = [&](std::size_t band, int /*worker*/) {
    const int top = static_cast<int>(band) * band_rows;
    for (int y = top; y < std::min(top + band_rows, view_.height); ++y) {
      const double row = to_image.origin.y + (y + 0.5) * to_image.row.y;
      std::uint32_t* to = std::fill_n(pixels.row(y), left, blank_pixel);
      if (row >= 0 && row < image.height) {
        const std::uint8_t* const from = image.at(0, static_cast<int>(row));
        if (row < image.height - 1) {
          for (const std::uint32_t offset : offsets) *to++ = packed_from(from + offset);
        } else {  // no byte follows the last row
          for (const std::uint32_t offset : offsets)
            *to++ = packed(from[offset], from[offset + 1], from[offset + 2]);
        }
      }
      std::fill(to, pixels.row(y) + view_.width, blank_pixel);
    }
  };
  const std::size_t bands = (view_.height + band_rows - 1) / band_rows;
  if (1.0 * view_.width * view_.height < 2 * pixels_for_a_thread) {
    for (std::size_t band = 0; band < bands; ++band) draw_band(band, 0);
    return;
  }
  try {
    if (!pool_) pool_.emplace(std::min(available_threads(), 8));
  } catch (const Error&) {
    pool_.emplace(1);
  }
  pool_->for_each(bands, draw_band);
}

void PictureLayer::draw(const std::shared_ptr<const Frame>& frame, const View& view, bool lens,
                        Pixels pixels) {
  frame_ = frame;
  view_ = view;
  lens_ = lens;
  const View& source = frame->request.recipe.view;
  if (const PixelMap map = map_pixels(view, source); !lens && is_upright(map, view))
    return draw_upright(frame->picture, map, pixels);

  const auto copy_from = [pixels](const Image& image) {
    return [pixels, rgb = image.rgb.data()](int x, int y, std::size_t i) {
      pixels.row(y)[x] = packed(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
    };
  };
  const auto blank = [pixels](int x, int y) { pixels.row(y)[x] = blank_pixel; };
  if (!lens) return resample(source, view, copy_from(frame->picture), blank);
  resample(
      source, view,
      [pixels, rgb = frame->picture.rgb.data()](int x, int y, std::size_t i) {
        const std::uint32_t grey = lab::dimmed(rgb + 3 * i) * 3 / 4;
        pixels.row(y)[x] = packed(grey, grey, grey);
      },
      blank);
  if (frame->lens)
    resample(frame->lens->recipe.view, view, copy_from(frame->lens->picture), [](int /*x*/, int /*y*/) {});
}

}  // namespace warpbrot::explorer
