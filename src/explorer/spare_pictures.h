// Takes back the pictures of frames that nobody holds. New memory for each would cost more than to fill it.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "explorer/painter.h"

namespace warpbrot::explorer {

class SparePictures : public std::enable_shared_from_this<SparePictures> {
 public:
  // With one of those pictures, if there is one.
  std::shared_ptr<Frame> adopt(Frame frame) {
    if (const std::lock_guard lock(mutex_); !spares_.empty()) {
      frame.picture = std::move(spares_.back());
      spares_.pop_back();
    }
    return {new Frame(std::move(frame)), [self = shared_from_this()](Frame* done) {
              const std::unique_ptr<Frame> owned(done);
              const std::lock_guard lock(self->mutex_);
              if (self->spares_.size() < 2) self->spares_.push_back(std::move(done->picture));
            }};
  }

 private:
  std::mutex mutex_;
  std::vector<Image> spares_;
};

}  // namespace warpbrot::explorer
