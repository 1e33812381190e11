// The library's one way into the render pipeline.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "api/settings.h"
#include "base/progress.h"

namespace warpbrot::api {

struct Drawn {
  std::uint64_t limit = 0;
  std::vector<std::string> warnings;
};

// The buffers have packed rows of the view's size. Either may be null.
Drawn draw(Settings settings, std::uint64_t* counts, std::uint8_t* rgb, Progress& progress);

// At the pixels' centres. The field may lack any array, even the counts.
Drawn draw_field(Settings settings, const FieldSpan& field, Progress& progress);

}  // namespace warpbrot::api
