// A picture that one thread paints and others look at, which is copied only to change a part of it.
#pragma once

#include <memory>
#include <utility>

#include "model/image.h"

namespace warpbrot::explorer {

class Easel {
 public:
  [[nodiscard]] const Image& picture() const { return lent_ ? *lent_ : own_; }

  Image& edit() {
    if (lent_) own_ = *lent_;
    lent_.reset();
    return own_;
  }

  // `paint` must set every pixel of the image that it is given.
  template <typename Paint>
  void repaint(int width, int height, Paint paint) {
    if (own_.width != width || own_.height != height) own_ = Image(width, height);
    paint(own_);
    lent_.reset();
  }

  void replace(Image picture) {
    own_ = std::move(picture);
    lent_.reset();
  }

  // Puts the picture in `to`, which nobody may change from then on, and takes over the memory that was there.
  void lend(const std::shared_ptr<Image>& to) {
    if (lent_)
      *to = *lent_;
    else
      std::swap(*to, own_);
    lent_ = to;
  }

 private:
  Image own_;
  std::shared_ptr<const Image> lent_;
};

}  // namespace warpbrot::explorer
