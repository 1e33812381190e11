#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>

#include "base/stopwatch.h"
#include "base/text.h"

namespace warpbrot::cli {
namespace {

Progress running_command;
std::atomic<int> received_signal = 0;

void on_signal(int number) {
  received_signal = number;
  running_command.cancel();
}

void catch_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // under nohup, or in the background
    action.sa_handler = on_signal;
    // `timeout` and job schedulers signal twice at once, which must not skip the cleaning up.
    action.sa_flags = number == SIGINT ? SA_RESETHAND : 0;
    sigaction(number, &action, nullptr);
  }
}

void to_standard_error(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

constexpr std::string_view clear_line = "\r\x1b[K";

void say(std::string_view prefix, std::string_view text) {
  to_standard_error(fmt::format("{}{}: {}\n", isatty(STDERR_FILENO) != 0 ? clear_line : "", prefix, text));
}

}  // namespace

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void note(std::string_view text) {
  say("note", text);
}

void warn(std::string_view text) {
  say("warning", text);
}

void complain(std::string_view text) {
  say("warpbrot", text);
}

Progress& command_progress() {
  static std::once_flag once;
  std::call_once(once, catch_signals);
  return running_command;
}

void pass_on_signal() {
  if (received_signal == 0) return;
  std::signal(received_signal, SIG_DFL);
  std::raise(received_signal);
}

ProgressBar::ProgressBar(const Progress& progress, std::string label) {
  if (isatty(STDERR_FILENO) == 0) return;
  thread_ = std::thread([this, &progress, label = std::move(label)] { draw_until_stopped(progress, label); });
}

ProgressBar::~ProgressBar() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void ProgressBar::draw_until_stopped(const Progress& progress, const std::string& label) {
  using std::chrono::milliseconds;
  constexpr int bar_width = 30;
  const auto stopped = [this] { return stopped_; };
  std::unique_lock lock(mutex_);
  Stopwatch clock;
  double first_fraction = 0;  // where the count stood when the clock started
  if (wake_.wait_for(lock, milliseconds(500), stopped)) return;

  for (double previous = 0; true;) {
    const double fraction = progress.fraction();
    if (fraction < previous) {  // a new count has begun
      clock = {};
      first_fraction = fraction;
    }
    previous = fraction;
    const double gained = fraction - first_fraction;
    const std::string time_left =
        gained > 0.005 ? duration_text(std::ceil(clock.ms() / 1000 * (1 - fraction) / gained)) + " left" : "";
    to_standard_error(fmt::format("{}{} [{:<{}}] {:3.0f}%  {}", clear_line, label,
                                  std::string(static_cast<std::size_t>(fraction * bar_width), '#'), bar_width,
                                  std::floor(100 * fraction), fraction < 1 ? time_left : ""));
    if (wake_.wait_for(lock, milliseconds(100), stopped)) break;
  }
  to_standard_error(clear_line);
}

}  // namespace warpbrot::cli
