// Another program, started without a shell, so that arguments are never interpreted.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/progress.h"

namespace warpbrot {

struct Exit {
  int status = 0;
  int signal = 0;  // that killed it, or 0
  bool timed_out = false;
  std::string output;  // standard output and standard error, together

  [[nodiscard]] bool ok() const { return status == 0 && signal == 0; }
  // "exit status 3", "Segmentation fault".
  [[nodiscard]] std::string how() const;
};

enum class Streams {
  captured,         // its input is write(), and its output goes to Exit
  inherited,        // it shares ours
  output_to_error,  // the same, but all that it prints goes to our standard error
};

class ChildProcess {
 public:
  // Searches PATH. Throws Error if the program cannot be started.
  explicit ChildProcess(const std::vector<std::string>& arguments, Streams streams = Streams::captured);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Kills it if it still runs.
  ~ChildProcess();

  // To its standard input. False if it has stopped reading.
  bool write(std::span<const std::uint8_t> bytes, const Progress& progress);

  // Closes its input and waits. Throws Cancelled if `progress` is cancelled.
  Exit wait(const Progress& progress, double timeout_seconds = 1e9);

 private:
  pid_t id_ = -1;
  int input_ = -1;
  int output_ = -1;
};

// A private folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::string path(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace warpbrot
