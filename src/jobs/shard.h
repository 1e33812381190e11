// One process's share of the strips or frames of a job.
#pragma once

#include <string>
#include <vector>

namespace warpbrot {

struct Shard {
  int index = 0;
  int count = 1;

  // Items are dealt out forwards, then backwards, so that a steady rise in cost favours nobody.
  [[nodiscard]] bool has(int item) const {
    const int seat = item % (2 * count);
    return (seat < count ? seat : 2 * count - 1 - seat) == index;
  }
};

// "K/N", or "auto" for the rank that Open MPI, MPICH or Slurm gave this process. Throws InputError.
Shard parse_shard(const std::string& text);

// "3, 7-9", shortened if it is long. The numbers must rise.
std::string ranges_text(const std::vector<int>& numbers);

}  // namespace warpbrot
