#include "cli/render_job.h"

#include <fmt/format.h>

#include <optional>

#include "base/stopwatch.h"
#include "base/text.h"
#include "cli/console.h"
#include "deep/minibrot.h"
#include "io/images/npy_writer.h"
#include "io/images/png_writer.h"
#include "io/locations/location_output.h"
#include "io/locations/recipe_text.h"
#include "jobs/poster.h"
#include "render/pipeline.h"
#include "render/verify.h"

namespace warpbrot::cli {
namespace {

void refuse_other_formats(const std::filesystem::path& output) {
  const std::string extension = lower_case(output.extension().string());
  for (const char* other :
       {".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".exr", ".ppm", ".svg", ".pdf", ".mp4"}) {
    if (extension == other)
      throw InputError(fmt::format("render writes PNG, so {} must end in .png", in_quotes(output.string())));
  }
}

struct Outputs {
  Outputs(const RenderFlags& flags, const Text& picture, const Text& report,
          const std::filesystem::path& scratch = {})
      : set(scratch),
        png(set.open(picture)),
        counts(set.open(flags.counts)),
        json(set.open(report)),
        location(set, flags.location) {}

  OutputSet set;
  OutputFile* png;
  OutputFile* counts;
  OutputFile* json;
  LocationOutput location;
};

class RenderJob {
 public:
  RenderJob(const RenderFlags& flags, const Text& place, const Text& output, std::optional<std::size_t> among)
      : flags_(flags),
        output_(output),
        report_(among ? std::nullopt : flags.json),
        pictures_(static_cast<double>(among.value_or(1))),
        recipe_(flags.settings.recipe(place)),
        options_(flags.settings.engine()),
        shard_(flags.work.shard()),
        to_verify_(flags.verify ? static_cast<int>(parse_whole(*flags.verify, "--verify", 1, 1'000'000))
                                : 0) {
    if (output) refuse_other_formats(*output);
  }

  lab::Facts run() {
    outputs_.emplace(flags_, output_, report_);
    choose_view();
    if (output_) draw();
    if (to_verify_ > 0) verify();
    outputs_->location.write(recipe_);
    lab::Facts facts = output_ ? report() : lab::Facts();
    if (outputs_->json != nullptr) outputs_->json->write(lab::to_json(facts));
    progress_.throw_if_cancelled();
    outputs_->set.commit();
    if (folder_ && !shard_) folder_->remove();
    if (!outputs_->set.uses_standard_output() && flags_.json != "-") print_result(result_);
    if (verification_ && verification_->wrong > 0)
      throw Error(fmt::format("{} of {} sampled pixels have a wrong count", verification_->wrong,
                              verification_->checked));
    return facts;
  }

 private:
  void choose_view() {
    const auto choose_limit = [&] {
      if (!flags_.settings.automatic_iterations()) return;
      const ProgressBar bar(progress_, "choosing the limit");
      choose_iterations(recipe_, options_, progress_);
    };
    choose_limit();
    if (!flags_.minibrot) return;
    {
      const ProgressBar bar(progress_, "looking for a minibrot");
      minibrot_ = deep::find_minibrot(recipe_.view, progress_);
    }
    recipe_.view = minibrot_->view;
    result_ += fmt::format("minibrot: period {}, size {}, --re={} --im={} --zoom {}\n", minibrot_->period,
                           minibrot_->size.text(), recipe_.view.re.text(), recipe_.view.im.text(),
                           recipe_.view.zoom.text());
    choose_limit();
  }

  const Plan& plan() {
    if (plan_) return *plan_;
    plan_ = announced_plan(options_, progress_,
                           [&] { return make_plan(recipe_, options_, progress_, pictures_); });
    plan_ms_ = total_.ms();
    return *plan_;
  }

  void draw() {
    const Poster poster(recipe_, flags_.counts.has_value());
    const bool is_file = !outputs_->png->target().empty();
    if (!is_file && !flags_.work.work && (shard_ || flags_.work.assemble))
      throw InputError("the output is not a file, so name a folder for the strips with --work");
    if (!flags_.work.no_resume && (is_file || flags_.work.work))
      folder_ = flags_.work.folder_for(*output_, poster.identity());
    if (folder_ &&
        !(poster.is_large() || folder_->pairs() || shard_ || flags_.work.assemble || flags_.work.work))
      folder_.reset();

    if (folder_) {
      keeping_work(*folder_, [&] { draw_resumably(poster); });
    } else if (poster.is_large()) {
      const Plan& chosen = plan();
      const ProgressBar bar(progress_, "rendering");
      stages_ = poster.write(chosen, options_.threads, *outputs_->png, outputs_->counts, progress_);
    } else {
      draw_in_memory();
    }
    if (shard_) return;
    const View& view = recipe_.view;
    const std::string how =
        !plan_ ? "assembled"
               : fmt::format("{} {} on {} ({})", info(plan_->method.kernel).name,
                             info(plan_->method.precision).name, name_of(plan_->engine->backend()),
                             plan_->engine->description());
    result_ += fmt::format("{}: {}x{}, {} iterations, {}, {}\n", *output_, view.width, view.height,
                           view.iterations, how, duration_text(total_.ms() / 1000));
  }

  void draw_in_memory() {
    const View& view = recipe_.view;
    const Plan& chosen = plan();
    Image image(view.width, view.height);
    Field centres = flags_.counts ? Field(view.width, view.height) : Field();
    {
      const Pipeline pipeline(recipe_, chosen.method, chosen.grid_maker);
      progress_.begin(whole(view).size() * pipeline.samples_per_pixel(flags_.counts.has_value()));
      const ProgressBar bar(progress_, "rendering");
      stages_ = pipeline.render(*chosen.engine, whole(view), image.span(), centres.span(), progress_);
    }
    Stopwatch stage;
    const std::string encoded = encode_png(image, png_texts_for(recipe_));
    encode_ms_ = stage.lap_ms();
    outputs_->png->write(encoded);
    outputs_->png->finish();
    if (flags_.counts) NpyWriter(*outputs_->counts, view).append(centres.count);
    write_ms_ = stage.ms();
  }

  void draw_resumably(const Poster& poster) {
    // The paths have been tried. They are opened again at the end, so that a kill leaves nothing beside them.
    outputs_.reset();
    const std::vector<int> wanted = flags_.work.missing(
        *folder_, poster.strips(), "strips", [&](int index) { return !shard_ || shard_->has(index); },
        [&](int index) { return poster.has_strip(*folder_, index); }, progress_);
    options_ = flags_.work.in_step_with(*folder_, options_);
    if (!wanted.empty()) {
      const Plan& chosen = plan();
      folder_->claim(chosen.slow_f64);
      const ProgressBar bar(progress_, "rendering");
      stages_ = poster.store(chosen, options_.threads, wanted, *folder_, progress_);
    }
    if (shard_) {
      RenderFlags only_the_report;
      outputs_.emplace(only_the_report, std::nullopt, report_);
      result_ += fmt::format("shard {}/{}: {} of {} strips made in {}, {}\n", shard_->index, shard_->count,
                             wanted.size(), poster.strips(), folder_->path().string(),
                             duration_text(total_.ms() / 1000));
      return;
    }
    const Stopwatch clock;
    outputs_.emplace(flags_, output_, report_, folder_->path());
    const ProgressBar bar(progress_, "assembling");
    poster.assemble(*folder_, *outputs_->png, outputs_->counts, progress_);
    write_ms_ = clock.ms();
  }

  void verify() {
    const Plan& chosen = plan();
    const ProgressBar bar(progress_, "verifying");
    verification_ = verify_pixels(recipe_.view, chosen, to_verify_, options_.threads, progress_);
    result_ += fmt::format(
        "verified {} pixels by direct MPFR iteration: {} equal, {} chaotic (the count changes 1/256 pixel "
        "away), {} wrong\n",
        verification_->checked, verification_->equal, verification_->chaotic, verification_->wrong);
  }

  [[nodiscard]] lab::Facts report() const {
    lab::Facts facts{{"schema", 1}, {"output", *output_}};
    for (const char* key :
         {"backend", "device", "reason", "kernel", "precision", "shortcuts", "reference_steps"})
      facts.set(key, {});
    for (const char* key : {"plan", "gpu_startup", "iterate", "colour", "download"})
      facts.set(fmt::format("ms.{}", key), {});
    if (plan_) {
      const Method& method = plan_->method;
      facts.merge({{"backend", name_of(plan_->engine->backend())},
                   {"device", plan_->engine->description()},
                   {"reason", plan_->reason},
                   {"kernel", info(method.kernel).name},
                   {"precision", info(method.precision).name},
                   {"shortcuts", method.shortcuts &&
                                     (info(method.kernel).has_shortcuts || is_perturbed(method.precision))},
                   {"ms.iterate", stages_.iterate_ms},
                   {"ms.colour", stages_.colour_ms}});
      // At depth the GPU starts beside the reference, and only what that leaves over is counted here.
      facts.set("ms.plan", plan_ms_ - plan_->startup_ms);
      if (plan_->startup_ms > 0) facts.set("ms.gpu_startup", plan_->startup_ms);
      if (plan_->engine->backend() == Backend::cuda) facts.set("ms.download", stages_.download_ms);
      if (const auto& reference = plan_->grid_maker.reference())
        facts.set("reference_steps", reference->length());
    }
    facts.merge({{"samples", recipe_.samples},
                 {"palette", recipe_.style.palette.name},
                 {"ms.encode", encode_ms_},
                 {"ms.write", write_ms_},
                 {"ms.total", total_.ms()}});
    facts.nest("view", lab::view_facts(recipe_.view));
    if (minibrot_) facts.nest("minibrot", {{"period", minibrot_->period}, {"size", minibrot_->size.text()}});
    if (verification_)
      facts.nest("verify", {{"checked", verification_->checked},
                            {"equal", verification_->equal},
                            {"chaotic", verification_->chaotic},
                            {"wrong", verification_->wrong}});
    return facts;
  }

  Stopwatch total_;
  const RenderFlags& flags_;
  Text output_;
  Text report_;
  double pictures_;
  Recipe recipe_;
  EngineOptions options_;
  std::optional<Shard> shard_;
  int to_verify_;
  Progress& progress_ = command_progress();
  std::optional<Outputs> outputs_;
  std::optional<WorkFolder> folder_;
  std::optional<Plan> plan_;
  std::optional<deep::Minibrot> minibrot_;
  std::optional<Verification> verification_;
  std::string result_;
  StageTimes stages_;
  double plan_ms_ = 0;
  std::optional<double> encode_ms_;
  std::optional<double> write_ms_;
};

}  // namespace

lab::Facts render_place(const RenderFlags& flags, const Text& place, const Text& output,
                        std::optional<std::size_t> among) {
  return RenderJob(flags, place, output, among).run();
}

}  // namespace warpbrot::cli
