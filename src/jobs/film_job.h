// One film, from its path to a video or a folder of frames, keeping what is finished on the way.
#pragma once

#include "io/video/video_encoder.h"
#include "jobs/film_path.h"
#include "jobs/resuming.h"

namespace warpbrot {

struct FilmOrder {
  FilmPath path;
  // What the first release made of the same command, but for the limit and the fit, if it took that command.
  // Work that it began is finished so.
  std::optional<ZoomPath> released_path;
  std::string output;  // a video, or a folder
  std::optional<std::string> report = {};
  std::optional<std::string> fields = {};  // a folder that keeps them
  double fps = 30;
  std::optional<VideoQuality> quality = {};
  bool exact = false;
  bool automatic_iterations = false;
  EngineOptions engine = {};
  WorkOptions work = {};
};

struct FilmResult {
  FilmPath path;
  std::optional<Plan> plan = {};  // empty if every frame was kept
  bool exact = false;
  std::filesystem::path folder = {};
  std::size_t frames_made = 0;
  std::optional<int> fields_made = {};  // both empty unless fields are kept
  std::optional<int> fields_read = {};
  double plan_ms = 0;
  double making_ms = 0;
  bool used_standard_output = false;
};

// `report` is called last of all, for the text of the file of that name, if there is one.
FilmResult make_film(const FilmOrder& order, const std::function<std::string(const FilmResult&)>& report,
                     Listener& listener, Progress& progress);

}  // namespace warpbrot
