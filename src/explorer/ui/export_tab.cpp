#include "explorer/ui/export_tab.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfloat>

#include "base/text.h"
#include "explorer/ui/panels.h"
#include "io/images/picture_format.h"
#include "io/locations/command_text.h"

namespace warpbrot::explorer {
namespace {

struct Preset {
  std::string_view name;
  int times_the_window;
  Size size = {};
};

constexpr auto presets = std::to_array<Preset>({{"As the window", 1},
                                                {"Twice the window", 2},
                                                {"4 times the window", 4},
                                                {"8 times the window", 8},
                                                {"HD, 720p", 0, {1280, 720}},
                                                {"Full HD, 1080p", 0, {1920, 1080}},
                                                {"4K", 0, {3840, 2160}},
                                                {"8K", 0, {7680, 4320}},
                                                {"Square", 0, {4096, 4096}},
                                                {"Phone, upright", 0, {1080, 1920}},
                                                {"A4 at 300 dpi", 0, {3508, 2480}},
                                                {"A3 at 300 dpi", 0, {4961, 3508}},
                                                {"A2 upright at 300 dpi", 0, {4961, 7016}}});

void choose_number(const char* name, std::string_view tip, int& value, std::initializer_list<int> choices) {
  choose(name, tip, std::to_string(value), [&](const Offer& picked) {
    for (const int choice : choices) {
      if (picked(std::to_string(choice))) value = choice;
    }
  });
}

// Empty unless one was picked.
std::optional<bool> choose_between(const char* name, std::string_view tip, bool now, std::string_view no,
                                   std::string_view yes) {
  std::optional<bool> answer;
  choose(name, tip, now ? yes : no, [&](const Offer& picked) {
    if (picked(no)) answer = false;
    if (picked(yes)) answer = true;
  });
  return answer;
}

void show_time(Session& session, const ExportClock::Export& wanted) {
  ExportClock& clock = session.export_clock;
  // A trial beside a running job would slow it, and be slowed by it.
  const bool at_rest = session.reached(Stage::settled) && session.errands.empty();
  const std::optional<double> seconds = clock.seconds_for(wanted, session.engine_for_files(), at_rest);
  row_label("Time");
  if (seconds)
    show(*seconds < 1 ? "under a second" : "about " + rough_duration(*seconds));
  else
    show(clock.has_failed() ? "unknown" : "...");
  explain("Time", "From timing small copies, once the view has settled.");
}

void copy_command(Session& session, const std::string& command) {
  SDL_SetClipboardText(command.c_str());
  session.say("Copied the command.");
}

// The button that makes it, and beside it the one that copies its command.
void make_or_copy(Entry& file, const char* name, const std::function<void()>& make,
                  const std::function<void()>& copy) {
  ImGui::Spacing();
  const float half = share_of_row(2);
  if (main_button(name, "Makes it in the background, while you go on exploring.", half)) file.submit(make);
  ImGui::SameLine();
  if (button("Copy command", "The command that makes the same file, here or on a faster machine.", half))
    file.submit(copy);
  file.show_fault();
}

}  // namespace

Size ExportTab::size(const View& view) const {
  const Output& output = is_video_ ? video_ : picture_;
  Size wanted = output.typed;
  if (output.preset < presets.size()) {
    const auto& [name, times, fixed] = presets[output.preset];
    wanted = times == 0 ? fixed : Size{view.width * times, view.height * times};
  }
  const auto possible = [&](int side) {
    const int pixels = std::min(side, limits::side);
    return is_video_ ? pixels + pixels % 2 : pixels;  // codecs want even sides
  };
  return {possible(wanted.width), possible(wanted.height)};
}

void ExportTab::size_controls(Output& output, const View& view) {
  choose("Size", "The window's shape, or a common one. The frame on the picture shows what is kept.",
         output.preset < presets.size() ? presets[output.preset].name : "As typed", [&](const Offer& picked) {
           for (std::size_t preset = 0; preset < presets.size(); ++preset) {
             if (picked(presets[preset].name)) output.preset = preset;
           }
         });
  const Size now = size(view);
  row_label("Pixels");
  size_field_.edit("Pixels", "Width x height, or a width alone to keep this shape.",
                   fmt::format("{} x {}", now.width, now.height), [&](const std::string& typed) {
                     std::string text = replaced(lower_case(typed), " ", "");
                     if (text.find('x') == std::string::npos) {
                       const auto width =
                           static_cast<double>(parse_whole(text, "the width", 1, limits::side));
                       text += fmt::format("x{}", std::max(1L, std::lround(width * now.height / now.width)));
                     }
                     output.typed = parse_size(text, "the size");
                     output.preset = presets.size();
                   });
  choose_number("Samples", "For each pixel. More give smoother edges, and take that much longer.",
                output.samples, {1, 2, 4, 9, 16, 25, 64});
}

void ExportTab::file_controls(Desk desk, Output& output) {
  Entry& file = output.file;
  const FileKind kind = is_video_ ? FileKind::video : FileKind::picture;
  if (kind_of(trimmed(file.text)) == kind) output.ending = ending_of(trimmed(file.text));
  const auto endings = is_video_ ? std::vector{".mp4", ".mkv", ".mov", ".webm", ".gif"}
                                 : std::vector{".png", ".jpg", ".tif", ".exr"};
  choose("Format",
         is_video_ ? "The kind of video, which ffmpeg encodes."
                   : "All keep the place and the colours. An .exr can be recoloured without iterating.",
         output.ending, [&](const Offer& picked) {
           for (const char* each : endings) {
             if (picked(each)) file = {with_ending(file.text, each)};
           }
         });
  row_label("File");
  ImGui::SetNextItemWidth(-dp(36));
  file.edit("File", "Without a folder, it goes into the one that Warpbrot was started in.");
  ImGui::SameLine();
  if (button("...", "Choose the folder and the name.", dp(30)))
    desk.panels.dialogs.pick_name(file.text, kind, [&file](const std::string& path) { file = {path}; });
}

void ExportTab::picture(Desk desk, const Recipe& recipe) {
  Session& session = desk.session;
  file_controls(desk, picture_);
  show_time(session, recipe);
  const auto path = [&] {
    std::filesystem::path file = picture_.path();
    if (!file_type_by_ending(file)) throw InputError("a picture's name must end in .png, .jpg, .tif or .exr");
    return file;
  };
  make_or_copy(
      picture_.file, "Export picture", [&] { session.save_as(recipe, path()); },
      [&] { copy_command(session, render_command_for(recipe, path().string())); });
}

void ExportTab::tour_stops(const Session& session) {
  const std::vector<Bookmark>& all = session.bookmarks.all();
  heading("Bookmarks to visit");
  show_wrapped(all.size() < 2 ? "Bookmark two views or more with B first." : "Tick two or more, in order.",
               ink::faint);
  for (const Bookmark& bookmark : all) {
    const auto stop = std::ranges::find(stops_, bookmark.name);
    bool is_on = stop != stops_.end();
    const std::string label =
        is_on ? fmt::format("{}. {}", stop - stops_.begin() + 1, bookmark.name) : bookmark.name;
    ImGui::PushID(&bookmark);
    if (ImGui::Checkbox("##stop", &is_on))
      is_on ? stops_.push_back(bookmark.name) : static_cast<void>(stops_.erase(stop));
    explain(bookmark.name, "They are visited in the order in which you tick them.");
    ImGui::SameLine();
    show(elided(label, ImGui::GetContentRegionAvail().x));
    ImGui::PopID();
  }
}

void ExportTab::video(Desk desk, const Recipe& recipe) {
  Session& session = desk.session;
  is_tour_ =
      choose_between(
          "Route", "From the whole set to this view, or from bookmark to bookmark, each in its own colours.",
          is_tour_, "Zoom in to this view", "Through bookmarks")
          .value_or(is_tour_);
  Video wanted{.view = recipe, .stops = {}, .fps = fps_, .output = {}};
  if (!is_tour_) {
    wanted.fits_colours = fits_colours_.value_or(session.style.fitted.contains("density"));
    if (const auto fits = choose_between("Colours",
                                         "A deep view's own density leaves the first frames flat. Fitting "
                                         "shows them all well, but may change the last.",
                                         wanted.fits_colours, "As they are now", "Fitted to the zoom"))
      fits_colours_ = fits;
  }
  const std::vector<Bookmark>& all = session.bookmarks.all();
  std::erase_if(stops_,
                [&](const std::string& name) { return std::ranges::count(all, name, &Bookmark::name) == 0; });
  // As on the command line, a name means the newest bookmark that has it.
  for (const std::string& name : is_tour_ ? stops_ : std::vector<std::string>())
    wanted.stops.push_back(*std::ranges::find(all.rbegin(), all.rend(), name, &Bookmark::name));
  wanted.seconds = seconds_.value_or(wanted.usual_seconds());
  row_label("Seconds");
  seconds_field_.edit("Seconds", "The video's length. Leave it empty for two doublings of the zoom a second.",
                      fmt::format("{:g}", wanted.seconds), [&](const std::string& text) {
                        seconds_ = trimmed(text).empty()
                                       ? std::nullopt
                                       : std::optional(parse_real(trimmed(text), "the length", 0.1, 36000));
                      });
  choose_number("Frame rate", "Frames a second.", fps_, {15, 24, 25, 30, 50, 60});
  file_controls(desk, video_);
  const bool has_route = !is_tour_ || wanted.stops.size() >= 2;
  // Only the ending counts, so typing a name does not start a new trial.
  wanted.output = "video" + video_.ending;
  if (has_route) {
    show_time(session, wanted);
  } else {
    row_label("Time");  // so that ticking a bookmark does not move the list
    show("-");
  }
  // A fault of the route is not the file's, whose field would be marked.
  const auto with_route = [&](const std::function<void()>& action) {
    if (!session.attempt([&] { static_cast<void>(wanted.order({})); })) return;
    wanted.output = video_.path();
    action();
  };
  ImGui::BeginDisabled(!has_route);
  make_or_copy(
      video_.file, "Make video", [&] { with_route([&] { session.make_video(wanted); }); },
      [&] { with_route([&] { copy_command(session, wanted.command()); }); });
  ImGui::EndDisabled();
  if (is_tour_) tour_stops(session);
}

void ExportTab::build(Desk desk) {
  const float half = share_of_row(2);
  if (button("Picture", "One picture of this view.", half, !is_video_)) is_video_ = false;
  ImGui::SameLine();
  if (button("Video", "A zoom to this view, or a tour of bookmarks.", half, is_video_)) is_video_ = true;
  Output& output = is_video_ ? video_ : picture_;
  const View& view = desk.session.navigator.view();
  heading("Frame");
  size_controls(output, view);
  Recipe recipe = cropped_to(desk.session.recipe(), size(view));
  recipe.samples = output.samples;
  heading("Output");
  is_video_ ? video(desk, recipe) : picture(desk, recipe);
}

}  // namespace warpbrot::explorer
