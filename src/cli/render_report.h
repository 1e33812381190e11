// What `warpbrot render` says about a picture.
#pragma once

#include "jobs/picture_job.h"
#include "lab/bench/facts.h"

namespace warpbrot::cli {

// For --json. The order must have a picture.
lab::Facts picture_facts(const PictureOrder& order, const PictureResult& result, double total_ms);

// For standard output.
std::string picture_summary(const PictureOrder& order, const PictureResult& result);

}  // namespace warpbrot::cli
