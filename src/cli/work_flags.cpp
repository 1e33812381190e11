#include "cli/work_flags.h"

#include <fmt/format.h>

#include <optional>

#include "cli/console.h"

namespace warpbrot::cli {

Options WorkFlags::options() {
  return {{"--shard",
           &shard_text,
           "K/N|auto",
           "make only share K of N, counting from 0; auto reads the rank",
           "Long jobs",
           false,
           {"auto"}},
          {"--assemble", &assemble, "", "join what the shards made, and fail if any of it is missing",
           "Long jobs"},
          {"--work", &work, "FOLDER", "where finished parts are kept (the output's name with .work added)",
           "Long jobs"},
          {"--no-resume", &no_resume, "", "keep no parts, and use none", "Long jobs"}};
}

std::optional<Shard> WorkFlags::shard() const {
  if (shard_text && assemble)
    throw InputError("--assemble is the run after the shards, so it cannot go with --shard");
  if (no_resume && (shard_text || assemble || work))
    throw InputError("--no-resume keeps no parts, so it cannot go with --shard, --assemble or --work");
  return shard_text ? std::optional(parse_shard(*shard_text)) : std::nullopt;
}

WorkFolder WorkFlags::folder_for(const std::string& output, const std::string& identity) const {
  return WorkFolder::under(work.value_or(output + ".work"), identity);
}

std::vector<int> WorkFlags::missing(const WorkFolder& folder, int count, std::string_view noun,
                                    const std::function<bool(int)>& ours,
                                    const std::function<bool(int)>& kept, const Progress& progress) const {
  std::vector<int> parts;
  int found = 0;
  for (int index = 0; index < count; ++index) {
    progress.throw_if_cancelled();
    if (!ours(index)) continue;
    if (kept(index))
      ++found;
    else
      parts.push_back(index);
  }
  const std::string where = in_quotes(folder.path().string());
  if (assemble && !parts.empty()) {
    throw Error(fmt::format("{} {} are missing from {}: {}", noun, ranges_text(parts), where,
                            found == 0
                                ? "give the same settings as the shards had"
                                : "run their shards again, or leave out --assemble to make them here"));
  }
  if (found > 0)
    note(fmt::format("found {} {} in {}{}", found, noun, where,
                     parts.empty() ? "" : "; making the missing " + ranges_text(parts)));
  return parts;
}

EngineOptions WorkFlags::in_step_with(const WorkFolder& folder, EngineOptions options) const {
  if (folder.pairs() || shard_text) options.pairs = folder.pairs().value_or(false);
  return options;
}

Plan announced_plan(const EngineOptions& options, const Progress& progress,
                    const std::function<Plan()>& make) {
  Plan plan = [&] {
    const ProgressBar bar(progress, "reference orbit");
    return make();
  }();
  for (const std::string& warning : plan.warnings) warn(warning);
  if (!options.required_backend())
    note(fmt::format("using {}: {}", name_of(plan.engine->backend()), plan.reason));
  return plan;
}

void keeping_work(const WorkFolder& folder, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    std::error_code ignored;
    // The manifest alone is not worth a mention.
    if (std::distance(std::filesystem::directory_iterator(folder.path(), ignored), {}) > 1)
      note(fmt::format("finished work is kept in {}; the same command carries on from there",
                       in_quotes(folder.path().string())));
    throw;
  }
}

}  // namespace warpbrot::cli
