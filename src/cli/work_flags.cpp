#include "cli/work_flags.h"

#include "gpu/device.h"

#include <optional>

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

WorkOptions WorkFlags::read() const {
  if (shard_text && assemble)
    throw InputError("--assemble is the run after the shards, so it cannot go with --shard");
  if (no_resume && (shard_text || assemble || work))
    throw InputError("--no-resume keeps no parts, so it cannot go with --shard, --assemble or --work");
  return {shard_text ? std::optional(parse_shard(*shard_text)) : std::nullopt, work, assemble, !no_resume};
}

EngineOptions WorkFlags::engine(const SettingFlags& settings) const {
  EngineOptions engine = settings.engine();
  const std::optional<Shard> shard = read().shard;
  if (shard && shard->local_rank > 0 && !settings.has("device") && engine.required_backend() != Backend::cpu)
    engine.device = shard->device_among(gpu::device_count());
  return engine;
}

}  // namespace warpbrot::cli
