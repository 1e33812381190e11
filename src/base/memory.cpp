#include "base/memory.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>

#include "base/cgroup.h"
#include "base/error.h"

namespace warpbrot {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

double system_memory() {
  std::ifstream table("/proc/meminfo");
  double kibibytes = 0;
  for (std::string word; table >> word;) {
    if (word == "MemAvailable:" && table >> kibibytes) return 1024 * kibibytes;
  }
  return unlimited;
}

double address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur);
}

}  // namespace

std::string bytes_text(double bytes) {
  if (bytes >= 1e12) return fmt::format("{:.1f} TB", bytes / 1e12);
  return bytes >= 1e9 ? fmt::format("{:.1f} GB", bytes / 1e9) : fmt::format("{:.0f} MB", bytes / 1e6);
}

double available_memory() {
  return std::min({system_memory(), address_space(), cgroup_limits().bytes});
}

void require_memory(double bytes, std::string_view what) {
  constexpr double always_fits = 50e6;  // spares small work the look-up
  if (bytes <= always_fits) return;
  const double available = available_memory();
  if (bytes > available) {
    throw InputError(fmt::format("{} needs {} of memory, and {} is available", what, bytes_text(bytes),
                                 bytes_text(available)));
  }
}

}  // namespace warpbrot
