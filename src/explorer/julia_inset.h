// A small, live picture of a Julia set, drawn on threads of its own.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "base/progress.h"
#include "model/image.h"
#include "model/recipe.h"

namespace warpbrot::explorer {

class JuliaInset {
 public:
  // `wake` is called from another thread when there is a new picture.
  JuliaInset(int threads, std::function<void()> wake);
  JuliaInset(const JuliaInset&) = delete;
  JuliaInset& operator=(const JuliaInset&) = delete;
  ~JuliaInset();

  // Never waits. A sketch with a low limit comes first, and the full picture once the asking stops.
  void ask(const Recipe& recipe);

  // The latest, or null.
  [[nodiscard]] std::shared_ptr<const Image> picture() const;
  [[nodiscard]] bool idle() const;
  [[nodiscard]] std::uint64_t sketches() const;

 private:
  enum class Due { sketch, picture, nothing };

  void run(int threads);

  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Recipe> wanted_;
  Due due_ = Due::nothing;
  bool stopping_ = false;
  std::optional<Progress>
      of_full_picture_;  // a sketch is never cancelled, or a moving pointer would get none
  std::shared_ptr<const Image> picture_;
  std::uint64_t sketches_ = 0;
  std::thread thread_;
};

}  // namespace warpbrot::explorer
