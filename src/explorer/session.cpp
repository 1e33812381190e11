#include "explorer/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <sstream>

#include "base/text.h"
#include "base/text_file.h"
#include "deep/minibrot.h"
#include "io/locations/foreign.h"
#include "io/locations/typed_place.h"
#include "lab/experiments/mandelbrot/mandelbrot.h"
#include "model/fit.h"
#include "model/scenes.h"

namespace warpbrot::explorer {
namespace {

constexpr std::size_t most_errands = 4;
constexpr std::size_t most_messages = 4;
constexpr std::string_view search_label = "looking for a minibrot";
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
      keeper(options.state, [this](const std::string& text) { say(text); }),
      thumbnails(options.thumbnails),
      read_command_(options.read_command),
      wake_(wake),
      painter_(options.engine.threads, start_gpu, std::move(wake)) {
  if (options.limit == LimitMode::own_then_follow) opened_ = navigator.view();
  attempt([&] { bookmarks.load(); });
  navigator.on_checkpoint = [this] {
    autopilot_.reset();
    end_edit();
    history_.record({navigator.view(), style});
  };
  if (keeper.earlier_view() && navigator.view().zoom == View().zoom)
    say("The key L goes back to your last view.");
}

Recipe Session::recipe() const {
  return {navigator.view(), style, samples, precision};
}

Request Session::request() const {
  return {recipe(), engine, lens_on ? std::optional(lens) : std::nullopt};
}

void Session::advance(double seconds) {
  if (!gestures.advance(seconds)) say("The zoom is at its limit.");
  fly_by_autopilot(seconds);
  cycle(seconds);
  for (auto errand = errands.begin(); errand != errands.end();) {
    const bool over = errand->over();
    // The user must see that a file was not written, unless they cancelled it.
    if (over && !attempt([&] { errand->conclude(); }) && errand->makes_a_file() &&
        !errand->progress().cancelled())
      stay();
    errand = over ? errands.erase(errand) : std::next(errand);
  }
  const bool has_clicked = gestures.take_click();
  if (has_clicked && aiming_) go_to_minibrot(*aiming_, gestures.pointer());
  follow_pointer_with_julia(has_clicked);
  painter_idle_ = painter_.idle();
  frame_ = painter_.frame();
  follow_suggested_limit();
  follow_census();
  // The painter may finish a new request at once, but frame_ is still the old one's.
  const bool asked_anew = painter_.ask(request());
  painter_idle_ = painter_idle_ && !asked_anew && painter_.idle();

  // Starting and quitting at once must not lose the view of the run before.
  if (history_.can_undo() || history_.can_redo() || navigator.view().zoom != View().zoom)
    keeper.note_view(recipe());
  keeper.advance(painter_idle_ && !moving() && !cycling_ && edited_.empty());
  thumbnails.advance();
  export_clock.advance();

  for (std::string& text : painter_.take_messages()) say(std::move(text));
  while (has_stale_message()) messages.pop_front();
}

void Session::fly_by_autopilot(double seconds) {
  constexpr double doublings_per_second = 1;
  if (!autopilot_ || !frame_) return;
  const View& view = navigator.view();
  const std::optional<PixelOffset> aim = autopilot_->aim(*frame_, view);
  const double doublings = (aim ? 1 : -1) * doublings_per_second * seconds;
  if (navigator.zoom(std::exp2(doublings), aim.value_or(PixelOffset{view.width / 2.0, view.height / 2.0})))
    return;
  autopilot_.reset();
  say("The zoom is at its limit.");
}

void Session::toggle_autopilot() {
  if (autopilot_) return autopilot_.reset();
  gestures.stop();
  navigator.checkpoint();
  autopilot_.emplace();
}

void Session::cycle(double seconds) {
  if (!cycling_ || needs_census(style)) return;
  style.fitted.erase("offset");
  const double offset = style.shading.offset + cycles_per_second * seconds;
  style.shading.offset = std::round((offset - std::floor(offset)) * 1e6) / 1e6;
}

void Session::toggle_cycling() {
  if (!cycling_) history_.record({.style = style});
  cycling_ = !cycling_;
}

void Session::stop() {
  gestures.stop();
  end_search();
  autopilot_.reset();
  aiming_.reset();
  cycling_ = shows_julia_inset_ = shows_orbit = false;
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
  if (moving() && barely_fluent && frame_->suggested_limit == 2 * view.iterations) return;
  // A lower limit would only redraw a picture that is right, so it waits for a zoom, which redraws anyway.
  if (frame_->suggested_limit > view.iterations || seen.zoom != view.zoom)
    navigator.set_iterations(frame_->suggested_limit);
}

// A place that was opened keeps the colours that it was stored with until the view leaves it.
void Session::follow_census() {
  if (moving() || !frame_ || !frame_->census || frame_->request.recipe != recipe()) return;
  const bool may_change = style.census && fitted_view_ && *fitted_view_ != navigator.view();
  if (!fitted_view_) fitted_view_ = navigator.view();
  if (!needs_census(style) && !(may_change && fits_badly(style, *frame_->census))) return;
  style = fitted_to(style, *frame_->census);
  fitted_view_ = navigator.view();
}

void Session::follow_pointer_with_julia(bool has_clicked) {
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
      aiming_.reset();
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
  return (julia_inset() != nullptr && !julia_inset()->idle()) || moving() || cycling_ || !painter_idle_ ||
         !errands.empty() || since_quit_asked_ || keeper.busy() || thumbnails.busy() || export_clock.busy();
}

bool Session::reached(Stage stage) const {
  return !moving() && frame_ && frame_->request == request() && frame_->stage >= stage;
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

void Session::begin_edit(std::string_view name, Moment before) {
  if (edited_ != name) history_.record(std::move(before));
  edited_ = name;
}

void Session::change(const Setting& setting, std::string_view text) {
  attempt([&] { type(setting, text); });
}

void Session::type(const Setting& setting, std::string_view text) {
  Settings wanted = settings();
  Style& restyled = wanted.recipe.style;
  View& view = wanted.recipe.view;
  // Unlike a flag, a control changes nothing but itself.
  const auto tied = {restyled.fitted.extract("edge-opacity"), restyled.fitted.extract("highlights")};
  setting.type.parse(wanted, {trimmed(text), setting.name});
  for (const auto& name : tied) {
    if (name && name.value() != setting.name) restyled.fitted.insert(name.value());
  }
  const bool has_plain_curve = !style.curve.empty() && style.shading.method != ColouringMethod::histogram;
  if (setting.name == "density" && has_plain_curve && restyled.fitted.contains("density")) {
    // A curve that stayed would leave the density nothing to fit.
    restyled.fitted.insert({"curve", "transfer", "offset"});
    refit(restyled);
  } else if (setting.name == "density" && frame_ && frame_->census) {
    restyled.shading.transfer = style.shading.transfer;
    restyled.curve = style.curve;
    if (has_plain_curve) restyled.fitted.erase("curve");
    restyled.shading.offset = offset_keeping_colour(style, *frame_->census, restyled.shading.density);
    for (const char* name : {"transfer", "offset"}) restyled.fitted.erase(name);
  }
  if (setting.name == "kernel") wanted.engine.backend.reset();  // a kernel implies its back end
  const bool is_another_set = view.formula() != navigator.view().formula();
  if (is_another_set) view.escape_radius = std::min(view.escape_radius, escape_radii_for(view).high);
  require_consistent(view);

  std::optional<bool> followed;
  if (setting.name == "iterations") followed = std::exchange(follow_limit, wanted.automatic_iterations);
  if (is_another_set) {
    view.rotation = view.stretch_angle = 0;
    view.stretch = 1;
    go_to(at_first_view(view));
  } else if (view != navigator.view()) {
    begin_edit(setting.name, {.view = navigator.view(), .style = style, .follow_limit = followed});
    gestures.stop();
    autopilot_.reset();
    navigator.go_to(view);
  } else if (restyled != style) {
    begin_edit(setting.name, {.style = style});
  }
  style = restyled;
  samples = wanted.recipe.samples;
  precision = wanted.recipe.precision;
  engine = wanted.engine;
}

void Session::scale_limit(double factor) {
  end_edit();
  history_.record({.view = navigator.view(), .follow_limit = std::exchange(follow_limit, false)});
  const double wanted = static_cast<double>(navigator.view().iterations) * factor;
  navigator.set_iterations(
      std::clamp<std::uint64_t>(static_cast<std::uint64_t>(wanted), 1, limits::iterations));
}

void Session::choose_palette(Palette palette) {
  palette = keeper.note_palette(std::move(palette));
  if (palette == style.palette) return;
  end_edit();
  history_.record({.style = style});
  style.palette = std::move(palette);
}

void Session::edit_palette(Palette palette) {
  constexpr std::string_view mark = " (edit";
  if (palette == style.palette) return;
  const std::vector<Palette>& listed = keeper.state().palettes;
  // A bookmark may hold an earlier state of a swatch, and editing that must not replace the later one.
  if (palette.name.find(mark) == std::string::npos || std::ranges::count(listed, style.palette) == 0) {
    const std::string stem = palette.name.substr(0, palette.name.find(mark));
    int number = 0;
    do {
      palette.name = fmt::format("{}{} {})", stem, mark, ++number);
    } while (std::ranges::count(listed, palette.name, &Palette::name) > 0);
  }
  begin_edit("gradient", {.style = style, .swatch = keeper.exchange({palette.name, palette})});
  style.palette = std::move(palette);
}

void Session::forget_palette(const std::string& name) {
  history_.record({.swatch = keeper.exchange({name, std::nullopt})});
  say(fmt::format("Took {} off the list. Undo brings it back.", in_quotes(name)));
}

void Session::fit_colours_to_view() {
  end_edit();
  history_.record({.style = style});
  cycling_ = false;
  leave_to_fit(style);
}

void Session::go_to(const View& view) {
  end_search();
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

void Session::type_place(std::string text) {
  text = normalised_text(std::move(text));
  // Three lines from a forum look like a .kfr too, but leave the formula and the orientation as they are.
  const std::optional<ForeignFormat> format = foreign_format_of(without_paste_marks(text));
  const auto has = [&](std::string_view key) { return text.find(key) != std::string::npos; };
  if (format == ForeignFormat::kfr ? has("FractalType:") || has("Colors:") : format && !has("Re =")) {
    std::istringstream file(text);
    return open_place(read_place(file, Size{navigator.view().width, navigator.view().height}));
  }
  const std::optional<TypedPlace> place = read_typed_place(text, navigator.view());
  if (!place) return open_place(read_command_(text));
  go_to(place->view);
  if (!place->has_limit) opened_.reset();
}

void Session::paste(const std::string& text) {
  attempt([&] { type_place(text); });
}

void Session::restore_last_view() {
  if (!keeper.earlier_view()) return say("No earlier view has been kept.");
  attempt([&] { open_place({*keeper.earlier_view(), {}}); });
}

Moment Session::exchange(const Moment& moment) {
  Moment replaced_moment;
  if (const auto& deletion = moment.deletion) {
    deletion->restores ? bookmarks.add(deletion->bookmark, deletion->index)
                       : bookmarks.remove(deletion->bookmark);
    say(fmt::format("{} {}.", deletion->restores ? "Restored" : "Deleted",
                    in_quotes(deletion->bookmark.name)));
    replaced_moment.deletion = {deletion->bookmark, deletion->index, !deletion->restores};
  }
  if (moment.swatch) replaced_moment.swatch = keeper.exchange(*moment.swatch);
  if (moment.follow_limit) replaced_moment.follow_limit = std::exchange(follow_limit, *moment.follow_limit);
  if (moment.view) {
    end_search();
    gestures.stop();
    autopilot_.reset();
    replaced_moment.view = navigator.view();
    navigator.go_to(*moment.view);
    opened_ = navigator.view();
  }
  if (moment.style) {
    replaced_moment.style = std::exchange(style, *moment.style);
    fitted_view_ = navigator.view();
    cycling_ = false;
  }
  end_edit();
  return replaced_moment;
}

void Session::undo() {
  attempt([&] { history_.undo([&](const Moment& moment) { return exchange(moment); }); });
}

void Session::redo() {
  attempt([&] { history_.redo([&](const Moment& moment) { return exchange(moment); }); });
}

void Session::start_errand(std::string label, bool makes_a_file,
                           std::function<Errand::Sequel(Progress&)> work) {
  if (errands.size() >= most_errands) return say("Wait for one of the running jobs to end.");
  attempt([&] { errands.emplace_back(std::move(label), makes_a_file, std::move(work)); });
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

void Session::aim_at_minibrot(double share) {
  attempt([&] {
    deep::require_minibrots(navigator.view().formula());
    aiming_ = aiming_ == share ? std::nullopt : std::optional(share);
    shows_julia_inset_ = false;
  });
}

void Session::end_search() {
  for (Errand& errand : errands) {
    if (errand.label() == search_label) errand.progress().cancel();
  }
}

void Session::go_to_minibrot(double share, std::optional<PixelOffset> pointer) {
  aiming_.reset();
  end_search();
  start_errand(std::string(search_label), false,
               [this, share, pointer, view = navigator.view(),
                resources = resources_for(engine)](Progress& progress) -> Errand::Sequel {
                 const deep::Minibrot found =
                     pointer ? deep::find_minibrot_at(view, *pointer, progress, resources)
                             : deep::find_minibrot(view, progress, resources);
                 return [this, &progress, share, found,
                         to = share < 1 ? deep::part_of_the_way(view, found, share) : found.view] {
                   progress.throw_if_cancelled();
                   go_to(to);
                   say(fmt::format("{} minibrot of period {}, size {}.",
                                   share < 1 ? fmt::format("{:.0f}% of the way to a", 100 * share) : "A",
                                   found.period, BigFloat(found.size, 64).to_digits(3).text()));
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
  keeper.finish();
}

}  // namespace warpbrot::explorer
