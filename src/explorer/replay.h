// Plays a script into SDL's event queue, and measures how the window keeps up.
#pragma once

#include <functional>
#include <optional>
#include <random>

#include "explorer/script.h"
#include "explorer/session.h"
#include "explorer/window.h"
#include "lab/bench/facts.h"

namespace warpbrot::explorer {

class Replay {
 public:
  Replay(std::vector<Step> steps, Session& session, Window& window);

  // Before a frame: queues the events that are due. After the last step it quits.
  void feed();
  // When feed() next has something to do, unless the session wakes the loop first.
  [[nodiscard]] double ms_until_due() const;
  // The frame is drawn, and then it is presented.
  void drawn();
  // Input is answered by the first frame that leaves no backlog. Steps go on once the window is ready.
  void presented(double work_ms, bool has_backlog, bool is_ready);

  // Call it once the session has ended.
  [[nodiscard]] std::string report(double quit_ms) const;
  void finish();

  // Takes a dropped file or typed text past the queue, where sdl2-compat would lose it.
  std::function<void(const SDL_Event&)> hand_over;

 private:
  struct Section {
    std::string name;
    double start_ms;
    Painter::Tally start;
    std::uint64_t julia_sketches = 0;
    std::uint64_t new_pictures = 0;
    std::vector<double> frame_ms = {};
    std::vector<double> latency_ms = {};
    std::optional<double> sharp_ms = {};
    std::optional<double> settled_ms = {};
  };

  // False if the step is not over yet.
  bool play(const Step& step);
  bool fly(const Step& step);
  bool point(const Step& step);
  void type(const std::string& text);
  bool play_random(const Step& step);
  void push(SDL_Event event);
  void resize(Size size);
  void close_section();

  std::vector<Step> steps_;
  Session& session_;
  Window& window_;
  Stopwatch clock_;
  std::size_t next_ = 0;
  // When the current step was due. Latency counts from here, so a slow frame cannot hide its own delay.
  double due_ms_ = 0;
  double played_ = 0;  // of a step that lasts several frames
  double doublings_ = 0;
  bool needs_frame_ = true;
  std::weak_ptr<const Frame> shown_;
  std::optional<std::string> screenshot_;
  SDL_Point pointer_{0, 0};
  std::mt19937 random_{1};
  std::vector<double> unanswered_;
  Section section_;
  std::vector<lab::Facts> sections_;
  std::vector<std::string> messages_;
  lab::Facts ending_;
};

}  // namespace warpbrot::explorer
