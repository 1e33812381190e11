#include "tests/support/program.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <sstream>
#include <system_error>
#include <utility>

#include "base/stopwatch.h"

namespace warpbrot::test {
namespace {

void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

struct Channel {
  int reader;
  int writer;
};

Channel open_pipe() {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0, "pipe");
  return {ends[0], ends[1]};
}

Channel open_terminal() {
  const int reader = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  require(reader >= 0 && grantpt(reader) == 0 && unlockpt(reader) == 0, "pseudo-terminal");
  const int writer = open(ptsname(reader), O_RDWR | O_NOCTTY | O_CLOEXEC);
  require(writer >= 0, "pseudo-terminal");
  return {reader, writer};
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& extra) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!extra.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : extra) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << ", signal " << outcome.signal << "\nstdout: " << outcome.out
                << "\nstderr: " << outcome.err;
}

Program::Program(const Arguments& arguments, const RunOptions& options) {
  Arguments command{std::filesystem::read_symlink("/proc/self/exe").replace_filename("warpbrot").string()};
  // Before glibc 2.29, posix_spawn cannot change the folder.
  if (!options.folder.empty()) command.insert(command.begin(), {"/usr/bin/env", "--chdir", options.folder});
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::vector<std::string> environment = environment_with(options.environment);
  const Channel out = open_pipe();
  const Channel err = options.err_is_terminal ? open_terminal() : open_pipe();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out.writer, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.writer, STDERR_FILENO);

  // Tests started in the background ignore SIGINT, and the program would inherit that.
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  // posix_spawn cannot set a limit, so the program inherits ours.
  rlimit usual{};
  require(getrlimit(RLIMIT_FSIZE, &usual) == 0, "getrlimit");
  const rlimit lowered{options.file_size_limit.value_or(usual.rlim_cur), usual.rlim_max};
  require(setrlimit(RLIMIT_FSIZE, &lowered) == 0, "setrlimit");
  const int error = posix_spawn(&pid_, command.front().c_str(), &actions, &attributes,
                                null_terminated(command).data(), null_terminated(environment).data());
  setrlimit(RLIMIT_FSIZE, &usual);

  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  for (const Channel& channel : {out, err}) {
    close(channel.writer);
    if (error != 0) close(channel.reader);
  }
  if (error != 0) throw std::system_error(error, std::generic_category(), command.front());
  outputs_ = {out.reader, err.reader};
}

Program::~Program() {
  for (const int output : outputs_) {
    if (output >= 0) close(output);
  }
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool Program::wait_until(const std::function<bool(const Outcome&)>& ready) {
  constexpr double patience_ms = 240'000;  // nvcc takes a minute over Thrust on a busy machine
  constexpr int poll_ms = 5;
  const Stopwatch clock;
  while (!ready(outcome_)) {
    if (outputs_[0] < 0 && outputs_[1] < 0) return false;
    if (clock.ms() > patience_ms) throw std::runtime_error("warpbrot timed out; stderr: " + outcome_.err);
    std::array<pollfd, 2> watched{{{outputs_[0], POLLIN, 0}, {outputs_[1], POLLIN, 0}}};
    if (poll(watched.data(), watched.size(), poll_ms) <= 0) continue;
    for (std::size_t i = 0; i < watched.size(); ++i) {
      if (watched[i].revents == 0) continue;
      std::array<char, 4096> buffer{};
      const ssize_t size = read(outputs_[i], buffer.data(), buffer.size());
      if (size > 0) {
        (i == 0 ? outcome_.out : outcome_.err).append(buffer.data(), size);
      } else {
        close(std::exchange(outputs_[i], -1));
      }
    }
  }
  return true;
}

void Program::send(int signal) const {
  require(pid_ != 0 && kill(pid_, signal) == 0, "kill");
}

Outcome Program::finish() {
  if (pid_ == 0) return outcome_;
  wait_until([](const Outcome& /*so_far*/) { return false; });
  int status = 0;
  require(waitpid(std::exchange(pid_, 0), &status, 0) > 0, "waitpid");
  if (WIFEXITED(status)) outcome_.status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) outcome_.signal = WTERMSIG(status);
  return outcome_;
}

Outcome run_program(const Arguments& arguments, const RunOptions& options) {
  return Program(arguments, options).finish();
}

Arguments words(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace warpbrot::test
