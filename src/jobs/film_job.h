// One film, from its path to a video or a folder of frames, keeping what is finished on the way.
#pragma once

#include "jobs/resuming.h"
#include "jobs/zoom_path.h"

namespace warpbrot {

struct FilmOrder {
  ZoomPath path;
  // What the first release made of the same command, but for the limit. Work that it began is finished so.
  ZoomPath released_path;
  std::string output;  // a video, or a folder
  std::optional<std::string> report = {};
  double fps = 30;
  bool exact = false;
  bool automatic_iterations = false;
  EngineOptions engine = {};
  WorkOptions work = {};
};

struct FilmResult {
  ZoomPath path;
  std::optional<Plan> plan = {};  // empty if every frame was kept
  bool exact = false;
  std::filesystem::path folder = {};
  std::size_t frames_made = 0;
  double plan_ms = 0;
  double making_ms = 0;
  bool used_standard_output = false;
};

// `report` is called last of all, for the text of the file of that name, if there is one.
FilmResult make_film(const FilmOrder& order, const std::function<std::string(const FilmResult&)>& report,
                     Listener& listener, Progress& progress);

}  // namespace warpbrot
