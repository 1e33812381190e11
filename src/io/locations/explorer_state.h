// What the explorer keeps from one run to the next, apart from bookmarks.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/recipe.h"

namespace warpbrot {

struct ExplorerState {
  std::optional<Recipe> last_view = {};
  std::vector<std::string> recent_files = {};  // the newest first
  std::vector<Palette> palettes = {};          // that were loaded or edited

  bool operator==(const ExplorerState&) const = default;
};

// Beside the bookmarks.
std::filesystem::path default_explorer_state_path();

// A missing file is an empty state. So is a damaged one, which is set aside, and `tell` hears of that. One
// that is from a newer release, or cannot be opened, is an Error.
ExplorerState load_explorer_state(const std::filesystem::path& file,
                                  const std::function<void(const std::string&)>& tell);
void save_explorer_state(const std::filesystem::path& file, const ExplorerState& state);

}  // namespace warpbrot
