#include "base/cgroup.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "base/text.h"

namespace warpbrot {
namespace {

namespace fs = std::filesystem;

// "max" and -1 both mean no limit.
double limit_in(std::istream& file) {
  double value = 0;
  return file >> value && value > 0 ? value : HUGE_VAL;
}

// Only the files of the group's own version and controller are there.
void tighten(CgroupLimits& limits, const fs::path& group) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    std::ifstream file(group / name);
    limits.bytes = std::min(limits.bytes, limit_in(file));
  }
  const auto share = [&](std::istream& quota_file, std::istream& period_file) {
    const double quota = limit_in(quota_file);
    if (const double period = limit_in(period_file); period != HUGE_VAL)
      limits.cores = std::min(limits.cores, quota / period);
  };
  std::ifstream both(group / "cpu.max");
  share(both, both);
  std::ifstream quota(group / "cpu.cfs_quota_us");
  std::ifstream period(group / "cpu.cfs_period_us");
  share(quota, period);
}

}  // namespace

CgroupLimits cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                              std::getline(memberships, controllers, ':') &&
                                              std::getline(memberships, path);) {
    const auto names = split(controllers, ',');
    if (!controllers.empty() && std::ranges::count(names, "cpu") + std::ranges::count(names, "memory") == 0)
      continue;
    // A container may see its own group as the top, whatever the path says.
    fs::path group = root / "sys/fs/cgroup" / controllers;
    tighten(limits, group);
    for (const fs::path& step : fs::path(path).relative_path()) tighten(limits, group /= step);
  }
  return limits;
}

}  // namespace warpbrot
