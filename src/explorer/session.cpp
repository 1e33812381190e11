#include "explorer/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/output_file.h"
#include "base/text.h"
#include "deep/minibrot.h"
#include "io/images/png_writer.h"
#include "io/locations/recipe_text.h"
#include "jobs/poster.h"
#include "lab/experiments/mandelbrot/mandelbrot.h"
#include "model/fit.h"
#include "model/scenes.h"

namespace warpbrot::explorer {
namespace {

constexpr std::size_t most_errands = 4;
constexpr std::size_t most_messages = 4;
constexpr double message_ms = 7000;
constexpr int largest_inset = 400;
constexpr std::uint64_t longest_inset_orbit = 20'000;

}  // namespace

Session::Session(const Options& options, const std::function<StartedGpu()>& start_gpu,
                 std::function<void()> wake)
    : navigator(options.recipe.view),
      style(options.recipe.style),
      samples(options.recipe.samples),
      precision(options.recipe.precision),
      engine(options.engine),
      follow_limit(options.limit != LimitMode::fixed),
      bookmarks(options.bookmarks, [this](const std::string& text) { say(text); }),
      read_command_(options.read_command),
      wake_(wake),
      painter_(options.engine.threads, start_gpu, std::move(wake)) {
  if (options.limit == LimitMode::own_then_follow) opened_ = navigator.view();
  attempt([&] { bookmarks.load(); });
}

Recipe Session::recipe() const {
  return {navigator.view(), style, samples, precision};
}

Request Session::request() const {
  return {recipe(), engine, lens_on ? std::optional(lens) : std::nullopt};
}

void Session::advance(double seconds) {
  if (!gestures.advance(seconds)) say("The zoom is at its limit.");
  for (auto errand = errands.begin(); errand != errands.end();) {
    const bool over = errand->over();
    // The user must see that a file was not written, unless they cancelled it.
    if (over && !attempt([&] { errand->conclude(); }) && errand->makes_a_file() &&
        !errand->progress().cancelled())
      stay();
    errand = over ? errands.erase(errand) : std::next(errand);
  }
  follow_pointer_with_julia();
  painter_idle_ = painter_.idle();
  frame_ = painter_.frame();
  follow_suggested_limit();
  follow_census();
  // The painter may finish a new request at once, but frame_ is still the old one's.
  const bool asked_anew = painter_.ask(request());
  painter_idle_ = painter_idle_ && !asked_anew && painter_.idle();

  for (std::string& text : painter_.take_messages()) say(std::move(text));
  while (has_stale_message()) messages.pop_front();
}

void Session::follow_suggested_limit() {
  const View& view = navigator.view();
  if (opened_ && (opened_->zoom != view.zoom || opened_->re != view.re || opened_->im != view.im))
    opened_.reset();
  if (!follow_limit || opened_ || !frame_) return;
  const View& seen = frame_->request.recipe.view;
  if (seen.iterations != view.iterations) return;
  // While a GPU just keeps up with a moving view, a higher limit waits for it to stop.
  const bool barely_fluent =
      frame_->stage != Stage::sharpening && frame_->sharpening_ms > 6 && frame_->sharpening_ms < 16;
  if (gestures.moving() && barely_fluent && frame_->suggested_limit == 2 * view.iterations) return;
  // A lower limit would only redraw a picture that is right, so it waits for a zoom, which redraws anyway.
  if (frame_->suggested_limit > view.iterations || seen.zoom != view.zoom)
    navigator.set_iterations(frame_->suggested_limit);
}

// A place that was opened keeps the colours that it was stored with until the view leaves it.
void Session::follow_census() {
  if (gestures.moving() || !frame_ || !frame_->census || frame_->request.recipe != recipe()) return;
  const bool may_change = style.census && fitted_view_ && *fitted_view_ != navigator.view();
  if (!fitted_view_) fitted_view_ = navigator.view();
  if (!needs_census(style) && !(may_change && fits_badly(style, *frame_->census))) return;
  style = fitted_to(style, *frame_->census);
  fitted_view_ = navigator.view();
}

void Session::follow_pointer_with_julia() {
  const bool has_clicked = gestures.take_click();
  if (navigator.view().formula().is_julia) shows_julia_inset_ = false;
  if (!shows_julia_inset_ || !julia_inset_) return;
  View julia = navigator.julia_set_at(gestures.pointer());
  if (has_clicked) {
    attempt([&] {
      require_consistent(julia);
      julia_entered_ = {navigator.view(), julia};
      go_to(julia);
      say("A Julia set. The key j goes back.");
    });
    return;
  }
  julia.width = julia.height = std::clamp(std::min(julia.width, julia.height) * 3 / 10, 1, largest_inset);
  julia.iterations = std::min(julia.iterations, longest_inset_orbit);
  // The rest of the style may be fitted to a deep view's counts.
  Style plain{style.palette};
  plain.shading.edge_opacity = 0.6;
  julia_inset_->ask({julia, plain, 4, {}});
}

void Session::toggle_julia() {
  const View view = navigator.view();
  if (!view.formula().is_julia) {
    attempt([&] {
      if (!julia_inset_) julia_inset_.emplace(engine.threads, wake_);
      shows_julia_inset_ = !shows_julia_inset_;
      if (shows_julia_inset_) say("The Julia set of the point under the pointer. Click to enter it.");
    });
    return;
  }
  if (julia_entered_ && show_one_set(julia_entered_->second, view)) return go_to(julia_entered_->first);
  // It was opened directly, so the way back is to its parameter.
  View parent = at_first_view({.flip = view.flip, .family = view.family, .power = view.power});
  parent.re = view.julia_re.value_or(parent.re);
  parent.im = view.julia_im.value_or(parent.im);
  go_to(parent);
}

void Session::go_home() {
  const View& now = navigator.view();
  go_to(at_first_view({.flip = now.flip && now.family == Family::burning_ship,
                       .family = now.family,
                       .power = now.power,
                       .julia_re = now.julia_re,
                       .julia_im = now.julia_im}));
}

bool Session::busy() const {
  return (julia_inset() != nullptr && !julia_inset()->idle()) || gestures.moving() || !painter_idle_ ||
         !errands.empty() || since_quit_asked_;
}

bool Session::reached(Stage stage) const {
  return !gestures.moving() && frame_ && frame_->request == request() && frame_->stage >= stage;
}

void Session::say(std::string text) {
  if (on_message) on_message(text);
  std::erase_if(messages, [&](const Message& message) { return message.text == text; });
  messages.push_back({std::move(text), {}});
  if (messages.size() > most_messages) messages.pop_front();
}

bool Session::has_stale_message() const {
  return !messages.empty() && messages.front().age.ms() > message_ms;
}

bool Session::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    say(error.what());
    return false;
  }
}

void Session::change(const Setting& setting, std::string_view text) {
  attempt([&] {
    Settings wanted = settings();
    Style& restyled = wanted.recipe.style;
    // Unlike a flag, a control changes nothing but itself.
    const auto tied = {restyled.fitted.extract("edge-opacity"), restyled.fitted.extract("highlights")};
    setting.type.parse(wanted, {text, setting.name});
    for (const auto& name : tied) {
      if (name && name.value() != setting.name) restyled.fitted.insert(name.value());
    }
    if (setting.name == "density" && frame_ && frame_->census) {
      restyled.shading.transfer = style.shading.transfer;
      restyled.shading.offset = offset_keeping_colour(style, *frame_->census, restyled.shading.density);
      for (const char* name : {"transfer", "offset"}) restyled.fitted.erase(name);
    }
    if (setting.name == "iterations") follow_limit = wanted.automatic_iterations;
    if (setting.name == "kernel") wanted.engine.backend.reset();  // a kernel implies its back end
    if (View& view = wanted.recipe.view; view.formula() != navigator.view().formula()) {
      view.escape_radius = std::min(view.escape_radius, escape_radii_for(view).high);
      go_to(at_first_view(view));
      view = navigator.view();
    }
    navigator.set_iterations(wanted.recipe.view.iterations);
    if (wanted.recipe.view != navigator.view()) navigator.go_to(wanted.recipe.view);
    style = wanted.recipe.style;
    samples = wanted.recipe.samples;
    precision = wanted.recipe.precision;
    engine = wanted.engine;
  });
}

void Session::go_to(const View& view) {
  gestures.stop();
  navigator.checkpoint();
  navigator.go_to(view);
  opened_ = navigator.view();
}

void Session::open(const Recipe& opened) {
  go_to(opened.view);
  style = opened.style;
  fitted_view_.reset();
  precision = opened.precision;
}

void Session::open_place(const Place& place) {
  require_consistent(place.recipe.view);
  open(place.recipe);
  for (const std::string& note : place.notes) say(note);
}

void Session::open_file(const std::string& path) {
  attempt([&] { open_place(load_place(path, Size{navigator.view().width, navigator.view().height})); });
}

void Session::paste(const std::string& text) {
  attempt([&] { open_place(read_command_(text)); });
}

void Session::undo() {
  gestures.stop();
  if (navigator.undo()) opened_ = navigator.view();
}

void Session::redo() {
  gestures.stop();
  if (navigator.redo()) opened_ = navigator.view();
}

void Session::add_bookmark(std::string name) {
  if (trimmed(name).empty()) name = "zoom " + BigFloat(navigator.view().zoom, 64).to_digits(3).text();
  attempt([&] {
    bookmarks.add({name, recipe()});
    say(fmt::format("Bookmarked as {}.", in_quotes(name)));
  });
}

void Session::remove_bookmark(const Bookmark& bookmark) {
  attempt([&] { bookmarks.remove(bookmark); });
}

void Session::start_errand(std::string label, bool makes_a_file,
                           std::function<Errand::Sequel(Progress&)> work) {
  if (errands.size() >= most_errands) return say("Wait for one of the running jobs to end.");
  attempt([&] { errands.emplace_back(std::move(label), makes_a_file, std::move(work)); });
}

void Session::save_as(const Recipe& wanted) {
  const bool at_hand = frame_ && frame_->stage == Stage::settled && frame_->request.recipe == wanted;
  EngineOptions options = engine;
  options.kernel.reset();
  start_errand(
      at_hand ? "saving" : fmt::format("export of {}x{}", wanted.view.width, wanted.view.height), true,
      [this, wanted, options, frame = at_hand ? frame_ : nullptr](Progress& progress) -> Errand::Sequel {
        OutputFile file("warpbrot.png");
        if (frame) {
          file.write(encode_png(frame->picture, png_texts_for(wanted)));
        } else {
          const Plan plan = make_plan(wanted, options, progress);
          Recipe fitted = wanted;
          fit_colours(fitted, plan, progress);
          Poster(fitted, false).write(plan, options.threads, file, nullptr, progress);
        }
        return [this, name = file.commit_numbered()] { say("Saved " + name.string()); };
      });
}

void Session::profile() {
  lab::LabOptions options{engine};
  options.engine.kernel.reset();
  options.engine.backend.reset();
  options.sweeps = false;
  const std::string label = "profile";
  if (is_running(label)) return;
  start_errand(label, false, [this, options, subject = recipe()](Progress& progress) -> Errand::Sequel {
    lab::Lab lab(options, progress);
    lab::profile_mandelbrot(lab, subject, {});
    return [this, text = lab::to_terminal(lab.report)] { profile_text = text; };
  });
}

bool Session::is_running(const std::string& label) const {
  return std::any_of(errands.begin(), errands.end(),
                     [&](const Errand& errand) { return errand.label() == label; });
}

void Session::go_to_minibrot() {
  const std::string label = "looking for a minibrot";
  if (is_running(label)) return;
  start_errand(label, false,
               [this, view = navigator.view(),
                resources = resources_for(engine)](Progress& progress) -> Errand::Sequel {
                 return [this, found = deep::find_minibrot(view, progress, resources)] {
                   go_to(found.view);
                   say(fmt::format("A minibrot of period {}, size {}.", found.period, found.size.text()));
                 };
               });
}

void Session::ask_to_quit() {
  if (!since_quit_asked_) since_quit_asked_.emplace();
}

bool Session::may_quit() const {
  return since_quit_asked_ && std::ranges::none_of(errands, &Errand::makes_a_file);
}

bool Session::must_ask_about_quitting() const {
  constexpr double unnoticed_ms = 300;
  return since_quit_asked_ && since_quit_asked_->ms() > unnoticed_ms;
}

void Session::cancel_errands() {
  for (Errand& errand : errands) errand.progress().cancel();
}

void Session::end_errands() {
  cancel_errands();
  for (Errand& errand : errands) attempt([&] { errand.conclude(); });
  errands.clear();
}

}  // namespace warpbrot::explorer
