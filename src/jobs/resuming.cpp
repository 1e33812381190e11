#include "jobs/resuming.h"

#include <fmt/format.h>

namespace warpbrot {

WorkFolder WorkOptions::folder_for(const std::string& output, const std::string& identity) const {
  return WorkFolder::under(folder.value_or(output + ".work"), identity);
}

std::unique_ptr<WorkLock> WorkOptions::lock(WorkFolder& kept, WorkLock::Folder fate, Listener& listener,
                                            const Progress& progress) const {
  auto held = std::make_unique<WorkLock>(kept.path(), shard ? WorkLock::Use::shared : WorkLock::Use::alone,
                                         fate, listener, progress);
  kept.read_manifest();
  return held;
}

std::vector<int> WorkOptions::find_missing(const WorkFolder& kept, const Parts& parts, Listener& listener,
                                           const Progress& progress) const {
  std::vector<int> missing;
  int found = 0;
  for (int index = 0; index < parts.count; ++index) {
    progress.throw_if_cancelled();
    if (!parts.is_ours(index)) continue;
    if (parts.is_kept(index))
      ++found;
    else
      missing.push_back(index);
  }
  const std::string where = in_quotes(kept.path().string());
  if (only_assemble && !missing.empty()) {
    throw Error(fmt::format("{} {} are missing from {}: {}", parts.noun, ranges_text(missing), where,
                            found == 0
                                ? "give the same settings as the shards had"
                                : "run their shards again, or leave out --assemble to make them here"));
  }
  if (found > 0)
    listener.note(fmt::format("found {} {} in {}{}", found, parts.noun, where,
                              missing.empty() ? "" : "; making the missing " + ranges_text(missing)));
  return missing;
}

EngineOptions WorkOptions::in_step_with(const WorkFolder& kept, EngineOptions options) const {
  if (kept.pairs() || shard) options.pairs = kept.pairs().value_or(false);
  return options;
}

Plan announced_plan(const EngineOptions& options, Listener& listener, const std::function<Plan()>& make) {
  Plan plan;
  listener.stage("reference orbit", [&] { plan = make(); });
  for (const std::string& warning : plan.warnings) listener.warn(warning);
  if (!options.required_backend())
    listener.note(fmt::format("using {}: {}", name_of(plan.engine->backend()), plan.reason));
  return plan;
}

void keeping_work(const WorkFolder& folder, Listener& listener, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    std::error_code ignored;
    // The manifest and the lock are not worth a mention.
    if (std::distance(std::filesystem::directory_iterator(folder.path(), ignored), {}) > 2)
      listener.note(fmt::format("finished work is kept in {}; the same command carries on from there",
                                in_quotes(folder.path().string())));
    throw;
  }
}

}  // namespace warpbrot
