#include "cli/render_report.h"

#include <fmt/format.h>

#include "base/text.h"

namespace warpbrot::cli {

lab::Facts picture_facts(const PictureOrder& order, const PictureResult& result, double total_ms) {
  lab::Facts facts{{"schema", 1}, {"output", *order.files.picture}};
  for (const char* key :
       {"backend", "device", "reason", "kernel", "precision", "shortcuts", "reference_steps"})
    facts.set(key, {});
  for (const char* key : {"plan", "gpu_startup", "iterate", "read", "colour", "download"})
    facts.set(fmt::format("ms.{}", key), {});
  if (result.plan) {
    const Method& method = result.plan->method;
    facts.merge({{"backend", name_of(result.plan->engine->backend())},
                 {"device", result.plan->engine->description()},
                 {"reason", result.plan->reason},
                 {"kernel", info(method.kernel).name},
                 {"precision", info(method.precision).name},
                 {"shortcuts",
                  method.shortcuts && (info(method.kernel).has_shortcuts || is_perturbed(method.precision))},
                 {"ms.iterate", result.stages.iterate_ms},
                 {"ms.colour", result.stages.colour_ms}});
    // At depth the GPU starts beside the reference, and only what that leaves over is counted here.
    facts.set("ms.plan", result.plan_ms - result.plan->startup_ms);
    if (result.plan->startup_ms > 0) facts.set("ms.gpu_startup", result.plan->startup_ms);
    if (result.plan->engine->backend() == Backend::cuda) facts.set("ms.download", result.stages.download_ms);
    if (const auto& reference = result.plan->grid_maker.reference())
      facts.merge({{"reference_steps", reference->length()},
                   {"reference_cached", reference->was_cached()},
                   {"ms.reference", reference->ms()},
                   {"ms.tables", result.plan->tables_ms}});
  }
  if (result.recoloured)
    facts.merge({{"backend", name_of(Backend::cpu)},
                 {"ms.read", result.stages.iterate_ms},
                 {"ms.colour", result.stages.colour_ms}});
  facts.merge({{"format", info(result.format.type).name},
               {"recoloured", result.recoloured},
               {"samples", result.recipe.samples},
               {"palette", result.recipe.style.palette.name},
               {"density", result.recipe.style.shading.density},
               {"offset", result.recipe.style.shading.offset},
               {"ms.fit", result.fit_ms},
               {"ms.encode", result.encode_ms},
               {"ms.write", result.write_ms},
               {"ms.total", total_ms}});
  facts.nest("view", lab::view_facts(result.recipe.view));
  if (result.minibrot)
    facts.nest("minibrot", {{"period", result.minibrot->period}, {"size", result.minibrot->size.text()}});
  if (result.verification)
    facts.nest("verify", {{"checked", result.verification->checked},
                          {"equal", result.verification->equal},
                          {"chaotic", result.verification->chaotic},
                          {"wrong", result.verification->wrong}});
  return facts;
}

std::string picture_summary(const PictureOrder& order, const PictureResult& result) {
  const View& view = result.recipe.view;
  const std::string time = duration_text(result.drawn_ms / 1000);
  std::string text;
  if (const auto& minibrot = result.minibrot) {
    text += fmt::format("minibrot: period {}, size {}, --re={} --im={} --zoom {}\n", minibrot->period,
                        minibrot->size.text(), view.re.text(), view.im.text(), view.zoom.text());
  }
  if (const auto& shard = result.shard) {
    text += fmt::format("shard {}/{}: {} of {} strips made in {}, {}\n", shard->index, shard->count,
                        result.strips_made, result.strips, result.folder.string(), time);
  } else if (order.files.picture) {
    const std::optional<Plan>& plan = result.plan;
    const std::string how = result.strips > 0 && result.strips_made == 0 ? "assembled"
                            : result.recoloured
                                ? "recoloured without iterating"
                                : fmt::format("{} {} on {} ({})", info(plan->method.kernel).name,
                                              info(plan->method.precision).name,
                                              name_of(plan->engine->backend()), plan->engine->description());
    text += fmt::format("{}: {}x{}, {} iterations, {}, {}\n", *order.files.picture, view.width, view.height,
                        view.iterations, how, time);
  }
  if (const auto& found = result.verification) {
    text += fmt::format(
        "verified {} pixels by direct MPFR iteration: {} equal, {} chaotic (the count changes 1/256 pixel "
        "away), {} wrong\n",
        found->checked, found->equal, found->chaotic, found->wrong);
  }
  return text;
}

}  // namespace warpbrot::cli
