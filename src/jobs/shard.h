// One process's share of the strips or frames of a job.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpbrot {

// A task of a Slurm array such as 2,5,9. It is not told its position in that list.
struct ListedTask {
  int job;
  int task;
  int tasks;
};

struct Shard {
  int index = 0;
  int count = 1;
  std::optional<ListedTask> listed = {};  // if so, `index` is the rank within the task until it is seated()
  int local_rank = 0;                     // among the job's ranks on this machine

  // So that a machine's ranks spread over the GPUs that they see.
  [[nodiscard]] int device_among(int devices) const { return devices > 0 ? local_rank % devices : 0; }

  // Items are dealt out forwards, then backwards, so that a steady rise in cost favours nobody.
  [[nodiscard]] bool has(int item) const {
    const int seat = item % (2 * count);
    return (seat < count ? seat : 2 * count - 1 - seat) == index;
  }
};

// "K/N", or "auto" for the rank that Open MPI, MPICH or Slurm gave this process. Throws InputError.
Shard parse_shard(const std::string& text);

// Listed tasks take their positions in the order in which they come to the work folder.
Shard seated(Shard shard, const std::filesystem::path& folder);

// "3, 7-9", shortened if it is long. The numbers must rise.
std::string ranges_text(const std::vector<int>& numbers);

}  // namespace warpbrot
