// `warpbrot render` as a user meets it.
#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>

#include "base/stopwatch.h"
#include "io/locations/place.h"
#include "io/locations/recipe_text.h"
#include "render/pipeline.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

constexpr const char* endless = "interior --iterations 1e12 --no-shortcuts --size 64x64 -o out.png ";

class Render : public testing::Test {
 protected:
  Outcome render(const std::string& flags) { return run_program(words("render " + flags), options); }

  Outcome render_ok(const std::string& flags) {
    Outcome outcome = render(flags);
    EXPECT_EQ(outcome.status, 0) << flags << '\n' << outcome;
    return outcome;
  }

  // The flags come last, and so override the usual ones.
  void expect_refusal(const std::string& flags, int status, const std::string& cause) {
    SCOPED_TRACE(flags);
    write_file(folder / "out.png", "precious");
    const Outcome outcome = render("--backend cpu --size 64x48 -o out.png --counts out.npy " + flags);
    EXPECT_EQ(outcome.status, status) << outcome;
    EXPECT_THAT(outcome.err,
                AllOf(testing::StartsWith("warpbrot: "), HasSubstr(cause), testing::EndsWith("\n")));
    EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome;
    EXPECT_EQ(outcome.out, "");
    expect_folder_untouched();
  }

  void expect_folder_untouched() {
    EXPECT_THAT(folder.names(), ElementsAre("out.png"));
    EXPECT_TRUE(read_file(folder / "out.png") == "precious");
  }

  void expect_clean_stop(const std::string& flags, int signal, double after_ms) {
    SCOPED_TRACE(flags);
    write_file(folder / "out.png", "precious");
    Program program(words("render " + flags), options);
    // Outputs are opened once the signal handlers are in place.
    ASSERT_TRUE(program.wait_until([&](const Outcome& /*so_far*/) { return folder.names().size() > 1; }));
    Stopwatch clock;
    ASSERT_TRUE(program.wait_until([&](const Outcome& /*so_far*/) { return clock.ms() > after_ms; }));
    program.send(signal);
    clock.lap_ms();
    const Outcome outcome = program.finish();
    EXPECT_LT(clock.ms(), 3000);
    EXPECT_EQ(outcome.signal, signal) << "a shell loop stops only if the program dies by the signal\n"
                                      << outcome;
    EXPECT_EQ(outcome.err, "warpbrot: interrupted\n");
    expect_folder_untouched();
  }

  TempFolder folder;
  RunOptions options{.folder = folder.path()};
};

TEST_F(Render, DrawsHomeAtAThousandPixelsByDefault) {
  const Outcome outcome = render_ok("-o home.png");
  EXPECT_THAT(outcome.out, HasSubstr("home.png: 1000x1000"));
  EXPECT_THAT(outcome.err, testing::ContainsRegex("using (cpu|cuda): ."));
  EXPECT_TRUE(load_place(folder / "home.png").recipe.view == scene_view("home", 1000, 1000));
  EXPECT_EQ(read_png(folder / "home.png").rgb.size(), 3'000'000U);
  EXPECT_THAT(folder.names(), ElementsAre("home.png"));
}

TEST_F(Render, WritesThePixelsAndCountsOfTheViewThatItWasGiven) {
  Recipe recipe{scene_view("seahorse", 33, 7, 600), {}, 2, std::nullopt};
  recipe.view.rotation = -40;
  recipe.view.flip = true;
  recipe.view.escape_radius = 2;
  render_ok(describe(recipe.view) + " --samples 2 --no-fit -o out.png --counts out.npy");
  const Field expected = reference_field(recipe.view, whole(recipe.view), Precision::f64);
  EXPECT_THAT(read_npy(folder / "out.npy"), testing::FieldsAre("<u4", 33, 7, expected.count));
  Progress progress;
  EXPECT_EQ(first_difference(read_png(folder / "out.png"),
                             render_image(recipe, {}, shared_engine(Backend::cpu), progress)),
            "");
}

TEST_F(Render, WritesWideCountsPast32Bits) {
  render_ok("interior --backend cpu --size 2x1 --iterations 5e9 -o out.png --counts out.npy");
  EXPECT_THAT(read_npy(folder / "out.npy"), testing::FieldsAre("<u8", 2, 1, testing::Each(5'000'000'000U)));
}

TEST_F(Render, TakesNegativeNumbersInBothSpellings) {
  for (const char* flags : {"--re -0.75 --im -.1 --rotate -1e1", "--re=-0.75 --im=-.1 --rotate=-1e1"}) {
    render_ok(std::string(flags) + " --size 8x8 -o out.png");
    const View view = load_place(folder / "out.png").recipe.view;
    EXPECT_EQ(view.re.text(), "-0.75");
    EXPECT_EQ(view.im.text(), "-.1");
    EXPECT_EQ(view.rotation, -10);
  }
}

TEST_F(Render, ReproducesItsOwnPictureByteForByte) {
  render_ok(
      "seahorse --size 48x31 --rotate 12.3 --flip --palette lagoon --samples 3 --density 0.7 "
      "--iterations auto -o old.png");
  const std::string old = read_file(folder / "old.png");
  render_ok("old.png --threads 1 --kernel scalar -o new.png");
  EXPECT_TRUE(read_file(folder / "new.png") == old);
  render_ok("old.png -o old.png");
  EXPECT_TRUE(read_file(folder / "old.png") == old);
  EXPECT_TRUE(render_ok("old.png -o -").out == old);
}

TEST_F(Render, LetsFlagsOverrideOnlyTheirPartOfAFile) {
  write_file(folder / "old.png", read_file(source_path("tests/fixtures/recipe-v1.png")));
  render_ok("old.png --size 9x5 --no-flip --light 0 --precision auto -o new.png");
  Recipe expected = load_place(folder / "old.png").recipe;
  expected.view.width = 9;
  expected.view.height = 5;
  expected.view.flip = false;
  expected.style.shading.light = 0;
  expected.precision.reset();
  EXPECT_EQ(recipe_to_text(load_place(folder / "new.png").recipe), recipe_to_text(expected));
}

TEST_F(Render, ReportsItsChoicesAndTimesAsJson) {
  const auto json = nlohmann::json::parse(render_ok("--backend cpu --size 64x48 -o out.png --json -").out);
  EXPECT_EQ(json.at("schema").get<int>(), 1);
  EXPECT_EQ(json.at("backend").get<std::string>(), "cpu");
  EXPECT_EQ(json.at("kernel").get<std::string>(), "simd");
  EXPECT_EQ(json.at("precision").get<std::string>(), "f64");
  EXPECT_EQ(json.at("view").at("re").get<std::string>(), "-0.5");
  for (const char* key : {"output", "device", "reason", "shortcuts", "samples", "palette"})
    EXPECT_TRUE(json.contains(key)) << key;
  const auto& ms = json.at("ms");
  double sum = 0;
  for (const char* stage : {"plan", "iterate", "colour", "encode", "write"}) {
    EXPECT_GT(ms.at(stage).get<double>(), 0) << stage;
    sum += ms.at(stage).get<double>();
  }
  EXPECT_LE(sum, ms.at("total").get<double>());
  EXPECT_TRUE(ms.at("download").is_null());
  EXPECT_TRUE(ms.at("gpu_startup").is_null());
}

TEST_F(Render, WarnsOfAForcedPrecisionThatIsTooCoarse) {
  EXPECT_THAT(render_ok("spiral --size 8x8 --precision f32 -o out.png").err,
              HasSubstr("warning: f32 is too coarse"));
}

TEST_F(Render, RefusesBadNumbers) {
  expect_refusal("--size 0x10", 2, "width in --size");
  expect_refusal("--size 0", 2, "--size");
  expect_refusal("--zoom -1", 2, "--zoom must be above 0");
  expect_refusal("--zoom 0", 2, "--zoom must be above 0");
  expect_refusal("--zoom nan", 2, "--zoom must be a decimal number");
  expect_refusal("--re -0,75", 2, "no commas");
  expect_refusal("--im=-0,75", 2, "no commas");
  expect_refusal("--iterations 0", 2, "--iterations");
  expect_refusal("--escape-radius 1", 2, "--escape-radius");
  expect_refusal("--threads 0", 2, "--threads");
  expect_refusal("--light 2", 2, "--light");
  expect_refusal("--zoom", 2, "--zoom needs a value");
}

TEST_F(Render, RefusesUnknownNames) {
  expect_refusal("seahoarse", 2, "seahorse");
  expect_refusal("--kernel quick", 2, "unknown kernel 'quick'");
  expect_refusal("--palette beige", 2, "'beige'");
  expect_refusal("--backend metal", 2, "unknown back end 'metal'");
  expect_refusal("--precision f8", 2, "unknown precision 'f8'");
  expect_refusal("--zooom 2", 2, "unknown option '--zooom'");
  expect_refusal("home spiral", 2, "unexpected argument 'spiral'");
}

TEST_F(Render, RefusesWhatIsPastALimit) {
  expect_refusal("--size 262145x1", 2, "262144");
  expect_refusal("--iterations 2e15", 2, "1e15");
  expect_refusal("--zoom 1e1000001", 2, "1e1000000");
}

TEST_F(Render, RefusesContradictions) {
  expect_refusal("--kernel fast", 2, "cuda back end");
  expect_refusal("--flip --no-flip", 2, "contradict");
  expect_refusal("--json ./out.png", 2, "two outputs");
}

TEST_F(Render, RefusesBadPathsBeforeAnyWork) {
  const std::string work = endless;
  expect_refusal(work + "-o missing/out.png", 2, "the folder 'missing' does not exist");
  expect_refusal(work + "--json missing/out.json", 2, "the folder 'missing' does not exist");
  expect_refusal(work + "-o .", 2, "is a folder");
  expect_refusal(work + "-o out.webp", 2, ".png");
  expect_refusal("out.png", 2, "cannot read 'out.png'");
}

TEST_F(Render, NeedsAnOutput) {
  const Outcome outcome = render("home");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("needs -o"));
}

TEST_F(Render, ReplacesNothingIfAnyOutputMeetsAFullDisk) {
  for (const char* flag : {"-o", "--counts", "--json"})
    expect_refusal(std::string(flag) + " /dev/full", 1, "disk is full");
}

TEST_F(Render, ReplacesNothingIfAWriteStopsHalfWay) {
  options.file_size_limit = 1000;
  expect_refusal("", 1, "cannot write 'out.png'");
  expect_refusal("interior", 1, "cannot write 'out.npy'");  // a black picture fits
}

TEST_F(Render, NeverFallsBackFromCuda) {
  options.environment["CUDA_VISIBLE_DEVICES"] = "-1";
  expect_refusal("--backend cuda", 1, "--backend cpu");
  expect_refusal("--backend auto --kernel fast", 1, "--backend cpu");
}

TEST_F(Render, AutoFallsBackToTheCpuAndSaysWhy) {
  options.environment["CUDA_VISIBLE_DEVICES"] = "-1";
  Program program(words(std::string("render ") + endless), options);
  ASSERT_TRUE(program.wait_until([](const Outcome& so_far) { return so_far.err.ends_with('\n'); }));
  program.send(SIGINT);
  EXPECT_THAT(program.finish().err, testing::ContainsRegex("using cpu: .*(NVIDIA|CUDA)"));
}

TEST_F(Render, StopsCleanlyOnASignal) {
  const std::string work = endless;
  expect_clean_stop(work + "--kernel simd --counts out.npy", SIGINT, 50);
  expect_clean_stop(work + "--kernel scalar", SIGINT, 50);
  expect_clean_stop(work + "--backend cpu", SIGTERM, 0);
}

TEST_F(Render, DrawsNoProgressBarOnAPipe) {
  constexpr double well_after_a_bar_would_appear = 900;
  expect_clean_stop(std::string(endless) + "--backend cpu --threads 1", SIGINT,
                    well_after_a_bar_would_appear);
}

TEST_F(Render, DrawsAProgressBarOnATerminalAndClearsIt) {
  options.err_is_terminal = true;
  Program program(words(std::string("render --backend cpu --threads 1 ") + endless), options);
  ASSERT_TRUE(
      program.wait_until([](const Outcome& so_far) { return so_far.err.find('%') != std::string::npos; }));
  program.send(SIGINT);
  EXPECT_THAT(program.finish().err,
              AllOf(HasSubstr("rendering ["), HasSubstr("\r\x1b[Kwarpbrot: interrupted")));
}

class SlowGpuRender : public Render {
 protected:
  void SetUp() override { REQUIRE_GPU(); }
};

TEST_F(SlowGpuRender, WritesTheSameFilesAsTheCpu) {
  const std::string flags = "seahorse --size 201x99 --samples 3 ";
  render_ok(flags + "--backend cpu -o cpu.png --counts cpu.npy");
  EXPECT_THAT(render_ok(flags + "--backend cuda -o cuda.png --counts cuda.npy").out, HasSubstr("on cuda"));
  EXPECT_TRUE(read_file(folder / "cuda.png") == read_file(folder / "cpu.png"));
  EXPECT_TRUE(read_file(folder / "cuda.npy") == read_file(folder / "cpu.npy"));
}

TEST_F(SlowGpuRender, StopsCleanlyOnCtrlC) {
  expect_clean_stop(std::string(endless) + "--backend cuda", SIGINT, 2000);
}

TEST_F(SlowGpuRender, RefusesADeviceThatIsNotThere) {
  expect_refusal("--backend cuda --device 1000", 1, "--backend cpu");
}

}  // namespace
}  // namespace warpbrot::test
