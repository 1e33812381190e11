#include "jobs/shard.h"

#include <fmt/format.h>

#include <optional>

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
  for (const auto& [rank, size] : {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                   {"PMI_RANK", "PMI_SIZE"},
                                   {"SLURM_PROCID", "SLURM_NTASKS"}}) {
    if (variable(rank) && variable(size)) return checked(*variable(rank), *variable(size), rank);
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
    const std::int64_t place = (*task - variable("SLURM_ARRAY_TASK_MIN").value_or(0)) /
                               std::max(1, variable("SLURM_ARRAY_TASK_STEP").value_or(1));
    return checked(place * within.count + within.index, std::int64_t{*tasks} * within.count,
                   "SLURM_ARRAY_TASK_ID");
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
