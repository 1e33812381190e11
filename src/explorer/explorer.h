// `warpbrot explore`: the window.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/output_file.h"
#include "io/locations/place.h"
#include "render/plan.h"

namespace warpbrot::explorer {

enum class LimitMode { own_then_follow, follow, fixed };

struct Options {
  Recipe recipe = {};
  EngineOptions engine = {};
  LimitMode limit = LimitMode::own_then_follow;
  std::filesystem::path bookmarks = {};
  std::filesystem::path state = {};       // empty to keep no last view
  std::filesystem::path thumbnails = {};  // empty to cache none
  std::optional<double> ui_scale = {};    // empty to follow the display
  // Reads a pasted `warpbrot render` command. Throws InputError.
  std::function<Place(const std::string&)> read_command = {};
  std::optional<std::string> replay = {};  // a script's path
  OutputFile* report = nullptr;            // for the replay's JSON
};

// Whether this build has one.
bool has_window();

// Returns when the user quits, and throws Cancelled once `interrupt` is. `conclude` is called when nothing
// of the user's is left to write; if a GPU is still starting, the process then ends without waiting for it.
void explore(const Options& options, const Progress& interrupt, const std::function<void()>& conclude);

}  // namespace warpbrot::explorer
