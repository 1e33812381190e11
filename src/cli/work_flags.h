// The flags of long jobs, which `render` and `animate` share.
#pragma once

#include "cli/command.h"
#include "cli/flags.h"
#include "jobs/resuming.h"

namespace warpbrot::cli {

struct WorkFlags {
  Text shard_text, work;
  bool assemble = false;
  bool no_resume = false;

  Options options();
  // Also refuses flags that contradict each other.
  [[nodiscard]] WorkOptions read() const;
  // Without --device, a rank takes its own GPU.
  [[nodiscard]] EngineOptions engine(const SettingFlags& settings) const;
};

}  // namespace warpbrot::cli
