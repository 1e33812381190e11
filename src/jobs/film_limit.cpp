#include "jobs/film_limit.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "model/geometry.h"

namespace warpbrot {

AutomaticLimit limit_for_all_frames(const ZoomPath& path, const AutomaticLimit& last,
                                    const EngineOptions& options, Progress& progress) {
  const int end = path.frames - path.held - 1;
  std::map<int, AutomaticLimit> surveyed{{end, last}};
  const auto has_escapes = [&](int index) {
    if (!surveyed.contains(index))
      surveyed.emplace(index, survey_limit(path.frame(index), options, progress));
    return surveyed.at(index).has_escapes;
  };
  const bool zooms_in = log2_spacing(path.frame(0).view) > log2_spacing(path.last.view);
  const int deepest = zooms_in ? end : 0;

  // Counts rise with depth, until the frames lie inside the set. So the last that does not needs the most.
  int outside = end - deepest;
  if (!has_escapes(deepest) && has_escapes(outside)) {
    for (int inside = deepest; std::abs(inside - outside) > 1;) {
      const int middle = (inside + outside) / 2;
      (has_escapes(middle) ? outside : inside) = middle;
    }
  } else if (has_escapes(deepest)) {
    // But a zoom may also pass close by a minibrot, and leave it behind.
    constexpr int stretches = 4;
    for (int i = 0; i <= stretches; ++i) has_escapes(end * i / stretches);
  }
  const auto need = [](const auto& frame) {
    return std::pair(frame.second.has_escapes, frame.second.iterations);
  };
  return std::ranges::max_element(surveyed, {}, need)->second;
}

}  // namespace warpbrot
