// How long an export will take, from timing small copies of it beside the window.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "explorer/exports.h"
#include "explorer/side_task.h"

namespace warpbrot::explorer {

// As exact as an estimate deserves: "40 s", "12 min", "3.5 h".
std::string rough_duration(double seconds);

// For work that has a fixed cost and a cost for each pixel. It times ever larger copies, with even sides,
// until the pixels' share stands clear of the rest.
double extrapolate_seconds(Size size, const std::function<double(Size)>& seconds_at);

class ExportClock {
 public:
  using Export = std::variant<Recipe, Video>;

  // Empty until the trial is over, and if it failed. A trial starts only if the window is `at_rest`.
  std::optional<double> seconds_for(const Export& wanted, const EngineOptions& engine, bool at_rest);
  // Once a frame. It gives up a trial that the last frame did not ask about.
  void advance();
  [[nodiscard]] bool busy() const { return trial_.has_value(); }
  [[nodiscard]] bool has_failed() const { return is_wanted_ && !trial_ && !seconds_; }

 private:
  std::optional<Export> tried_;
  std::optional<double> seconds_;
  bool is_wanted_ = false;
  std::optional<SideTask<double>> trial_;
};

}  // namespace warpbrot::explorer
