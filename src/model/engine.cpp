#include "model/engine.h"

#include <fmt/format.h>

#include "fractal/trackers.h"

namespace warpbrot {

Channels Job::channels() const {
  Channels wanted = colouring ? colouring->shader.shading.channels() : Channels();
  if (adaptive_samples > 0) wanted = wanted | Channels::tracked();
  for (const Layer& layer : layers) wanted = wanted | layer.keep.channels();
  for (const Layer& layer : layers) {
    const auto* stored = std::get_if<FieldSpan>(&layer.source);
    for (int i = 0; stored != nullptr && i < channel_count; ++i) {
      if (wanted.has(i) && !stored->channels().has(i))
        throw InputError(fmt::format("the stored field lacks the channel '{}'", channel_names[i]));
    }
  }
  return channels_computed_for(wanted);
}

}  // namespace warpbrot
