#include "jobs/work_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <thread>
#include <utility>

#include "jobs/work_folder.h"

namespace warpbrot {

WorkLock::WorkLock(std::filesystem::path folder, Use use, Folder fate, Listener& listener,
                   const Progress& progress)
    : folder_(std::move(folder)), fate_(fate) {
  for (bool has_told = false; !try_lock(use); has_told = true) {
    if (!has_told)
      listener.note(
          fmt::format("waiting for another warpbrot that is working in {}", in_quotes(folder_.string())));
    progress.throw_if_cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

bool WorkLock::try_lock(Use use) {
  const std::filesystem::path path = folder_ / file_name;
  for (;;) {
    make_folder(folder_);
    descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    // The last holder removes the file, and perhaps the folder, at any moment.
    if (descriptor_ < 0 && errno == ENOENT && !std::filesystem::is_symlink(path)) continue;
    if (descriptor_ < 0) return true;  // writing a part will name the cause
    const bool is_busy =
        flock(descriptor_, LOCK_NB | (use == Use::shared ? LOCK_SH : LOCK_EX)) != 0 && errno == EWOULDBLOCK;
    struct stat held {};
    struct stat named {};
    if (!is_busy && fstat(descriptor_, &held) == 0 && stat(path.c_str(), &named) == 0 &&
        held.st_ino == named.st_ino)
      return true;
    close(std::exchange(descriptor_, -1));
    if (is_busy) return false;
  }
}

WorkLock::~WorkLock() {
  if (descriptor_ < 0) return;
  const bool is_last = flock(descriptor_, LOCK_NB | LOCK_EX) == 0 || errno != EWOULDBLOCK;
  if (is_last) unlink((folder_ / file_name).c_str());
  close(descriptor_);
  // rmdir() takes only an empty folder, and never a link to one.
  if (is_last && fate_ == Folder::goes && rmdir(folder_.c_str()) == 0) rmdir(folder_.parent_path().c_str());
}

}  // namespace warpbrot
