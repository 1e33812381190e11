// All that the window shows and can do, apart from SDL and ImGui.
#pragma once

#include <deque>
#include <list>
#include <optional>

#include "explorer/autopilot.h"
#include "explorer/errand.h"
#include "explorer/explorer.h"
#include "explorer/export_clock.h"
#include "explorer/exports.h"
#include "explorer/gestures.h"
#include "explorer/history.h"
#include "explorer/julia_inset.h"
#include "explorer/keeper.h"
#include "explorer/painter.h"
#include "explorer/thumbnails.h"
#include "io/locations/bookmarks.h"
#include "model/settings.h"

namespace warpbrot::explorer {

struct Message {
  std::string text;
  Stopwatch age;
};

// A file that is there already, and what would replace it.
struct Overwrite {
  std::filesystem::path file;
  std::function<void()> go_on;
};

// A file of several entries, and what to do with the one that is chosen.
struct EntryChoice {
  std::vector<std::string> names;
  std::function<void(const std::string&)> take;
};

// An action that fails leaves the view alone and shows a message. Those that take typed text throw
// InputError instead, for its field to show.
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
  [[nodiscard]] const std::shared_ptr<const Frame>& shared_frame() const { return frame_; }
  [[nodiscard]] const Painter& painter() const { return painter_; }

  // As the flag of that name would. Changes of one setting are one step for undo, until end_edit().
  void change(const Setting& setting, std::string_view text);
  void type(const Setting& setting, std::string_view text);
  void end_edit() { edited_.clear(); }
  void scale_limit(double factor);
  void undo();
  void redo();
  [[nodiscard]] const History& history() const { return history_; }

  void choose_palette(Palette palette);
  // The gradient editor's result, which joins the list beside the palette that it came from.
  void edit_palette(Palette palette);
  void forget_palette(const std::string& name);
  void fit_colours_to_view();
  void toggle_cycling();
  [[nodiscard]] bool cycling() const { return cycling_; }

  void go_to(const View& view);
  void open(const Recipe& opened);
  // A `warpbrot render` command, a location file's text, or "Re: ... Im: ... Zoom: ...".
  void type_place(std::string text);
  void paste(const std::string& text);
  void restore_last_view();
  // Goes this share of the way to the minibrot near `pointer`, or near the centre.
  void go_to_minibrot(double share = 1, std::optional<PixelOffset> pointer = {});
  // The same, at the next click on the picture.
  void aim_at_minibrot(double share);
  [[nodiscard]] std::optional<double> aiming() const { return aiming_; }
  void toggle_autopilot();
  [[nodiscard]] bool on_autopilot() const { return autopilot_.has_value(); }
  // Ends whatever goes on by itself, or waits for a click.
  void stop();
  // To the whole set of the current formula.
  void go_home();
  // Shows or hides the Julia set of the point under the pointer, which a click enters. From a Julia set, it
  // goes back.
  void toggle_julia();
  // Null while it is hidden.
  [[nodiscard]] const JuliaInset* julia_inset() const {
    return shows_julia_inset_ && julia_inset_ ? &*julia_inset_ : nullptr;
  }
  [[nodiscard]] std::uint64_t julia_sketches() const { return julia_inset_ ? julia_inset_->sketches() : 0; }

  // In session_files.cpp.
  // A place is gone to, and a palette or a style recolours the view.
  void open_file(const std::string& path);
  // These two throw. For a file of several entries, they only set `entry_choice`.
  void load_file(const std::string& path);
  void load_colours(const std::string& path, bool whole_style);
  // A name that is taken gets a number, so that each can be a PLACE.
  void add_bookmark(const std::string& name);
  void rename_bookmark(const Bookmark& bookmark, std::string_view name);
  void remove_bookmark(const Bookmark& bookmark);
  // Into the current folder, under a new name.
  void save();
  // In the format of its ending. Over a file that is there, these two only set `overwrite`.
  void save_as(const Recipe& wanted, const std::filesystem::path& file);
  void make_video(const Video& video);
  void answer_overwrite(bool replace);
  [[nodiscard]] EngineOptions engine_for_files() const;

  void profile();
  // Quitting waits for every file that is being made. If that takes a while, the user is asked.
  void ask_to_quit();
  void stay() { since_quit_asked_.reset(); }
  [[nodiscard]] bool may_quit() const;
  [[nodiscard]] bool must_ask_about_quitting() const;
  void cancel_errands();
  // Cancels errands and waits for them, apart from a save that has only its file left to write.
  void end_errands();

  void say(std::string text);
  // Says what it throws, and returns false then.
  bool attempt(const std::function<void()>& action);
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
  std::optional<Overwrite> overwrite;
  std::optional<EntryChoice> entry_choice;
  bool shows_orbit = false;
  double cycles_per_second = 0.1;
  Keeper keeper;
  Thumbnails thumbnails;
  ExportClock export_clock;

 private:
  void open_place(const Place& place);
  // Calls `load` with the path, or with FILE:NAME once an entry has been chosen.
  void load_asking_which(const std::string& path, const std::function<void(const std::string&)>& load);
  void start_errand(std::string label, bool makes_a_file, std::function<Errand::Sequel(Progress&)> work);
  void end_search();
  [[nodiscard]] bool is_running(const std::string& label) const;
  void write_asking_first(const std::filesystem::path& file, std::function<void()> write);
  void start_picture(const Recipe& wanted, const std::filesystem::path& file);
  [[nodiscard]] bool shows_settled(const Recipe& wanted) const;
  [[nodiscard]] bool is_free_name(const std::string& name) const;
  // Records what an edit of this name is about to change, unless that edit is under way.
  void begin_edit(std::string_view name, Moment before);
  Moment exchange(const Moment& moment);
  [[nodiscard]] bool moving() const { return gestures.moving() || autopilot_; }
  void fly_by_autopilot(double seconds);
  void cycle(double seconds);
  void follow_suggested_limit();
  void follow_census();
  void follow_pointer_with_julia(bool has_clicked);
  [[nodiscard]] Request request() const;

  std::function<Place(const std::string&)> read_command_;
  // A place is shown with its own limit until the view leaves it.
  std::optional<View> opened_;
  std::optional<View> fitted_view_;  // that the style suits; empty until a newly opened one has been drawn
  std::shared_ptr<const Frame> frame_;
  std::optional<Stopwatch> since_quit_asked_;
  History history_;
  std::string edited_;
  std::optional<Autopilot> autopilot_;
  std::optional<double> aiming_;
  bool cycling_ = false;
  bool painter_idle_ = false;
  bool shows_julia_inset_ = false;
  std::optional<std::pair<View, View>> julia_entered_;  // from where, and into what
  std::function<void()> wake_;
  std::optional<JuliaInset> julia_inset_;
  Painter painter_;
};

}  // namespace warpbrot::explorer
