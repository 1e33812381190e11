// Runs the real `warpbrot`, found beside the test executable, without a shell.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpbrot::test {

using Arguments = std::vector<std::string>;

struct RunOptions {
  std::string folder = {};                              // the working directory, if not empty
  std::map<std::string, std::string> environment = {};  // on top of the test's own
  std::optional<std::uint64_t> file_size_limit = {};    // in bytes
  bool err_is_terminal = false;                         // a pseudo-terminal instead of a pipe
};

struct Outcome {
  int status = -1;  // -1 if a signal ended the program
  int signal = 0;
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// Waits throw after a minute. The destructor kills a program that is still running.
class Program {
 public:
  explicit Program(const Arguments& arguments, const RunOptions& options = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  // Gathers output until `ready` accepts what has come so far. False if the program ends first.
  bool wait_until(const std::function<bool(const Outcome&)>& ready);
  void send(int signal) const;
  Outcome finish();

 private:
  pid_t pid_ = 0;
  std::array<int, 2> outputs_{-1, -1};
  Outcome outcome_;
};

Outcome run_program(const Arguments& arguments, const RunOptions& options = {});

// Splits at spaces, with no quoting.
Arguments words(const std::string& line);

}  // namespace warpbrot::test
