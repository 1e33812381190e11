#include "explorer/replay.h"

#include <array>
#include <fstream>
#include <utility>

#include "io/images/png_writer.h"
#include "io/locations/command_text.h"

namespace warpbrot::explorer {
namespace {

using Kind = Step::Kind;

lab::Facts spread_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const auto at = [&](double share) {
    return values.empty()
               ? lab::Value()
               : lab::Value(
                     values[static_cast<std::size_t>(std::ceil(share * static_cast<double>(values.size()))) -
                            1]);
  };
  return {{"count", values.size()}, {"median", at(0.5)}, {"p99", at(0.99)}, {"most", at(1)}};
}

lab::Value resident_megabytes() {
  std::ifstream file("/proc/self/statm");
  double pages = 0;
  return file >> pages >> pages ? lab::Value(pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6)
                                : lab::Value();
}

}  // namespace

Replay::Replay(std::vector<Step> steps, Session& session, Window& window)
    : steps_(std::move(steps)), session_(session), window_(window), section_{"start", 0, {}} {
  for (const Message& message : session.messages) messages_.push_back(message.text);
  session.on_message = [this](const std::string& text) {
    constexpr std::size_t most_messages = 1000;
    if (messages_.size() < most_messages) messages_.push_back(text);
  };
}

void Replay::push(SDL_Event event) {
  if (event.type == SDL_MOUSEMOTION) pointer_ = {event.motion.x, event.motion.y};
  if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
    event.button.x = pointer_.x;
    event.button.y = pointer_.y;
  }
  if (event.type != SDL_DROPFILE && event.type != SDL_QUIT)
    event.window.windowID = SDL_GetWindowID(window_.get());
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
    event.key.keysym.scancode = SDL_GetScancodeFromKey(event.key.keysym.sym);
  if (event.type == SDL_DROPFILE || event.type == SDL_TEXTINPUT) {
    hand_over(event);
  } else {
    SDL_PushEvent(&event);
  }
  unanswered_.push_back(due_ms_);
  needs_frame_ = true;
}

void Replay::resize(Size size) {
  window_.resize_picture(size);
  needs_frame_ = true;
}

void Replay::feed() {
  while (next_ < steps_.size() && play(steps_[next_])) {
    ++next_;
    played_ = 0;
  }
  if (next_ == steps_.size() && !needs_frame_) push({.type = SDL_QUIT});
}

double Replay::ms_until_due() const {
  if (needs_frame_ || next_ == steps_.size() || steps_[next_].kind != Kind::wait) return 0;
  return std::max(0.0, due_ms_ + 1000 * steps_[next_].amount - clock_.ms());
}

bool Replay::play(const Step& step) {
  // Input may come faster than frames. What looks at the result waits for a frame to show it.
  if (needs_frame_ && step.kind != Kind::wait && (step.kind != Kind::events || screenshot_ || next_ == 0)) {
    return false;
  }
  const auto from_now = [&](bool over) {
    if (over) due_ms_ = clock_.ms();
    return over;
  };
  switch (step.kind) {
    case Kind::events:
      if (next_ == 0) from_now(true);
      for (const SDL_Event& event : step.events) push(event);
      return true;
    case Kind::wait:
      if (clock_.ms() < due_ms_ + 1000 * step.amount) return false;
      due_ms_ += 1000 * step.amount;
      return true;
    case Kind::fly:
      return fly(step);
    case Kind::point:
      return from_now(true) && point(step);
    case Kind::type:
      from_now(true);
      type(step.text);
      break;
    case Kind::sharp:
      section_.sharp_ms = clock_.ms() - due_ms_;
      return from_now(session_.reached(Stage::finishing) || !session_.busy());
    case Kind::settle:
      section_.settled_ms = clock_.ms() - due_ms_;
      return from_now(!session_.busy() && !session_.painter().starting_gpu() && session_.painter().idle());
    case Kind::measure:
      close_section();
      section_ = {step.text, clock_.ms(), session_.painter().tally(), session_.julia_sketches()};
      break;
    case Kind::resize:
      resize(step.size);
      break;
    case Kind::drop:
      push({.drop = {SDL_DROPFILE, 0, SDL_strdup(step.text.c_str()), 0}});
      break;
    case Kind::clipboard:
      SDL_SetClipboardText(step.text.c_str());
      break;
    case Kind::screenshot:
      screenshot_ = step.text;
      needs_frame_ = true;
      break;
    case Kind::random:
      return play_random(step);
  }
  return from_now(true);
}

// As a hand would: keeps the pointer on the target, and turns the wheel steadily.
bool Replay::fly(const Step& step) {
  const View& view = session_.navigator.view();
  if (played_ == 0) doublings_ = BigFloat(step.target.zoom, 64).log2() - BigFloat(view.zoom, 64).log2();
  const double seconds = std::clamp(played_ + (clock_.ms() - due_ms_) / 1000, 1e-9, step.amount);
  PixelOffset target = map_pixels(step.target, view)({step.target.width / 2.0, step.target.height / 2.0});
  // One late frame of a fast dive can lose it, and no pointer reaches beyond the window.
  if (!(target.x >= 0 && target.x <= view.width && target.y >= 0 && target.y <= view.height)) {
    View centred = view;
    centred.re = step.target.re;
    centred.im = step.target.im;
    session_.navigator.go_to(centred);
    target = {view.width / 2.0, view.height / 2.0};
  }
  push(motion_event(target.x / window_.scale(), target.y / window_.scale()));
  push(wheel_event(doublings_ * (seconds - played_) / step.amount / Gestures::doublings_per_notch));
  due_ms_ = clock_.ms();  // a steady hand has moved again at once, and waits for the next frame
  played_ = seconds;
  return played_ == step.amount;
}

// A control that is scrolled out of sight is brought into it, which takes a few frames.
bool Replay::point(const Step& step) {
  constexpr double most_frames_to_seek = 10;
  Theme& shared = theme();
  if (!shared.found) {
    if (++played_ > most_frames_to_seek)
      throw InputError("the window shows no control " + in_quotes(step.text));
    shared.sought = step.text;
    needs_frame_ = true;
    return false;
  }
  const ImVec2 middle = *std::exchange(shared.found, std::nullopt);
  shared.sought.clear();
  push(motion_event(middle.x / window_.scale(),
                    (middle.y - static_cast<float>(window_.picture_area().y)) / window_.scale()));
  for (const SDL_Event& event : step.events) push(event);
  return true;
}

void Replay::type(const std::string& text) {
  // Input drops the text of the last key, if that ran a command.
  hand_over(key_event(SDLK_UNKNOWN, 0, false));
  for (std::size_t at = 0; at < text.size();) {
    SDL_Event event{.type = SDL_TEXTINPUT};
    std::size_t length = 0;
    do event.text.text[length++] = text[at++];
    while (length < 4 && (text[at] & 0xc0) == 0x80);
    push(event);
  }
}

bool Replay::play_random(const Step& step) {
  constexpr int events_per_frame = 20;
  constexpr std::array keys{SDLK_LEFT, SDLK_RIGHT, SDLK_UP,   SDLK_DOWN, SDLK_PLUS, SDLK_MINUS, SDLK_r,
                            SDLK_z,    SDLK_y,     SDLK_HOME, SDLK_i,    SDLK_a,    SDLK_c,     SDLK_v,
                            SDLK_d,    SDLK_p,     SDLK_h,    SDLK_m,    SDLK_j,    SDLK_ESCAPE};
  const auto below = [&](int bound) { return static_cast<int>(random_() % bound); };
  for (int i = 0; i < events_per_frame && played_ < step.amount; ++i, ++played_) {
    const View& view = session_.navigator.view();
    const int kind = below(200);
    const auto modifiers =
        static_cast<Uint16>(std::array{KMOD_NONE, KMOD_NONE, KMOD_LSHIFT, KMOD_LCTRL}[below(4)]);
    if (kind < 70)
      push(motion_event(below(view.width + 40) - 20, below(view.height + 20)));  // the menus could quit
    else if (kind < 120)
      push(button_event(1 + below(4), below(2) == 0));
    else if (kind < 160)
      push(wheel_event((below(90) - 30) / 10.0));
    else if (kind < 199)
      push(key_event(keys[below(keys.size())], modifiers, true));
    else
      resize({1 + below(500), 1 + below(500)});
  }
  due_ms_ = clock_.ms();
  return played_ >= step.amount;
}

void Replay::drawn() {
  if (!screenshot_) return;
  OutputFile file(*std::exchange(screenshot_, std::nullopt));
  file.write(encode_png(window_.screenshot()));
  file.commit();
  due_ms_ = clock_.ms();
}

void Replay::presented(double work_ms, bool has_backlog, bool is_ready) {
  section_.frame_ms.push_back(work_ms);
  if (std::exchange(shown_, session_.shared_frame()).lock() != session_.shared_frame())
    ++section_.new_pictures;
  if (has_backlog) return;
  for (const double due : unanswered_) section_.latency_ms.push_back(clock_.ms() - due);
  unanswered_.clear();
  needs_frame_ = !is_ready;
}

void Replay::close_section() {
  const double seconds = (clock_.ms() - section_.start_ms) / 1000;
  const Painter::Tally now = session_.painter().tally();
  lab::Facts& facts = sections_.emplace_back(lab::Facts{
      {"name", section_.name},
      {"seconds", seconds},
      {"presented_fps", static_cast<double>(section_.frame_ms.size()) / seconds},
      {"painted_fps", static_cast<double>(section_.new_pictures) / seconds},
      {"computed_fps", static_cast<double>(now.sharp_frames - section_.start.sharp_frames) / seconds},
      {"julia_inset_fps", static_cast<double>(session_.julia_sketches() - section_.julia_sketches) / seconds},
      {"samples_iterated", now.samples - section_.start.samples},
      {"sharp_ms", section_.sharp_ms},
      {"settled_ms", section_.settled_ms},
      {"resident_mb", resident_megabytes()}});
  facts.nest("frame_ms", spread_of(section_.frame_ms));
  facts.nest("latency_ms", spread_of(section_.latency_ms));
}

void Replay::finish() {
  close_section();
  session_.on_message = nullptr;
  const Frame* const frame = session_.frame();
  ending_ = {{"schema", 1},
             {"engine", frame != nullptr ? lab::Value(frame->engine) : lab::Value()},
             {"command", render_command_for(session_.recipe())}};
  ending_.nest("view", lab::view_facts(session_.navigator.view()));
  const LensReading* const lens = frame != nullptr ? frame->lens.get() : nullptr;
  if (lens != nullptr)
    ending_.nest("lens", {{"kernel", info(lens->settings.kernel).name},
                          {"warp_efficiency_pct", lens->slots.efficiency_pct()},
                          {"ms", lens->ms}});
}

std::string Replay::report(double quit_ms) const {
  lab::Facts facts = ending_;
  facts.set("quit_ms", quit_ms);
  return lab::to_json(facts, {{"sections", sections_}}, {{"messages", messages_}});
}

}  // namespace warpbrot::explorer
