// One iteration limit for a whole zoom.
#pragma once

#include "jobs/zoom_path.h"
#include "render/plan.h"

namespace warpbrot {

// The highest that any of a few frames needs. `last` is the last frame's. It has given up only if all did.
AutomaticLimit limit_for_all_frames(const ZoomPath& path, const AutomaticLimit& last,
                                    const EngineOptions& options, Progress& progress);

}  // namespace warpbrot
