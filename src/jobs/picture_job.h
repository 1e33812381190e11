// One picture, from its settings to its files: in memory, in strips, or resumably through a work folder.
#pragma once

#include "deep/minibrot.h"
#include "io/images/picture_format.h"
#include "io/locations/released_reading.h"
#include "jobs/resuming.h"
#include "model/settings.h"
#include "render/verify.h"

namespace warpbrot {

// They are replaced together or not at all. Without `picture`, nothing is drawn.
struct PictureFiles {
  std::optional<std::string> picture = {};
  std::optional<std::string> counts = {};
  std::optional<std::string> report = {};
  std::optional<std::string> location = {};
  std::optional<std::string> style = {};
};

struct PictureOrder {
  Settings settings;
  PictureFiles files;
  FormatChoice format = {};
  // PLACE. If it is an EXR of these very samples, it is recoloured and nothing is iterated.
  std::optional<std::string> field = {};
  WorkOptions work = {};
  bool go_to_minibrot = false;
  int pixels_to_verify = 0;
  double pictures = 1;  // like this one, that the process will draw
  ReleasedReading released = {};
};

struct PictureResult {
  Recipe recipe;
  PictureFormat format = {};
  std::optional<Plan> plan = {};  // empty if kept strips or a stored field were all that was needed
  bool recoloured = false;        // if so, `stages.iterate_ms` went on reading the field
  std::optional<deep::Minibrot> minibrot = {};
  std::optional<Verification> verification = {};
  // If it went through a work folder.
  std::filesystem::path folder = {};
  std::optional<Shard> shard = {};
  int strips = 0;
  int strips_made = 0;
  bool used_standard_output = false;

  double plan_ms = 0;
  std::optional<double> fit_ms = {};
  StageTimes stages = {};
  std::optional<double> encode_ms = {};
  std::optional<double> write_ms = {};
  double drawn_ms = 0;  // from the start until the picture, or the shard's share of it, was done
};

// `report` is called once, last of all, and its text goes to the file of that name, if there is one.
PictureResult make_picture(const PictureOrder& order,
                           const std::function<std::string(const PictureResult&)>& report, Listener& listener,
                           Progress& progress);

}  // namespace warpbrot
