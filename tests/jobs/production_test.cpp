// Posters, batches, videos and shards, as a user meets them.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <optional>
#include <random>
#include <thread>

#include "base/child_process.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "io/locations/place.h"
#include "jobs/batch.h"
#include "jobs/film.h"
#include "jobs/poster.h"
#include "jobs/work_lock.h"
#include "render/pipeline.h"
#include "tests/support/command.h"
#include "tests/support/engines.h"

namespace warpbrot::test {
namespace {

namespace fs = std::filesystem;

const std::string poster = "render seahorse --size 301x203 --iterations 400 --samples 2 --backend cpu ";
const std::string short_zoom =
    "animate kf-1e14 --from-zoom 1e10 --size 64x36 --samples 4 --frames 40 --backend cpu ";

class Production : public CommandTest {
 protected:
  [[nodiscard]] std::vector<std::string> files_under(const std::string& name, std::string_view prefix) const {
    std::vector<std::string> files;
    std::error_code ignored;
    for (auto entry = fs::recursive_directory_iterator(folder / name, ignored);
         entry != fs::recursive_directory_iterator(); entry.increment(ignored)) {
      if (entry->path().filename().string().starts_with(prefix)) files.push_back(entry->path());
    }
    std::sort(files.begin(), files.end());
    return files;
  }

  void expect_same_pixels(const std::string& a, const std::string& b) const {
    EXPECT_THAT(first_difference(read_png(folder / a), read_png(folder / b)), IsEmpty());
  }

  void expect_same_frames(const std::string& a, const std::string& b) const {
    const auto first = files_under(a, "frame-");
    const auto second = files_under(b, "frame-");
    ASSERT_EQ(first.size(), second.size());
    ASSERT_THAT(first, Not(IsEmpty()));
    for (std::size_t i = 0; i < first.size(); ++i)
      EXPECT_TRUE(read_file(first[i]) == read_file(second[i])) << first[i];
  }

  // Kills the command at random moments after it has made a further part, then lets it finish. Returns the
  // kills.
  int kill_and_resume(const std::string& line, const std::string& work, std::string_view prefix) {
    std::mt19937 random(1);
    int kills = 0;
    for (; kills < 4; ++kills) {
      const std::size_t before = files_under(work, prefix).size();
      Program program(words(line), options);
      program.wait_until(
          [&](const Outcome& /*so_far*/) { return files_under(work, prefix).size() > before; });
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
      program.send(SIGKILL);
      if (program.finish().signal != SIGKILL) return kills;
    }
    run_ok(line);
    return kills;
  }

  // Empty if the program is not installed.
  static std::optional<Exit> run_other(const Arguments& arguments) {
    try {
      return ChildProcess(arguments).wait(Progress(), 120);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  void fake_ffmpeg(const std::string& script) {
    fs::create_directory(folder / "bin");
    write_file(folder / "bin/ffmpeg", "#!/bin/sh\n[ \"$1\" = -version ] && exit\n" + script);
    fs::permissions(folder / "bin/ffmpeg", fs::perms::owner_all);
    options.environment = {{"PATH", folder / "bin:/bin"}};
  }
};

using Posters = EachBackend;

TEST_P(Posters, StripsEqualTheWholePictureAtAnyDepth) {
  for (const View& view :
       {scene_view("seahorse", 131, 97, 500), scene_view("kf-1e14", 1, 33), scene_view("kf-1e14", 60, 1)}) {
    const TempFolder folder;
    const Recipe recipe{view, {}, 3, std::nullopt};
    Progress progress;
    const Plan plan = make_plan(recipe, {.backend = GetParam(), .kernel = {}}, progress);
    OutputFile png(folder / "a.png");
    OutputFile counts(folder / "a.npy");
    Poster(recipe, true).write(plan, 3, png, &counts, progress);
    png.commit();
    counts.commit();
    EXPECT_THAT(
        first_difference(read_png(folder / "a.png"), render_image(recipe, plan.method, engine(), progress)),
        IsEmpty());
    EXPECT_EQ(read_npy(folder / "a.npy").values,
              render_field(view, plan.method, Channels(), engine(), progress).count);
    EXPECT_EQ(load_place(folder / "a.png").recipe, recipe);
  }
}

TEST_P(Posters, AFrameDoesNotDependOnThoseDrawnBefore) {
  const ZoomPath path{
      {scene_view("seahorse", 30, 21, 300), {}, 2, std::nullopt}, Decimal("1"), 9, easings.front(), 50};
  Progress progress;
  const EngineOptions options{.backend = GetParam(), .kernel = {}};
  const Ladder ladder(path);
  const FieldKind kind = FieldKind::needed_by({});
  Plan plan = make_plan(ladder.deepest(), options, progress);
  FilmEngine film_engine(plan, options, {ladder.deepest()}, 0);
  Keyframes in_order(ladder, 0, kind, film_engine, nullptr);
  for (int index = 0; index < path.frames; ++index) {
    std::array images{Image(30, 21), Image(30, 21)};
    in_order.draw(path.frame(index), images[0], progress);
    Keyframes(ladder, 0, kind, film_engine, nullptr).draw(path.frame(index), images[1], progress);
    EXPECT_THAT(first_difference(images[0], images[1]), IsEmpty()) << index;
  }
}

INSTANTIATE_FOR_EACH_BACKEND(Posters);

TEST_F(Production, ShardedStripsAssembleAndTheMissingAreNamed) {
  run_ok(poster + "-o one.png --counts one.npy");
  run_ok(poster + "-o big.png --counts big.npy --shard 0/3");
  run_ok(poster + "-o big.png --counts big.npy --shard 2/3");
  EXPECT_THAT(folder.names(), ElementsAre("big.png.work", "one.npy", "one.png"));
  const Outcome early = run(poster + "-o big.png --counts big.npy --assemble");
  EXPECT_EQ(early.status, 1);
  EXPECT_THAT(early.err, HasSubstr("strips 1, 4, 7, 10, 13 are missing"));
  run_ok(poster + "-o big.png --counts big.npy --shard 1/3");
  run_ok(poster + "-o big.png --counts big.npy --assemble");
  expect_same_pixels("one.png", "big.png");
  EXPECT_TRUE(read_file(folder / "one.npy") == read_file(folder / "big.npy"));
  EXPECT_FALSE(fs::exists(folder / "big.png.work"));
}

TEST_F(Production, DamagedStripsAndThoseOfOtherSettingsAreNotUsed) {
  run_ok(poster + "-o one.png");
  run_ok(poster + "-o big.png --shard 0/1");
  const auto strips = files_under("big.png.work", "strip-");
  fs::resize_file(strips[2], 100);
  fs::copy_file(strips[0], strips[5], fs::copy_options::overwrite_existing);
  run_ok(poster + "-o big.png --palette ember --shard 0/1");
  EXPECT_THAT(run_ok(poster + "-o big.png").err, HasSubstr("making the missing 2, 5\n"));
  expect_same_pixels("one.png", "big.png");
  EXPECT_EQ(files_under("big.png.work", "strip-").size(), strips.size());  // ember's are kept
}

TEST_F(Production, StoredWorkOfVersion1IsResumed) {
  fs::copy(source_path("tests/fixtures/work-v1"), folder.path(), fs::copy_options::recursive);
  const std::string small = "render --size 24x2 --backend cpu ";
  EXPECT_THAT(run_ok(small + "-o poster.png --counts poster.npy").err, HasSubstr("found 1 strips"));
  run_ok(small + "--no-fit -o one.png --counts one.npy");  // the colours that it began with
  expect_same_pixels("one.png", "poster.png");
  EXPECT_EQ(read_file(folder / "one.npy"), read_file(folder / "poster.npy"));
  EXPECT_EQ(json_of("animate --size 8x8 --frames 2 -o frames/")["frames_made"], 1);
}

TEST_F(Production, SlowKilledWorkResumesToTheSamePixels) {
  const std::string long_poster = "render seahorse --size 1000x1000 --samples 3 --backend cpu ";
  run_ok(long_poster + "-o one.png");
  EXPECT_GT(kill_and_resume(long_poster + "-o big.png --work w", "w", "strip-"), 0);
  expect_same_pixels("one.png", "big.png");
  const std::string long_zoom = short_zoom + "--size 320x180 ";
  run_ok(long_zoom + "-o one/");
  EXPECT_GT(kill_and_resume(long_zoom + "-o killed/", "killed", "frame-"), 0);
  expect_same_frames("one", "killed");
  EXPECT_THAT(files_under("", ".warpbrot-"), IsEmpty());
}

TEST_F(Production, AFullDiskKeepsTheFinishedStrips) {
  options.file_size_limit = 30'000;
  const Outcome outcome = run(poster + "-o big.png --work w");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("cannot write 'big.png'"), HasSubstr("finished work is kept")));
  EXPECT_THAT(folder.names(), ElementsAre("w"));
  options.file_size_limit.reset();
  EXPECT_THAT(run_ok(poster + "-o big.png --work w").out, HasSubstr("assembled"));
}

TEST_F(Production, ABatchOfThousandsWithOneNameIsNamedAtOnce) {
  constexpr int count = 3000;
  const std::vector<std::string> places(count, folder / "a-2.png");
  write_file(places.front(), "");
  for (int number = 2; number < count; ++number)
    write_file(folder / ("a-2-" + std::to_string(number) + ".png"), "");
  const Stopwatch clock;
  BatchNames names(folder.path(), places);
  // The first name is the place's own.
  for (int number = 2; number < count; ++number)
    ASSERT_EQ(names.path_for(places.front()).filename(), "a-2-" + std::to_string(number) + ".png");
  EXPECT_LT(clock.ms(), 2000);
}

TEST_F(Production, NoOutputTakesTheNumberOfAClosedStandardStream) {
  const std::string render = "\"$0\" render --size 8x8 ";
  run_ok("render --size 8x8 -o whole.png");
  EXPECT_EQ(shell(render + "-o a.png 2>&-").status, 0);
  EXPECT_EQ(read_file(folder / "a.png"), read_file(folder / "whole.png"));
  EXPECT_EQ(shell(render + "-o b.png <&- >&- 2>&-").status, 1);  // for the summary
  EXPECT_EQ(read_file(folder / "b.png"), read_file(folder / "whole.png"));
  EXPECT_EQ(shell(render + "-o - >&-").status, 1);
}

TEST(ChildProcess, ThatLeavesNoStatusHasNotSucceeded) {
  const auto usual = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_THROW(ChildProcess({"false"}).wait(Progress(), 10), Error);
  std::signal(SIGCHLD, usual);
}

TEST_F(Production, APngIsNeverSilentlyGivenAnotherEnding) {
  for (const std::string name : {"a.kfb", "a.KFR", "a.npy"})
    expect_refusal("render --size 8x8 -o " + name, "must end in .png");
  EXPECT_THAT(run_ok("render --size 8x8 -o a.tmp").err, HasSubstr("will be a PNG"));
}

TEST_F(Production, ResumableJobsWriteToNamedPipes) {
  run_ok(poster + "--work first -o whole.png");
  const Exit exit =
      shell("mkfifo pipe.png pipe.json; cat pipe.png >got.png & cat pipe.json >poster.json & \"$0\" " +
            poster + "--work work -o pipe.png --json pipe.json && wait; cat pipe.json >film.json & \"$0\" " +
            short_zoom + "-o frames/ --json pipe.json && wait");
  ASSERT_TRUE(exit.status == 0 && !exit.timed_out) << exit.output;
  expect_same_pixels("got.png", "whole.png");
  EXPECT_EQ(Json::parse(read_file(folder / "poster.json"))["view"]["width"], 301);
  EXPECT_EQ(Json::parse(read_file(folder / "film.json"))["frames"], 40);
}

TEST_F(Production, AnOversizedStripIsMadeAgain) {
  run_ok(poster + "-o whole.png");
  run_ok(poster + "-o a.png --shard 0/1");
  fs::resize_file(files_under("a.png.work", "strip-").front(), std::uintmax_t{1} << 40);  // all one hole
  EXPECT_THAT(run_ok(poster + "-o a.png").err, HasSubstr("making the missing 0"));
  expect_same_pixels("a.png", "whole.png");
}

TEST_F(Production, ASecondRunWaitsForTheFirst) {
  const std::string line = poster + "--work work -o a.png";
  run_ok(poster + "-o whole.png");
  run_ok(line + " --shard 0/2");
  const fs::path kept = fs::path(files_under("work", "strip-").front()).parent_path();
  const int shards_lock = open((kept / WorkLock::file_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  ASSERT_EQ(flock(shards_lock, LOCK_SH), 0);
  run_ok(line + " --shard 1/2");

  Program first(words(line), options);
  Program second(words(line), options);
  for (Program* program : {&first, &second})
    EXPECT_TRUE(program->wait_until(
        [](const Outcome& so_far) { return so_far.err.find("waiting for another") != std::string::npos; }));
  close(shards_lock);
  for (Program* program : {&first, &second}) EXPECT_EQ(program->finish().status, 0);
  expect_same_pixels("a.png", "whole.png");
  EXPECT_THAT(folder.names(), ElementsAre("a.png", "whole.png"));
}

TEST_F(Production, ALinkToTheWorkFolderSurvives) {
  fs::create_directory(folder / "scratch");
  fs::create_directory_symlink("scratch", folder / "link");
  for (const std::string name : {"link", "link/"}) {
    run_ok(fmt::format("{}-o a.png --work {}", poster, name));
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_TRUE(fs::is_empty(folder / "scratch"));
  }
}

TEST_F(Production, WhatAKilledRunLeftGoesWithTheNextAndWhatALiveOneHasStays) {
  Program endless(words("render interior --iterations 4000000000 --no-shortcuts --threads 1 --backend cpu "
                        "--no-resume -o a.png"),
                  options);
  ASSERT_TRUE(
      endless.wait_until([&](const Outcome& /*so_far*/) { return !files_under("", ".warpbrot-").empty(); }));
  run_ok("render --size 8x8 -o b.png");
  EXPECT_EQ(files_under("", ".warpbrot-").size(), 1U);
  endless.send(SIGKILL);
  endless.finish();
  run_ok("render --size 8x8 -o b.png");
  EXPECT_THAT(folder.names(), ElementsAre("b.png"));
}

TEST_F(Production, TheTasksOfAListedSlurmArrayShareAllOfAJob) {
  options.environment = {{"SLURM_ARRAY_JOB_ID", "77"},
                         {"SLURM_ARRAY_TASK_COUNT", "4"},
                         {"SLURM_ARRAY_TASK_MIN", "2"},
                         {"SLURM_ARRAY_TASK_MAX", "11"},
                         {"SLURM_ARRAY_TASK_STEP", "1"}};
  // Task 5 is requeued, and keeps its share.
  for (const auto& [task, summary] : {std::pair{"5", "shard 0/4: 4 of 16"},
                                      {"11", "shard 1/4: 4 of 16"},
                                      {"5", "shard 0/4: 0 of 16"},
                                      {"2", "shard 2/4: 4 of 16"},
                                      {"6", "shard 3/4: 4 of 16"}}) {
    options.environment["SLURM_ARRAY_TASK_ID"] = task;
    EXPECT_THAT(run_ok(poster + "-o a.png --shard auto").out, HasSubstr(summary));
  }
  run_ok(poster + "-o a.png --assemble");
  EXPECT_THAT(folder.names(), ElementsAre("a.png"));
}

TEST(Shards, TheRanksOfAMachineTakeItsGpusInTurn) {
  for (const auto& names :
       {std::array{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
        {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
        {"PMI_RANK", "PMI_SIZE", "SLURM_LOCALID"},
        {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"}}) {
    setenv(names[0], "11", 1);
    setenv(names[1], "12", 1);
    setenv(names[2], "5", 1);
    const Shard shard = parse_shard("auto");
    for (const char* const name : names) unsetenv(name);
    EXPECT_EQ(shard.index, 11);
    EXPECT_EQ(shard.device_among(4), 1);
    EXPECT_EQ(shard.device_among(8), 5);
    EXPECT_EQ(shard.device_among(1), 0);  // as when Slurm shows each task its own
  }
}

double black_share(const Image& image) {
  double black = 0;
  for (std::size_t at = 0; at < image.rgb.size(); at += 3)
    black += image.rgb[at] + image.rgb[at + 1] + image.rgb[at + 2] == 0 ? 3 : 0;
  return black / static_cast<double>(image.rgb.size());
}

TEST_F(Production, SlowTheAutomaticLimitServesEveryFrame) {
  const std::string flags = " --iterations auto --size 32x18 --edges 0 --light 0 --exact --backend cpu ";
  run_ok("animate kf-1e50 --zoom 1 --from-zoom 1e50 --frames 3" + flags + "-o out/");
  EXPECT_LT(black_share(read_png(folder / "out/frame-000000.png")), 0.05);

  // From around kf-1e14's minibrot into its middle.
  const Json minibrot = json_of("render kf-1e14 --minibrot --size 32x18 -o minibrot.png")["view"];
  const double zoom = std::stod(minibrot["zoom"].get<std::string>());
  run_ok(fmt::format("animate minibrot.png --from-zoom {:e} --zoom {:e} --frames 4{}-o in/", zoom,
                     1000 * zoom, flags));
  EXPECT_LT(black_share(read_png(folder / "in/frame-000000.png")), 0.3);
  EXPECT_EQ(black_share(read_png(folder / "in/frame-000003.png")), 1);
}

TEST_F(Production, ATurningZoomStartsWithTheWholeSet) {
  const std::string zoom = "animate kf-1e14 --size 96x54 --frames 2 --edges 0 --light 0 --backend cpu ";
  const Json turning = json_of(zoom + "--turn 90 -o turning/");
  EXPECT_EQ(turning["from_zoom"], json_of(zoom + "--rotate=-90 -o turned/")["from_zoom"]);
  // The first release began at the last frame's zoom for the whole set, and its work goes on.
  const std::string released = json_of(zoom + "-o upright/")["from_zoom"];
  ASSERT_NE(turning["from_zoom"], released);
  run_ok(zoom + "--turn 90 --shard 0/2 -o begun/ --from-zoom " + released);
  const Json resumed = json_of(zoom + "--turn 90 -o begun/");
  EXPECT_EQ(resumed["from_zoom"], released);
  EXPECT_EQ(resumed["frames_made"], 1);
}

TEST_F(Production, OneBadPlaceDoesNotStopABatch) {
  write_file(folder / "bad.kfr", "nonsense");
  const Outcome outcome = run("render home bad.kfr seahorse home --size 20x20 -o out/ --json r.json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("'bad.kfr'"), HasSubstr("1 of 4 places failed")));
  EXPECT_THAT(files_under("out", ""),
              ElementsAre(folder / "out/home-2.png", folder / "out/home.png", folder / "out/seahorse.png"));
  EXPECT_TRUE(Json::parse(read_file(folder / "r.json"))["renders"][1]["error"].is_string());
}

TEST_F(Production, RefusesBadShardsAndVideos) {
  for (const char* shard : {"3/3", "1", "-1/2", "0/0", "a/b", "auto"})
    expect_refusal(poster + "-o a.png --shard " + shard, "--shard");
  expect_refusal(short_zoom + "-o a.mp4 --size 65x36", "even width and height");
  expect_refusal(short_zoom + "-o a.avi", "must end in .mp4");
  expect_refusal(short_zoom + "-o nowhere/a.mp4", "does not exist");
  expect_refusal(short_zoom + "-o a.mp4 --duration 3", "give one");
  options.environment = {{"PATH", "/nonexistent"}};
  expect_refusal(short_zoom + "-o a.mp4", "install ffmpeg", 1);
}

TEST_F(Production, ShardedFramesEqualOneRunAndTheLastExactFrameIsThePlace) {
  EXPECT_EQ(json_of(short_zoom + "--turn 30 --ease in --frames 200 -o one/")["exact"], false);
  options.environment = {{"SLURM_ARRAY_TASK_COUNT", "3"}, {"SLURM_ARRAY_TASK_MIN", "1"}};
  for (const char* task : {"3", "1", "2"}) {
    options.environment["SLURM_ARRAY_TASK_ID"] = task;
    EXPECT_NEAR(json_of(short_zoom + "--turn 30 --ease in --frames 200 -o parts/ --shard auto")["frames_made"]
                    .get<double>(),
                67, 2);
  }
  expect_same_frames("one", "parts");
  run_ok(short_zoom + "--frames 3 --exact -o exact/");
  run_ok("render kf-1e14 --size 64x36 --samples 4 -o last.png");
  expect_same_pixels("last.png", "exact/frame-000002.png");
}

using GpuProduction = Production;

TEST_F(GpuProduction, FramesEqualTheCpus) {
  REQUIRE_GPU();
  run_ok(short_zoom + "--turn 30 --frames 200 -o cpu/");
  EXPECT_EQ(json_of(short_zoom + "--turn 30 --frames 200 --backend cuda -o gpu/")["exact"], false);
  expect_same_frames("cpu", "gpu");
}

TEST_F(Production, ARerunKeepsWholeFramesAndRefusesOthers) {
  run_ok(short_zoom + "-o f/");
  fs::resize_file(folder / "f/frame-000007.png", 900);
  fs::remove(folder / "f/frame-000030.png");
  EXPECT_EQ(json_of(short_zoom + "-o f/")["frames_made"], 2);
  expect_refusal(short_zoom + "-o f/ --palette ember", "other settings");
  fs::remove(folder / "f/.warpbrot.json");
  expect_refusal(short_zoom + "-o f/ --palette ember", "not a frame of this zoom");
}

TEST_F(Production, SlowKeyframesLookLikeExactFramesAcrossChangesOfNumberType) {
  const std::string line =
      "animate kf-1e14 --from-zoom 2e10 --zoom 1e12 --size 96x54 --samples 4 --frames 60 --turn 40 --backend "
      "cpu ";
  EXPECT_EQ(json_of(line + "-o quick/")["exact"], false);
  run_ok(line + "--exact -o exact/");
  run_ok(line + "--exact --samples 25 -o truth/");
  const auto truths = files_under("truth", "frame-");
  // Four samples leave noise in either kind of frame, so each is held against a frame with many more.
  const auto mean_errors = [&](const std::string& kind, std::size_t frame) {
    const Image image = read_png(files_under(kind, "frame-")[frame]);
    const Image truth = read_png(truths[frame]);
    std::pair<double, double> bias_and_size;
    for (std::size_t i = 0; i < image.rgb.size(); ++i) {
      const double error = (image.rgb[i] - truth.rgb[i]) / static_cast<double>(image.rgb.size());
      bias_and_size.first += error;
      bias_and_size.second += std::abs(error);
    }
    return bias_and_size;
  };
  for (std::size_t frame = 0; frame < truths.size(); ++frame) {
    const auto quick = mean_errors("quick", frame);
    const auto exact = mean_errors("exact", frame);
    EXPECT_NEAR(quick.first, exact.first, 0.6) << frame;
    // At worst a keyframe has a quarter of the samples, which doubles the noise.
    EXPECT_LT(quick.second, 2 * exact.second + 0.1) << frame;
  }
}

TEST(ZoomPath, ChangesScaleByASteadyRatio) {
  const ZoomPath path{{scene_view("kf-1e1086", 16, 9), {}, 1, std::nullopt}, Decimal("1"), 182};
  for (int index = 0; index < path.frames; ++index)
    EXPECT_NEAR(BigFloat(path.frame(index).view.zoom, 64).log2(), 6 * index * std::log2(10.0), 1e-9);
}

TEST_F(Production, ADyingFfmpegIsReportedAndTheFramesAreKept) {
  fake_ffmpeg("head -c 1000 >/dev/null; echo 'it broke' >&2; exit 3\n");
  const Outcome outcome = run(short_zoom + "-o a.mp4");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("ffmpeg failed (exit status 3): 'it broke'"));
  EXPECT_FALSE(fs::exists(folder / "a.mp4"));
  EXPECT_THAT(files_under("a.mp4.work", "frame-"), Not(IsEmpty()));
}

TEST_F(Production, SlowFfmpegIsJudgedByItsFileAndNotByItsWords) {
  const auto found = run_other({"sh", "-c", "command -v ffmpeg"});
  if (!found || found->output.empty()) GTEST_SKIP() << "ffmpeg is not installed";
  const std::string real = std::string(trimmed(found->output)) + " \"$@\" || exit\n";
  fake_ffmpeg("echo 'Error resilience is off' >&2\n" + real);
  options.environment["TMPDIR"] = folder / "none";  // all scratch files belong in the work folder
  run_ok(short_zoom + "-o talkative.mp4");

  fake_ffmpeg(real + "for last; do :; done\ncase $last in *encoding-*) truncate -s 3000 \"$last\" ;; esac\n");
  for (const std::string name : {"a.mp4", "a.webm", "a.gif"}) {
    const Outcome outcome = run(std::string(short_zoom).append("-o ").append(name));
    EXPECT_EQ(outcome.status, 1) << name;
    EXPECT_THAT(outcome.err, HasSubstr("of the 40 frames"));
    EXPECT_FALSE(fs::exists(folder / name));
  }
}

TEST_F(Production, SlowFfmpegWritesEachFormatUnderAnyName) {
  if (!run_other({"ffprobe", "-version"})) GTEST_SKIP() << "ffmpeg is not installed";
  for (const char* name : {"-a b'\"$(c)%d:.mp4", "a.webm", "a.gif"}) {
    Arguments arguments = words(short_zoom + "-o");
    arguments.emplace_back(name);
    Arguments shard = arguments;
    shard.emplace_back("--shard=1/2");
    ASSERT_EQ(run_program(shard, options).status, 0);
    const Outcome outcome = run_program(arguments, options);
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_EQ(run_other({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                         "stream=width,height,nb_read_frames", "-of", "csv=p=0", folder / name})
                  ->output,
              "64,36,40\n");
  }
  EXPECT_EQ(folder.names().size(), 3U);
}

TEST_F(Production, SlowMpirunAndParallelShareAZoom) {
  if (!run_other({"mpirun", "--version"}) || !run_other({"parallel", "--version"}))
    GTEST_SKIP() << "this needs Open MPI and GNU parallel";
  const std::string program = fs::read_symlink("/proc/self/exe").replace_filename("warpbrot");
  const auto launch = [&](const std::string& before, const std::string& output, const std::string& after) {
    Arguments arguments = words(before);
    arguments.push_back(program);
    for (const std::string& word : words(short_zoom + "-o")) arguments.push_back(word);
    arguments.push_back(folder / output);
    for (const std::string& word : words(after)) arguments.push_back(word);
    const Exit exit = *run_other(arguments);
    EXPECT_TRUE(exit.ok()) << exit.output;
  };
  launch("mpirun --allow-run-as-root --oversubscribe --bind-to none --mca plm_rsh_agent false -n 3", "mpi/",
         "--shard auto");
  launch("parallel --will-cite --quote", "parallel/", "--shard {}/3 ::: 0 1 2");
  run_ok(short_zoom + "-o one/");
  expect_same_frames("one", "mpi");
  expect_same_frames("one", "parallel");
}

TEST_F(Production, RenderFindsAMinibrotAndVerifiesIt) {
  const Json report =
      json_of("render --re -1.76 --im 0.001 --zoom 20 --size 40x30 --minibrot --verify 20 -o m.png");
  EXPECT_EQ(report["minibrot"]["period"], 3);
  EXPECT_EQ(report["verify"]["checked"], 20);
  EXPECT_EQ(report["verify"]["wrong"], 0);
}

}  // namespace
}  // namespace warpbrot::test
