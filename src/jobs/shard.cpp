#include "jobs/shard.h"

#include <fmt/format.h>

#include <optional>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "numbers/decimal.h"

namespace warpbrot {
namespace {

constexpr int most_shards = 1'000'000;

std::optional<int> variable(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr || *value == 0) return std::nullopt;
  return static_cast<int>(parse_whole(value, name, 0, 100'000'000));
}

Shard checked(std::int64_t index, std::int64_t count, std::string_view source) {
  if (count < 1 || count > most_shards || index < 0 || index >= count)
    throw InputError(
        fmt::format("{} gives shard {}/{}: K counts from 0 and must be below N, which is at most {}", source,
                    index, count, most_shards));
  return {static_cast<int>(index), static_cast<int>(count)};
}

std::optional<Shard> rank_in_job() {
  for (const auto& [rank, size, local_rank] :
       {std::tuple{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
        {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
        {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"}}) {
    if (!variable(rank) || !variable(size)) continue;
    Shard shard = checked(*variable(rank), *variable(size), rank);
    // srun can set PMI's variables too.
    shard.local_rank = variable(local_rank).value_or(variable("SLURM_LOCALID").value_or(0));
    return shard;
  }
  return std::nullopt;
}

Shard from_environment() {
  const std::optional<Shard> rank = rank_in_job();
  const auto task = variable("SLURM_ARRAY_TASK_ID");
  const auto tasks = variable("SLURM_ARRAY_TASK_COUNT");
  if (task && tasks) {
    // Each task of an array may have ranks of its own.
    const Shard within = rank.value_or(Shard());
    const int first = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
    const int step = std::max(1, variable("SLURM_ARRAY_TASK_STEP").value_or(1));
    const std::optional<int> last = variable("SLURM_ARRAY_TASK_MAX");
    const bool is_regular = !last || *last - first == std::int64_t{*tasks - 1} * step;
    const std::int64_t place = is_regular ? (*task - first) / step : 0;
    Shard shard = checked(place * within.count + within.index, std::int64_t{*tasks} * within.count,
                          "SLURM_ARRAY_TASK_ID");
    shard.local_rank = within.local_rank;
    if (!is_regular) shard.listed = {variable("SLURM_ARRAY_JOB_ID").value_or(0), *task, *tasks};
    return shard;
  }
  if (!rank)
    throw InputError(
        "--shard auto found no rank from Open MPI or Slurm: start it with mpirun or srun, or give K/N");
  return *rank;
}

}  // namespace

Shard parse_shard(const std::string& text) {
  if (lower_case(text) == "auto") return from_environment();
  const auto parts = split(text, '/');
  if (parts.size() != 2)
    throw InputError(fmt::format("--shard must be K/N, such as 0/4, or auto, not {}", in_quotes(text)));
  return checked(static_cast<int>(parse_whole(parts[0], "K in --shard", 0, most_shards)),
                 static_cast<int>(parse_whole(parts[1], "N in --shard", 1, most_shards)), "--shard");
}

Shard seated(Shard shard, const std::filesystem::path& folder) {
  if (!shard.listed) return shard;
  const auto [job, task, tasks] = *shard.listed;
  const std::string name = std::to_string(task);
  for (int seat = 0; seat < tasks; ++seat) {
    // Making a link either succeeds or finds another's, on a network file system too.
    const std::filesystem::path claim = folder / fmt::format(".warpbrot-{}-{}.seat", job, seat);
    std::error_code error;
    std::filesystem::create_symlink(name, claim, error);
    if (error && error != std::errc::file_exists)
      throw Error(fmt::format("cannot create {}: {}", in_quotes(claim.string()), error.message()));
    if (std::filesystem::read_symlink(claim) == name)
      return {shard.index + seat * (shard.count / tasks), shard.count};
  }
  throw InputError(fmt::format("the array has more than the {} tasks that Slurm says it has", tasks));
}

std::string ranges_text(const std::vector<int>& numbers) {
  constexpr std::size_t longest = 300;
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    if (text.size() > longest) return fmt::format("{} and {} more", text, numbers.size() - first);
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ", ", numbers[first]);
    if (last > first) text += fmt::format("-{}", numbers[last]);
  }
  return text;
}

}  // namespace warpbrot
