#include "jobs/recolouring.h"

#include <algorithm>
#include <memory>

#include "base/stopwatch.h"
#include "base/tiling.h"
#include "colour/colours.h"
#include "cpu/cpu_engine.h"
#include "model/fit.h"
#include "render/census.h"

namespace warpbrot {
namespace {

class Recolourer {
 public:
  Recolourer(const Recipe& recipe, const StoredField& field, int threads)
      : recipe_(recipe), field_(field), engine_(threads), colours_(recipe.style) {}

  // In bands, so that memory is bounded and the samples are still in cache when they are shaded.
  StageTimes render(const Patch& patch, const PictureTargets& to, Progress& progress) {
    const int band_rows = rows_in_a_band();
    StageTimes times;
    for (int done = 0; done < patch.height;) {
      progress.throw_if_cancelled();
      // Bands end where chunks do, or those would be read twice.
      const int rows = std::min(band_rows - (patch.y + done) % band_rows, patch.height - done);
      std::vector<FieldSpan> samples(recipe_.samples);
      for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] = to.samples.empty() ? scratch(i, band_rows) : to.samples[i].from(0, done);

      Stopwatch clock;
      field_.read(patch.y + done, rows, samples, engine_.pool());
      times.iterate_ms += clock.lap_ms();
      Job job{{},
              patch.part(0, done, patch.width, rows),
              {},
              Colouring{colours_.shader(recipe_.view), to.rgb.from(0, done)}};
      for (const FieldSpan& sample : samples) job.layers.push_back({sample});
      job.layers.front().keep = to.centres.from(0, done);
      engine_.run(job, progress);
      times.colour_ms += clock.ms();
      progress.advance(job.patch.size() * samples.size());
      done += rows;
    }
    return times;
  }

 private:
  int rows_in_a_band() {
    const int chunk = field_.rows_in_a_chunk();
    const int rows_of_many_samples = (1 << 18) / recipe_.samples / recipe_.view.width;
    // A few chunks for each thread, unless they are huge.
    const int chunks = std::min(4 * engine_.pool().size(), 32 * rows_of_many_samples / chunk);
    return chunk * std::max({1, chunks, rows_of_many_samples / chunk});
  }

  FieldSpan scratch(std::size_t sample, int rows) {
    if (sample == scratch_.size())
      scratch_.emplace_back(recipe_.view.width, std::min(rows, recipe_.view.height),
                            recipe_.style.shading.channels());
    return scratch_[sample].span();
  }

  Recipe recipe_;
  const StoredField& field_;
  cpu::CpuEngine engine_;
  Colours colours_;
  std::vector<Field> scratch_;
};

// The points of census_of(), without holding the whole field.
Census census_from_rows(const StoredField& field, const Shading& shading, int threads) {
  constexpr int side = census_side;
  const View& view = field.recipe().view;
  ThreadPool pool(threads);
  Field row(view.width, 1, field.channels());
  Field points(side, side, field.channels());
  const FieldSpan row_span = row.span();
  for (int y = 0; y < side; ++y) {
    field.read(census_row(view, y), 1, {&row_span, 1}, pool);
    for (int x = 0; x < side; ++x) {
      Sample sample = row_span.read(census_column(view, x));
      for (const Channel channel : {Channel::distance_x, Channel::distance_y})
        sample[channel] *= static_cast<float>(side) / static_cast<float>(view.height);
      points.span().write(y * side + x, sample);
    }
  }
  View square = view;
  square.width = square.height = side;
  Census census = census_of(points.span(), square, shading);
  if (!field.channels().has(Channel::distance_x | Channel::distance_y)) census.nearness.clear();
  return census;
}

}  // namespace

std::optional<std::string> why_field_is_no_use(const StoredField& field, const Recipe& recipe) {
  if (field.is_empty()) return "it holds colours but no field";
  Recipe stored = field.recipe();
  stored.style = recipe.style;
  if (stored == recipe) return std::nullopt;
  if (stored.view != recipe.view) return "the view is not the stored one";
  return stored.precision != recipe.precision ? "the precision is not the stored one"
                                              : "the samples are not the stored ones";
}

Census census_of_stored(const StoredField& field, const Shading& shading, int threads) {
  if (!field.census()) return census_from_rows(field, shading, threads);
  Census census = *field.census();
  if (!shading.has_texture()) census.textures.clear();
  return census;
}

void fit_to_stored(Style& style, const StoredField& field, const Census& census) {
  // Colours that are left alone are kept exactly, and so is a census that came from another view.
  if (style != field.recipe().style && style.census == field.census()) style.census.reset();
  if (needs_census(style)) style = fitted_to(style, census);
}

PictureSource recolouring_source(const Recipe& recipe, const StoredField& field, int threads) {
  const auto recolourer = std::make_shared<Recolourer>(recipe, field, threads);
  return {[samples = recipe.samples](bool /*with_counts*/) { return static_cast<std::uint64_t>(samples); },
          [recolourer](const Patch& patch, const PictureTargets& to, Progress& progress) {
            return recolourer->render(patch, to, progress);
          }};
}

}  // namespace warpbrot
