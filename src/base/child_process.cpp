#include "base/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/stopwatch.h"

namespace warpbrot {
namespace {

std::string reason(int error) {
  return std::generic_category().message(error);
}

}  // namespace

std::string Exit::how() const {
  return signal != 0 ? strsignal(signal) : fmt::format("exit status {}", status);
}

ChildProcess::ChildProcess(const std::vector<std::string>& arguments, Streams streams) {
  // A socket, unlike a pipe, can be written to without risking SIGPIPE. Output goes to a file in memory,
  // so that the child never waits for us to read it.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot start a program: " + reason(errno));
  input_ = ends[0];
  output_ = memfd_create("output", MFD_CLOEXEC);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (streams == Streams::captured) {
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_, STDERR_FILENO);
  }
  if (streams == Streams::output_to_error)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = const_cast<char*>(arguments[i].c_str());
  const int error = posix_spawnp(&id_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error == 0) return;
  close(input_);
  close(output_);
  throw Error(fmt::format("cannot start {}: {}", in_quotes(arguments[0]),
                          error == ENOENT ? "it is not installed" : reason(error)));
}

ChildProcess::~ChildProcess() {
  if (id_ > 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  if (input_ >= 0) close(input_);
  close(output_);
}

bool ChildProcess::write(std::span<const std::uint8_t> bytes, const Progress& progress) {
  while (!bytes.empty()) {
    progress.throw_if_cancelled();
    pollfd room{input_, POLLOUT, 0};
    poll(&room, 1, 50);
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
  return true;
}

Exit ChildProcess::wait(const Progress& progress, double timeout_seconds) {
  close(std::exchange(input_, -1));
  const Stopwatch clock;
  Exit exit;
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(id_, &status, WNOHANG)) == 0) {
    progress.throw_if_cancelled();
    exit.timed_out = clock.ms() > 1000 * timeout_seconds;
    if (exit.timed_out) kill(id_, SIGKILL);
    poll(nullptr, 0, 5);
  }
  id_ = -1;
  if (ended < 0) throw Error("cannot learn how a program ended: " + reason(errno));
  progress.throw_if_cancelled();  // Ctrl-C reaches the child too, and that is no fault of its own
  exit.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  exit.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  exit.output.resize(1 << 16);
  exit.output.resize(std::max<ssize_t>(0, pread(output_, exit.output.data(), exit.output.size(), 0)));
  return exit;
}

ScratchFolder::ScratchFolder()
    : path_((std::filesystem::temp_directory_path() / "warpbrot-XXXXXX").string()) {
  if (mkdtemp(path_.data()) == nullptr)
    throw Error(fmt::format("cannot create {}: {}", in_quotes(path_), reason(errno)));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace warpbrot
