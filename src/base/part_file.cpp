#include "base/part_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <ctime>
#include <mutex>
#include <set>

namespace warpbrot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view part_prefix = ".warpbrot-";

std::string prefix_of_this_machine() {
  utsname system{};
  uname(&system);
  return fmt::format("{}{:x}-", part_prefix, std::hash<std::string_view>()(system.nodename));
}

void remove_if_abandoned(const fs::path& part) {
  const int descriptor = open(part.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return;
  // Another machine's lock may not show here, so its parts must also be old.
  constexpr double week_seconds = 7 * 24 * 3600;
  struct stat file {};
  const bool is_old =
      fstat(descriptor, &file) == 0 && std::difftime(std::time(nullptr), file.st_mtime) > week_seconds;
  const bool is_ours = part.filename().string().starts_with(prefix_of_this_machine());
  if ((is_old || is_ours) && flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(part.c_str());
  close(descriptor);
}

void sweep_once(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> swept;
  const std::lock_guard lock(mutex);
  if (!swept.insert(folder).second) return;
  std::error_code ignored;
  for (auto entry = fs::directory_iterator(folder, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    if (entry->path().extension() == ".part" && entry->path().filename().string().starts_with(part_prefix))
      remove_if_abandoned(entry->path());
  }
}

}  // namespace

PartFile::PartFile(const fs::path& folder) {
  static std::atomic<unsigned> serial = 0;
  sweep_once(folder);
  for (;;) {
    path_ = folder / fmt::format("{}{}-{}.part", prefix_of_this_machine(), getpid(), serial++);
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno == EEXIST) continue;
    if (descriptor_ < 0) return;
    // Another process's sweep may come between the opening and the lock.
    const bool is_being_swept = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_being_swept && access(path_.c_str(), F_OK) == 0) return;
    close(descriptor_);
  }
}

PartFile::~PartFile() {
  if (descriptor_ < 0) return;
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace warpbrot
