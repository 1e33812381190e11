// What `render` and `animate` share for long jobs: resuming, and sharing among processes.
#pragma once

#include <functional>
#include <optional>

#include "cli/command.h"
#include "jobs/shard.h"
#include "jobs/work_folder.h"
#include "render/plan.h"

namespace warpbrot::cli {

struct WorkFlags {
  Text shard_text, work;
  bool assemble = false;
  bool no_resume = false;

  Options options();
  // Also refuses flags that contradict each other.
  [[nodiscard]] std::optional<Shard> shard() const;
  [[nodiscard]] WorkFolder folder_for(const std::string& output, const std::string& identity) const;

  // Those of `count` parts that are `ours` and that the folder does not have. Tells the user what is kept,
  // and under --assemble throws Error if any are missing. `noun` is "strips" or "frames".
  [[nodiscard]] std::vector<int> missing(const WorkFolder& folder, int count, std::string_view noun,
                                         const std::function<bool(int)>& ours,
                                         const std::function<bool(int)>& kept,
                                         const Progress& progress) const;
  // All parts of a job must be in one precision, whatever GPU each process has.
  [[nodiscard]] EngineOptions in_step_with(const WorkFolder& folder, EngineOptions options) const;
};

// Draws a bar while `make` runs, then prints the plan's warnings, and why its back end was chosen.
Plan announced_plan(const EngineOptions& options, const Progress& progress,
                    const std::function<Plan()>& make);

// Runs `work`. If that fails or is interrupted, says where the finished parts are.
void keeping_work(const WorkFolder& folder, const std::function<void()>& work);

}  // namespace warpbrot::cli
