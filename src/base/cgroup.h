// The limits that a container, systemd or Slurm has put on this process, in either version of cgroups.
#pragma once

#include <cmath>
#include <filesystem>

namespace warpbrot {

struct CgroupLimits {
  double cores = HUGE_VAL;
  double bytes = HUGE_VAL;
};

// The least of its own group's and of those above it. `root` holds proc/ and sys/.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

}  // namespace warpbrot
