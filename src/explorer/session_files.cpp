// The part of Session that reads and writes the user's files.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "explorer/file_kinds.h"
#include "explorer/session.h"
#include "io/images/png_writer.h"
#include "io/locations/recipe_text.h"
#include "io/palettes/palette_file.h"
#include "io/palettes/style_file.h"
#include "jobs/picture_job.h"
#include "jobs/poster.h"
#include "model/scenes.h"

namespace warpbrot::explorer {
namespace {

PictureFiles files_for(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  if (kind_of(file) == FileKind::picture) return {.picture = file};
  if (kind_of(file) == FileKind::style) return {.style = file};
  if (ending == ".kfr" || ending == ".toml") return {.location = file};
  throw InputError(in_quotes(file.filename().string()) +
                   " must end in .png, .jpg, .tif, .exr, .kfr, .f3.toml or .json");
}

}  // namespace

void Session::open_file(const std::string& path) {
  attempt([&] { load_file(path); });
}

void Session::load_asking_which(const std::string& path,
                                const std::function<void(const std::string&)>& load) {
  const auto take = [this, path, load](const std::string& name) {
    load(name.empty() ? path : path + ':' + name);
    keeper.note_file(path);
  };
  std::vector<std::string> names = entries_in(path);
  if (names.size() < 2) return take(names.empty() ? "" : names.front());
  entry_choice = {std::move(names), take};
}

void Session::load_file(const std::string& path) {
  const FileKind kind = kind_of(path);
  if (kind == FileKind::palette || kind == FileKind::style)
    return load_colours(path, kind == FileKind::style);
  load_asking_which(path, [this](const std::string& source) {
    open_place(load_place(source, Size{navigator.view().width, navigator.view().height}));
  });
}

void Session::load_colours(const std::string& path, bool whole_style) {
  load_asking_which(path, [this, whole_style](const std::string& source) {
    if (!whole_style) return choose_palette(load_palette(source));
    Recipe styled = recipe();
    const std::vector<std::string> notes = apply_style_file(source, styled);
    history_.record({.style = std::exchange(style, styled.style)});
    fitted_view_ = navigator.view();
    style.palette = keeper.note_palette(style.palette);
    for (const std::string& note : notes) say(note);
  });
}

bool Session::is_free_name(const std::string& name) const {
  return find_named(scenes(), name) == nullptr &&
         std::ranges::count(bookmarks.all(), name, &Bookmark::name) == 0;
}

void Session::add_bookmark(const std::string& name) {
  const std::string stem = trimmed(name).empty()
                               ? "zoom " + BigFloat(navigator.view().zoom, 64).to_digits(3).text()
                               : std::string(trimmed(name));
  attempt([&] {
    bookmarks.load();
    std::string free = stem;
    for (int number = 2; !is_free_name(free); ++number) free = fmt::format("{} ({})", stem, number);
    bookmarks.add({free, recipe()});
    if (reached(Stage::finishing)) thumbnails.take_from(recipe(), {frame_, &frame_->picture});
    say(fmt::format("Bookmarked as {}.", in_quotes(free)));
  });
}

void Session::rename_bookmark(const Bookmark& bookmark, std::string_view name) {
  const std::string wanted(trimmed(name));
  if (wanted == bookmark.name) return;
  if (wanted.empty()) throw InputError("a bookmark needs a name");
  if (!is_free_name(wanted)) throw InputError("a scene or another bookmark has that name");
  attempt([&] { bookmarks.rename(bookmark, wanted); });
}

void Session::remove_bookmark(const Bookmark& bookmark) {
  const auto index = std::ranges::find(bookmarks.all(), bookmark) - bookmarks.all().begin();
  const Moment::Deletion deletion{bookmark, static_cast<std::size_t>(index), true};
  attempt([&] {
    bookmarks.remove(deletion.bookmark);
    history_.record({.deletion = deletion});
    say(fmt::format("Deleted {}. Undo brings it back.", in_quotes(deletion.bookmark.name)));
  });
}

EngineOptions Session::engine_for_files() const {
  EngineOptions options = engine;
  options.kernel.reset();
  return options;
}

bool Session::shows_settled(const Recipe& wanted) const {
  return frame_ && frame_->stage == Stage::settled && frame_->request.recipe == wanted;
}

void Session::save() {
  const Recipe wanted = recipe();
  start_errand("saving", true,
               [this, wanted, options = engine_for_files(),
                frame = shows_settled(wanted) ? frame_ : nullptr](Progress& progress) -> Errand::Sequel {
                 OutputFile file("warpbrot.png");
                 if (frame) {
                   file.write(encode_png(frame->picture, png_texts_for(wanted)));
                 } else {
                   const Plan plan = make_plan(wanted, options, progress);
                   Recipe fitted = wanted;
                   fit_colours(fitted, plan, progress);
                   Poster(fitted, false).write(plan, options.threads, file, nullptr, progress);
                 }
                 return [this, name = file.commit_numbered()] {
                   keeper.note_file(name);
                   say("Saved " + name.string());
                 };
               });
}

void Session::write_asking_first(const std::filesystem::path& file, std::function<void()> write) {
  if (is_running(file.string())) throw InputError(in_quotes(file.string()) + " is being made already");
  { const OutputFile trial(file); }  // so that a bad path is marked in its field
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) return write();
  overwrite = {file, std::move(write)};
}

void Session::answer_overwrite(bool replace) {
  if (const auto asked = std::exchange(overwrite, std::nullopt); asked && replace) asked->go_on();
}

void Session::save_as(const Recipe& wanted, const std::filesystem::path& file) {
  if (files_for(file).picture) FormatChoice().format_for(file).require_fit(wanted);
  write_asking_first(file, [this, wanted, file] { start_picture(wanted, file); });
}

void Session::start_picture(const Recipe& wanted, const std::filesystem::path& file) {
  const PictureOrder order{
      .settings = {wanted, engine_for_files()}, .files = files_for(file), .work = {.resume = false}};
  const bool at_hand = file_type_by_ending(file) == FileType::png && shows_settled(wanted);
  start_errand(file.string(), true,
               [this, order, file, frame = at_hand ? frame_ : nullptr](Progress& progress) -> Errand::Sequel {
                 WarningKeeper listener;
                 if (frame) {
                   OutputFile output(file);
                   output.write(encode_png(frame->picture, png_texts_for(order.settings.recipe)));
                   output.commit();
                 } else {
                   make_picture(
                       order, [](const PictureResult&) { return std::string(); }, listener, progress);
                 }
                 return [this, file, warnings = listener.warnings] {
                   for (const std::string& warning : warnings) say(warning);
                   keeper.note_file(file);
                   say("Saved " + file.string());
                 };
               });
}

void Session::make_video(const Video& video) {
  const FilmOrder order = video.order(engine_for_files());
  video_format(order.output, {video.view.view.width, video.view.view.height}, order.fps, order.path.frames());
  write_asking_first(order.output, [this, order] {
    start_errand(order.output, true, [this, order](Progress& progress) -> Errand::Sequel {
      WarningKeeper listener;
      make_film(
          order, [](const FilmResult&) { return std::string(); }, listener, progress);
      return [this, output = order.output, warnings = listener.warnings] {
        for (const std::string& warning : warnings) say(warning);
        say("Saved " + output);
      };
    });
  });
}

}  // namespace warpbrot::explorer
