#include <fmt/format.h>

#include <filesystem>
#include <memory>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/report_flags.h"
#include "io/images/png_writer.h"
#include "lab/experiments/abs/abs.h"
#include "lab/experiments/custom/custom.h"
#include "lab/experiments/evenodd/evenodd.h"
#include "lab/experiments/mandelbrot/mandelbrot.h"
#include "lab/report/heatmap.h"
#include "render/pipeline.h"

namespace warpbrot::cli {
namespace {

constexpr std::uint64_t most_elements = 1 << 30;

struct ProfileFlags {
  ReportFlags report;
  SettingFlags settings;
  bool once = false;
  bool no_counters = false;
  bool no_sweeps = false;
  Text place, heatmap, warp, warps, blocks;
  Text n, length, paths, lengths;
  Text file, step_limit, save;
  std::vector<std::string> include_folders;

  Options shared(bool with_sweeps) {
    Options options{
        {"--once", &once, "", "run each GPU kernel a single time, in an NVTX range, for Nsight Compute"},
        {"--no-counters", &no_counters, "", "do not load CUPTI"}};
    if (with_sweeps) options.push_back({"--no-sweeps", &no_sweeps, "", "leave out the sweeps"});
    return options + report.options();
  }

  [[nodiscard]] lab::LabOptions lab_options() const {
    return {settings.engine(), once, !no_counters, !no_sweeps};
  }
};

lab::MandelbrotSweeps read_sweeps(const ProfileFlags& flags) {
  lab::MandelbrotSweeps sweeps;
  if (flags.blocks) sweeps.block_sizes = parse_sweep(*flags.blocks, "--blocks", 1, 1024);
  if (flags.warps) {
    sweeps.warps.clear();
    for (const std::string_view shape : split(*flags.warps, ','))
      sweeps.warps.push_back(lab::parse_warp_shape(shape, "each shape of --warps"));
  }
  return sweeps;
}

void mandelbrot(const ProfileFlags& flags) {
  Recipe recipe = flags.settings.recipe(flags.place);
  const lab::LabOptions options = flags.lab_options();
  const lab::MandelbrotSweeps sweeps = read_sweeps(flags);
  const BlockShape warp = lab::parse_warp_shape(flags.warp.value_or("32x1"), "--warp");
  command_progress();
  OutputSet outputs;
  OutputFile* const heatmap_file = outputs.open(flags.heatmap);

  flags.report.run(options, outputs, [&](lab::Lab& lab) {
    if (flags.settings.automatic_iterations()) {
      if (const auto warning = choose_iterations(recipe, options.engine, lab.progress))
        lab.report.advise("Note: " + *warning + ".");
    }
    lab.report.settings.set("place", flags.place.value_or("home"));
    const lab::Subject subject = lab::profile_mandelbrot(lab, recipe, sweeps);
    if (heatmap_file == nullptr && !flags.report.html) return;

    const std::uint64_t limit = subject.most_steps;
    const Image picture = render_image(recipe, {subject.precision, Kernel::simd, true}, lab.cpu, lab.progress,
                                       subject.grid_maker);
    const std::string png = encode_png(lab::heatmap(picture, subject.work(), limit, warp));
    if (heatmap_file != nullptr) heatmap_file->write(png);
    lab.report.figures.push_back({lab::Figure::Kind::png, "Where the textbook loop's lanes stand idle", png});
    lab.report.figures.push_back(
        {lab::Figure::Kind::svg, "One warp, lane by lane", lab::lane_picture(subject.work(), limit)});
  });
}

void evenodd(const ProfileFlags& flags) {
  constexpr int longest_side = 65536;
  lab::EvenOddSettings settings;
  if (flags.n) settings.elements = static_cast<unsigned>(parse_whole(*flags.n, "--n", 1, most_elements));
  if (flags.length)
    settings.length = static_cast<int>(parse_whole(*flags.length, "--length", 1, longest_side));
  if (flags.paths) settings.paths = parse_sweep(*flags.paths, "--paths", 1, warp_size);
  if (flags.lengths) settings.lengths = parse_sweep(*flags.lengths, "--lengths", 1, longest_side);
  OutputSet outputs;
  flags.report.run(flags.lab_options(), outputs, [&](lab::Lab& lab) { lab::profile_evenodd(lab, settings); });
}

void custom(const ProfileFlags& flags) {
  lab::CustomSettings settings{*flags.file};
  if (flags.n) settings.elements = static_cast<unsigned>(parse_whole(*flags.n, "--n", 1, most_elements));
  if (flags.step_limit)
    settings.step_limit =
        static_cast<unsigned>(parse_whole(*flags.step_limit, "--step-limit", 1, 1'000'000'000));
  OutputSet outputs;
  settings.include_folders = flags.include_folders;
  std::error_code missing;
  if (flags.save && std::filesystem::equivalent(*flags.save, *flags.file, missing))
    throw InputError("--save would replace the file that is profiled: give it another name");
  OutputFile* const saved = outputs.open(flags.save);
  flags.report.run(flags.lab_options(), outputs, [&](lab::Lab& lab) {
    const std::string best_form = lab::profile_custom(lab, settings);
    if (saved == nullptr) return;
    if (best_form.empty()) throw Error("--save has nothing to write: " + lab.report.advice.back());
    saved->write(best_form);
  });
}

}  // namespace

Command profile_command() {
  const auto flags = std::make_shared<ProfileFlags>();
  SettingFlags& settings = flags->settings;
  const Options of_mandelbrot{
      place_option(flags->place),
      {"--heatmap", &flags->heatmap, "FILE.png", "idle lane slots for each warp, over the fractal"},
      {"--warp", &flags->warp, "WxH", "the heat map's warp shape (32x1)"},
      {"--warps", &flags->warps, "WxH,...", "the warp shapes to sweep"},
      {"--blocks", &flags->blocks, "N,...", "the block sizes to sweep"}};
  const Options of_evenodd{
      {"--n", &flags->n, "N", fmt::format("elements ({})", lab::EvenOddSettings().elements)},
      {"--length", &flags->length, "N",
       fmt::format("FMAs in a long side ({})", lab::EvenOddSettings().length)},
      {"--paths", &flags->paths, "N,...", "the numbers of paths to sweep, up to 32"},
      {"--lengths", &flags->lengths, "N,...", "the lengths of a side to sweep"}};
  const Options of_custom{
      {"FILE", &flags->file, "",
       "CUDA C++ that defines condition, if_true and if_false, or start, step and done", "Options", true},
      {"--n", &flags->n, "N", fmt::format("elements ({})", lab::CustomSettings().elements)},
      {"-I,--include", &flags->include_folders, "FOLDER", "where its headers are; may be repeated"},
      {"--save", &flags->save, "FILE.cu", "your code in its best form, with a function that launches it"},
      {"--step-limit", &flags->step_limit, "N",
       fmt::format("the most steps that a loop may take ({})", lab::CustomSettings().step_limit)}};
  return {"profile",
          "Measure what warp divergence costs, and what cures it",
          {},
          nullptr,
          {{"mandelbrot",
            "Every kernel on one view",
            of_mandelbrot + flags->shared(true) +
                settings.options({Group::view, Group::formula, Group::hardware, Group::method}),
            [flags] { mandelbrot(*flags); },
            {}},
           {"evenodd",
            "A branch whose sides alternate between threads",
            of_evenodd + flags->shared(true) + settings.options({Group::hardware}),
            [flags] { evenodd(*flags); },
            {}},
           {"abs",
            "The Burning Ship's absolute value, as a branch and as a select",
            flags->shared(false) + settings.options({Group::hardware}),
            [flags] {
              OutputSet outputs;
              flags->report.run(flags->lab_options(), outputs, lab::profile_absolute_value);
            },
            {}},
           {"custom",
            "Your own branch or loop",
            of_custom + flags->shared(false) + settings.options({Group::hardware}),
            [flags] { custom(*flags); },
            {}},
           program_command()}};
}

}  // namespace warpbrot::cli
