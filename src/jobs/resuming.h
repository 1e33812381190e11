// What posters and films share: keeping their finished parts, and dividing them among processes.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "jobs/listener.h"
#include "jobs/shard.h"
#include "jobs/work_folder.h"
#include "jobs/work_lock.h"
#include "render/plan.h"

namespace warpbrot {

// A job's parts, as find_missing() sees them.
struct Parts {
  int count;
  std::string_view noun;  // "strips" or "frames"
  std::function<bool(int)> is_ours;
  std::function<bool(int)> is_kept;
};

struct WorkOptions {
  std::optional<Shard> shard = {};
  std::optional<std::string> folder = {};  // instead of the output's name with .work added
  bool only_assemble = false;
  bool resume = true;

  [[nodiscard]] WorkFolder folder_for(const std::string& output, const std::string& identity) const;

  // For as long as the job uses the folder.
  [[nodiscard]] std::unique_ptr<WorkLock> lock(WorkFolder& kept, WorkLock::Folder fate, Listener& listener,
                                               const Progress& progress) const;

  // Our parts that the folder does not have. Tells what is kept. With `only_assemble`, throws Error if any
  // are missing.
  [[nodiscard]] std::vector<int> find_missing(const WorkFolder& kept, const Parts& parts, Listener& listener,
                                              const Progress& progress) const;
  // All parts of a job must be in one precision, whatever GPU each process has.
  [[nodiscard]] EngineOptions in_step_with(const WorkFolder& kept, EngineOptions options) const;
};

// Runs `make`, then tells the plan's warnings, and why its back end was chosen.
Plan announced_plan(const EngineOptions& options, Listener& listener, const std::function<Plan()>& make);

// Runs `work`. If that fails or is interrupted, tells where the finished parts are.
void keeping_work(const WorkFolder& folder, Listener& listener, const std::function<void()>& work);

}  // namespace warpbrot
