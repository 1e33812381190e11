// Keeps a job that will remove a work folder's parts apart from every other job that uses them.
#pragma once

#include <filesystem>

#include "base/progress.h"
#include "jobs/listener.h"

namespace warpbrot {

class WorkLock {
 public:
  static constexpr const char* file_name = ".warpbrot.lock";

  // Shards share a folder, and any other job has it alone.
  enum class Use { shared, alone };
  // What goes with the last lock: nothing, or the folder and its parent if they are empty.
  enum class Folder { stays, goes };

  // Creates the folder. Waits for other processes, and says so. On a file system without locks it does
  // nothing.
  WorkLock(std::filesystem::path folder, Use use, Folder fate, Listener& listener, const Progress& progress);
  WorkLock(const WorkLock&) = delete;
  WorkLock& operator=(const WorkLock&) = delete;
  ~WorkLock();

 private:
  // False if another process has it.
  bool try_lock(Use use);

  std::filesystem::path folder_;
  Folder fate_;
  int descriptor_ = -1;
};

}  // namespace warpbrot
