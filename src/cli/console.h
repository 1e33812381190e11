// Talking to the user: results on standard output, everything else on standard error.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "base/progress.h"
#include "jobs/listener.h"

namespace warpbrot::cli {

void print_result(std::string_view text);
void note(std::string_view text);
void warn(std::string_view text);
void complain(std::string_view text);

// The progress of the running command. Once this has been called, Ctrl-C, SIGTERM and SIGHUP cancel it,
// so that temporary files are removed; a second Ctrl-C ends the program at once.
Progress& command_progress();

// If a signal cancelled the command, dies of that signal, as a shell loop needs in order to stop.
void pass_on_signal();

// While it lives, draws a bar on a terminal, once the work has taken long enough to want one.
class ProgressBar {
 public:
  ProgressBar(const Progress& progress, std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

 private:
  void draw_until_stopped(const Progress& progress, const std::string& label);

  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopped_ = false;
  std::thread thread_;
};

// Shows a job's notes, and a bar for each of its stages.
class ConsoleListener final : public Listener {
 public:
  void note(std::string_view text) override { cli::note(text); }
  void warn(std::string_view text) override { cli::warn(text); }
  void stage(const std::string& label, const std::function<void()>& work) override {
    const ProgressBar bar(command_progress(), label);
    work();
  }
};

}  // namespace warpbrot::cli
