// All that the window shows and can do, apart from SDL and ImGui.
#pragma once

#include <deque>
#include <list>
#include <optional>

#include "explorer/errand.h"
#include "explorer/explorer.h"
#include "explorer/gestures.h"
#include "explorer/julia_inset.h"
#include "explorer/painter.h"
#include "io/locations/bookmarks.h"
#include "model/settings.h"

namespace warpbrot::explorer {

struct Message {
  std::string text;
  Stopwatch age;
};

// An action that fails leaves the view alone and shows a message.
class Session {
 public:
  Session(const Options& options, const std::function<StartedGpu()>& start_gpu, std::function<void()> wake);

  // Once a frame: moves on by `seconds`, and passes the result to the painter.
  void advance(double seconds);
  // Whether the next frame may differ even without input.
  [[nodiscard]] bool busy() const;
  // Whether the picture is of the current settings, and has got at least this far.
  [[nodiscard]] bool reached(Stage stage) const;

  [[nodiscard]] Recipe recipe() const;
  [[nodiscard]] Settings settings() const { return {recipe(), engine}; }
  [[nodiscard]] const Frame* frame() const { return frame_.get(); }
  [[nodiscard]] const Painter& painter() const { return painter_; }

  // As the flag of that name would.
  void change(const Setting& setting, std::string_view text);
  void go_to(const View& view);
  void open(const Recipe& opened);
  void open_file(const std::string& path);
  void paste(const std::string& text);
  void undo();
  void redo();
  void add_bookmark(std::string name);
  void remove_bookmark(const Bookmark& bookmark);
  // Into the current folder, under a new name.
  void save() { save_as(recipe()); }
  void save_as(const Recipe& wanted);
  void profile();
  void go_to_minibrot();
  // To the whole set of the current formula.
  void go_home();
  // Shows or hides the Julia set of the point under the pointer, which a click enters. From a Julia set, it
  // goes back.
  void toggle_julia();
  void hide_julia_inset() { shows_julia_inset_ = false; }
  // Null while it is hidden.
  [[nodiscard]] const JuliaInset* julia_inset() const {
    return shows_julia_inset_ && julia_inset_ ? &*julia_inset_ : nullptr;
  }
  [[nodiscard]] std::uint64_t julia_sketches() const { return julia_inset_ ? julia_inset_->sketches() : 0; }
  // Quitting waits for every file that is being made. If that takes a while, the user is asked.
  void ask_to_quit();
  void stay() { since_quit_asked_.reset(); }
  [[nodiscard]] bool may_quit() const;
  [[nodiscard]] bool must_ask_about_quitting() const;
  void cancel_errands();
  // Cancels errands and waits for them, apart from a save that has only its file left to write.
  void end_errands();

  void say(std::string text);
  [[nodiscard]] bool has_stale_message() const;

  Navigator navigator;
  Gestures gestures{navigator};
  Style style;
  int samples;
  std::optional<Precision> precision;
  EngineOptions engine;
  bool follow_limit;
  bool lens_on = false;
  LensSettings lens;
  Bookmarks bookmarks;
  std::list<Errand> errands;
  std::deque<Message> messages;
  std::function<void(const std::string&)> on_message;
  std::string profile_text;

 private:
  void open_place(const Place& place);
  bool attempt(const std::function<void()>& action);
  void start_errand(std::string label, bool makes_a_file, std::function<Errand::Sequel(Progress&)> work);
  [[nodiscard]] bool is_running(const std::string& label) const;
  void follow_suggested_limit();
  void follow_census();
  void follow_pointer_with_julia();
  [[nodiscard]] Request request() const;

  std::function<Place(const std::string&)> read_command_;
  // A place is shown with its own limit until the view leaves it.
  std::optional<View> opened_;
  std::optional<View> fitted_view_;  // that the style suits; empty until a newly opened one has been drawn
  std::shared_ptr<const Frame> frame_;
  std::optional<Stopwatch> since_quit_asked_;
  bool painter_idle_ = false;
  bool shows_julia_inset_ = false;
  std::optional<std::pair<View, View>> julia_entered_;  // from where, and into what
  std::function<void()> wake_;
  std::optional<JuliaInset> julia_inset_;
  Painter painter_;
};

}  // namespace warpbrot::explorer
