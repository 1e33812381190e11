// Small pictures of recipes, drawn one at a time beside the window and kept in a cache.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "explorer/side_task.h"
#include "model/image.h"
#include "model/recipe.h"

namespace warpbrot::explorer {

class Thumbnails {
 public:
  static constexpr Size size{192, 120};

  // With an empty path, nothing is kept on disk.
  explicit Thumbnails(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Null until it is there, and if it cannot be drawn. Asking starts the work, unless some is under way.
  std::shared_ptr<const Image> of(const Recipe& recipe);
  // Makes it from a picture of that recipe, which saves iterating.
  void take_from(const Recipe& recipe, std::shared_ptr<const Image> picture);

  // Once a frame.
  void advance();
  [[nodiscard]] bool busy() const { return task_.has_value(); }

 private:
  void start(const Recipe& recipe, std::shared_ptr<const Image> picture);

  std::filesystem::path folder_;
  std::vector<std::pair<Recipe, std::shared_ptr<const Image>>> known_;  // the task's is last
  std::optional<SideTask<Image>> task_;
};

}  // namespace warpbrot::explorer
