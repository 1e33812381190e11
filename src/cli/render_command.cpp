#include <fmt/core.h>
#include <fmt/format.h>

#include <memory>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "core/memory.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "io/location_output.h"
#include "io/npy_writer.h"
#include "io/output_set.h"
#include "io/png_writer.h"
#include "lab/facts.h"
#include "render/pipeline.h"

namespace warpbrot::cli {
namespace {

struct RenderFlags {
  Text place, output, counts, json, location;
  PictureFlags picture;
};

struct Times {
  double plan_ms = 0;
  StageTimes stages;
  double encode_ms = 0;
  double write_ms = 0;
  double total_ms = 0;
};

void refuse_other_formats(const std::filesystem::path& output) {
  const std::string extension = lower_case(output.extension().string());
  for (const char* other :
       {".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".exr", ".ppm", ".svg", ".pdf", ".mp4"}) {
    if (extension == other)
      throw InputError(fmt::format("render writes PNG, so {} must end in .png", in_quotes(output.string())));
  }
}

void refuse_what_cannot_fit(const View& view, bool with_counts) {
  require_png_fits(view.width, view.height);
  constexpr double png_bytes_per_pixel = 12;  // the image, its filtered copy, and two of the compressed one
  require_memory(static_cast<double>(whole(view).size()) * (png_bytes_per_pixel + (with_counts ? 8 : 0)),
                 fmt::format("a {}x{} picture", view.width, view.height));
}

std::string json_report(const RenderFlags& flags, const Recipe& recipe, const Plan& plan,
                        const Times& times) {
  const bool on_gpu = plan.engine->backend() == Backend::cuda;
  const auto gpu_only = [on_gpu](double ms) { return on_gpu ? lab::Value(ms) : lab::Value(); };
  lab::Facts facts{{"schema", 1},
                   {"output", *flags.output},
                   {"backend", name_of(plan.engine->backend())},
                   {"device", plan.engine->description()},
                   {"reason", plan.reason},
                   {"kernel", info(plan.method.kernel).name},
                   {"precision", info(plan.method.precision).name},
                   {"shortcuts", plan.method.shortcuts && info(plan.method.kernel).has_shortcuts},
                   {"samples", recipe.samples},
                   {"palette", recipe.style.palette.name}};
  facts.nest("view", lab::view_facts(recipe.view));
  facts.nest("ms", {{"plan", times.plan_ms - plan.startup_ms},
                    {"gpu_startup", plan.startup_ms > 0 ? lab::Value(plan.startup_ms) : lab::Value()},
                    {"iterate", times.stages.iterate_ms},
                    {"colour", times.stages.colour_ms},
                    {"download", gpu_only(times.stages.download_ms)},
                    {"encode", times.encode_ms},
                    {"write", times.write_ms},
                    {"total", times.total_ms}});
  return lab::to_json(facts);
}

void render(const RenderFlags& flags) {
  const Stopwatch total;
  if (!flags.output && (!flags.location || flags.counts || flags.json))
    throw InputError("warpbrot render needs -o FILE.png");
  Recipe recipe = flags.picture.recipe(flags.place);
  const EngineOptions options = flags.picture.engine.read();
  const View& view = recipe.view;
  if (flags.output) refuse_other_formats(*flags.output);
  if (flags.output) refuse_what_cannot_fit(view, flags.counts.has_value());

  Progress& progress = command_progress();
  OutputSet outputs;
  OutputFile* const png = outputs.open(flags.output);
  OutputFile* const counts = outputs.open(flags.counts);
  OutputFile* const json = outputs.open(flags.json);
  const LocationOutput location(outputs, flags.location);

  Times times;
  Stopwatch stage;
  if (flags.picture.view.automatic_iterations()) {
    const ProgressBar bar(progress, "choosing the limit");
    choose_iterations(recipe, options, progress);
  }
  location.write(recipe);
  if (png == nullptr) return outputs.commit();
  const Plan plan = [&] {
    const ProgressBar bar(progress, "reference orbit");
    return make_plan(recipe, options, progress);
  }();
  for (const std::string& warning : plan.warnings) warn(warning);
  if (!options.required_backend())
    note(fmt::format("using {}: {}", name_of(plan.engine->backend()), plan.reason));
  times.plan_ms = stage.lap_ms();

  Image image(view.width, view.height);
  Field centres = counts != nullptr ? Field(view.width, view.height, Detail::counts) : Field();
  {
    const Pipeline pipeline(recipe, plan.method, plan.footing);
    progress.begin(whole(view).size() * pipeline.samples_per_pixel(counts != nullptr));
    const ProgressBar bar(progress, "rendering");
    times.stages = pipeline.render(*plan.engine, whole(view), image.span(), centres.span(), progress);
  }

  stage.lap_ms();
  const std::string encoded = encode_png(image, png_texts_for(recipe));
  times.encode_ms = stage.lap_ms();
  png->write(encoded);
  png->finish();
  if (counts != nullptr) NpyWriter(*counts, view).append(centres.count);
  times.write_ms = stage.lap_ms();
  times.total_ms = total.ms();
  if (json != nullptr) json->write(json_report(flags, recipe, plan, times));
  progress.throw_if_cancelled();
  outputs.commit();

  if (outputs.uses_standard_output()) return;
  print_result(fmt::format("{}: {}x{}, {} iterations, {} {} on {} ({}), {}\n", *flags.output, view.width,
                           view.height, view.iterations, info(plan.method.kernel).name,
                           info(plan.method.precision).name, name_of(plan.engine->backend()),
                           plan.engine->description(), duration_text(total.ms() / 1000)));
}

}  // namespace

Command render_command() {
  const auto flags = std::make_shared<RenderFlags>();
  const Options own{
      PictureFlags::place_option(flags->place),
      {"-o,--output", &flags->output, "FILE.png", "the picture, which carries its own view and colours"},
      {"--save-location", &flags->location, "FILE",
       "the view as a .kfr or .f3.toml file; -o may then be left out"},
      {"--counts", &flags->counts, "FILE.npy", "each pixel's escape count, as a NumPy array"},
      {"--json", &flags->json, "FILE", "what was chosen and the time of each stage; - is standard output"}};
  return {"render",
          "Draw a place to a PNG file",
          own + flags->picture.options(),
          [flags] { render(*flags); },
          {}};
}

}  // namespace warpbrot::cli
