// The last frame, moved and scaled to where it lies in the current view, as the display's pixels.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/thread_pool.h"
#include "explorer/painter.h"

namespace warpbrot::explorer {

class PictureLayer {
 public:
  // Of the view's size, as 0xffRRGGBB.
  struct Pixels {
    std::uint32_t* first;
    std::ptrdiff_t pitch;

    [[nodiscard]] std::uint32_t* row(int y) const { return first + y * pitch; }
  };

  // Whether draw() would repeat itself.
  [[nodiscard]] bool shows(const std::shared_ptr<const Frame>& frame, const View& view, bool lens) const {
    return frame == frame_ && view == view_ && lens == lens_;
  }
  // With `lens`, the picture is dimmed under the frame's heat map.
  void draw(const std::shared_ptr<const Frame>& frame, const View& view, bool lens, Pixels pixels);
  void forget() { frame_.reset(); }

 private:
  void draw_upright(const Image& image, const PixelMap& to_image, Pixels pixels);

  std::shared_ptr<const Frame> frame_;
  View view_;
  bool lens_ = false;
  std::optional<ThreadPool> pool_;
};

}  // namespace warpbrot::explorer
