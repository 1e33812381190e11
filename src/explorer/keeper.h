// Keeps the last view, the recent files and the user's palettes on disk while the window runs, so that a
// crash loses none of them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>

#include "base/stopwatch.h"
#include "io/locations/explorer_state.h"

namespace warpbrot::explorer {

// A place in the list of the user's palettes.
struct Swatch {
  std::string name;
  std::optional<Palette> palette;  // empty if the list has none of that name
  std::size_t index = SIZE_MAX;    // if it is new to the list

  bool operator==(const Swatch&) const = default;
};

class Keeper {
 public:
  // With an empty path, or after a failure that `tell` hears of, nothing is stored.
  Keeper(std::filesystem::path file, std::function<void(const std::string&)> tell);

  [[nodiscard]] const ExplorerState& state() const { return state_; }
  // Where the run before this one ended.
  [[nodiscard]] const std::optional<Recipe>& earlier_view() const { return earlier_view_; }

  void note_view(const Recipe& recipe);
  void note_file(const std::filesystem::path& path);
  // Returns it as it is listed, which is with a number if another has its name. Built-in ones are not noted.
  Palette note_palette(Palette palette);
  // Returns what the list held under that name.
  Swatch exchange(const Swatch& swatch);

  // Once a frame. It writes on another thread: at once if the window is at rest, or else now and then.
  void advance(bool at_rest);
  [[nodiscard]] bool busy() const { return writing_.valid() || (changed_ && !file_.empty()); }
  void finish();

 private:
  void conclude_writing();

  std::filesystem::path file_;
  std::function<void(const std::string&)> tell_;
  ExplorerState state_;
  std::optional<Recipe> earlier_view_;
  bool changed_ = false;
  Stopwatch since_written_;
  std::future<void> writing_;
};

}  // namespace warpbrot::explorer
