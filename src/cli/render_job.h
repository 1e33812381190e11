// One picture of `warpbrot render`.
#pragma once

#include <optional>

#include "cli/flags.h"
#include "cli/work_flags.h"
#include "lab/bench/facts.h"

namespace warpbrot::cli {

struct RenderFlags {
  std::vector<std::string> places;
  Text output, counts, json, location, verify;
  bool minibrot = false;
  SettingFlags settings;
  WorkFlags work;
};

// Draws `place` to `output`, and to the flags' other files. Returns what --json reports. `among` is how many
// pictures this process will draw; with more than one, --json is left to the caller.
lab::Facts render_place(const RenderFlags& flags, const Text& place, const Text& output,
                        std::optional<std::size_t> among);

}  // namespace warpbrot::cli
