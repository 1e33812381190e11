// Films as a user meets them: their colours, tours, kept fields and formats.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>

#include "io/locations/bookmarks.h"
#include "io/locations/place.h"
#include "jobs/field_file.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

class Films : public CommandTest {
 protected:
  Json film(const std::string& line) { return json_of("animate --size 32x18 --backend cpu " + line); }

  [[nodiscard]] std::string frame(const std::string& name, int index) const {
    return folder / fmt::format("{}/frame-{:06}.png", name, index);
  }
  [[nodiscard]] Recipe recipe_in(const std::string& name, int index) const {
    return load_place(frame(name, index)).recipe;
  }

  void expect_same_film(const std::string& a, const std::string& b) const {
    int index = 0;
    for (; std::filesystem::exists(frame(a, index)); ++index)
      ASSERT_TRUE(read_file(frame(a, index)) == read_file(frame(b, index))) << frame(b, index);
    EXPECT_GT(index, 0);
  }

  static double mean_change(const std::string& first, const std::string& second) {
    const Image a = read_png(first);
    const Image b = read_png(second);
    double sum = 0;
    for (std::size_t i = 0; i < a.rgb.size(); ++i) sum += std::abs(a.rgb[i] - b.rgb[i]);
    return sum / static_cast<double>(a.rgb.size());
  }

  // A tour whose middle place needs other channels than its neighbours.
  std::string striped_tour() {
    run_ok("render seahorse --iterations 300 --colouring stripes --rotate 40 --size 32x18 -o striped.png");
    return "home striped.png kf-1e14 --fps 8 --cycle 1 --samples 4 ";
  }
};

TEST_F(Films, SlowOneMappingShowsEveryDepthAndEndsOnThePlacesOwnPicture) {
  film("kf-5e227 --frames 6 -o small/");
  const Style last = recipe_in("small", 5).style;
  EXPECT_THAT(last.curve, Not(IsEmpty()));
  for (int index = 0; index < 6; ++index) {
    EXPECT_EQ(recipe_in("small", index).style, last);
    const Image image = read_png(frame("small", index));
    EXPECT_LT(std::ranges::count_if(image.rgb, [](int level) { return level < 24; }),
              std::ssize(image.rgb) / 3);
  }
  run_ok("render kf-5e227 --size 32x18 -o place.png");
  EXPECT_EQ(mean_change(folder / "place.png", frame("small", 5)), 0);
  run_ok("render small/frame-000002.png -o again.png");
  EXPECT_EQ(mean_change(folder / "again.png", frame("small", 2)), 0);

  film("place.png --frames 2 -o stored/");
  EXPECT_EQ(mean_change(folder / "place.png", frame("stored", 1)), 0);
}

TEST_F(Films, TheFitDependsOnNeitherSizeNorLength) {
  film("kf-1e50 --frames 2 -o a/");
  film("kf-1e50 --frames 3 --size 10x24 -o b/");
  EXPECT_EQ(recipe_in("a", 1).style, recipe_in("b", 2).style);
}

TEST_F(Films, WorkIsFinishedInTheColoursThatItBeganWith) {
  const std::string zoom = "kf-5e113 --frames 4 ";
  const auto edit_manifest = [&](const std::string& name, const auto& edit) {
    Json manifest = Json::parse(read_file(folder / (name + "/.warpbrot.json")));
    edit(manifest);
    write_file(folder / (name + "/.warpbrot.json"), manifest.dump());
  };
  film(zoom + "--no-fit -o plain/");
  film(zoom + "--no-fit --shard 0/2 -o released/");
  expect_refusal("animate --size 32x18 " + zoom + "-o released/", "other settings");
  edit_manifest("released", [](Json& manifest) { manifest.erase("recipe"); });
  EXPECT_EQ(film(zoom + "-o released/")["frames_made"], 2);
  expect_same_film("plain", "released");

  // As if another version had fitted it otherwise.
  film(zoom + "--shard 0/2 -o fitted/");
  const Json kept = Json::parse(read_file(folder / "plain/.warpbrot.json"))["recipe"];
  edit_manifest("fitted", [&](Json& manifest) { manifest["recipe"] = kept; });
  film(zoom + "-o fitted/");
  EXPECT_EQ(mean_change(frame("plain", 1), frame("fitted", 1)), 0);
}

TEST_F(Films, ATourVisitsScenesFilesAndBookmarksAsRenderDrawsThem) {
  options.environment["XDG_DATA_HOME"] = folder.path();
  run_ok("render seahorse --flip --palette ember --size 32x18 -o file.png");
  run_ok("render spiral --palette forest --size 50x50 -o marked.png");
  Bookmarks(folder / "warpbrot/bookmarks.json", {}).add({"mine", load_place(folder / "marked.png").recipe});
  const Outcome outcome = run_ok("animate home file.png mine --size 32x18 --dither --frames 3 -o tour/");
  EXPECT_THAT(outcome.err, HasSubstr("mirror images"));
  int index = 0;
  for (const char* place : {"home", "file.png", "marked.png"}) {
    run_ok(fmt::format("render {} --size 32x18 --dither -o place.png", place));
    EXPECT_EQ(mean_change(folder / "place.png", frame("tour", index++)), 0) << place;
  }
  film("mine --style file.png --frames 1 -o styled/");
  EXPECT_EQ(recipe_in("styled", 0).style.palette.name, "ember");
  expect_refusal("animate home yours -o other/", "nor a bookmark");
  expect_refusal("animate home mine --hold 1,2,3 -o other/", "one for each place");
  expect_refusal("animate home mine --hold 5 --duration 3 -o other/", "holds need at least");
}

TEST_F(Films, ShardsOfATourEqualOneRun) {
  const std::string tour = striped_tour();
  EXPECT_EQ(film(tour + "-o one/")["exact"], false);
  for (const int shard : {2, 0}) film(tour + fmt::format("--shard {}/3 -o parts/", shard));
  film(tour + "-o parts/");
  expect_same_film("one", "parts");
}

TEST_F(Films, ATourFromKeyframesLooksLikeExactFrames) {
  const std::string tour =
      "seahorse spiral --zoom 3000 --iterations 300 --samples 16 --turn 50 --frames 150 ";
  EXPECT_EQ(film(tour + "-o quick/")["exact"], false);
  film(tour + "--exact -o exact/");
  for (int index = 0; index < 150; ++index)
    EXPECT_LT(mean_change(frame("quick", index), frame("exact", index)), 6) << index;
}

TEST_F(Films, TheDensityOfStripesGrowsSmoothlyFromThatOfTheWholeSet) {
  const std::string stripes = " --colouring stripes ";
  film("kf-1e14" + stripes + "--frames 40 --ease none --exact -o zoom/");
  const auto density_of = [&](const std::string& place) {
    run_ok("render --size 32x18 --backend cpu " + place + stripes + "-o still.png");
    return load_place(folder / "still.png").recipe.style.shading.density;
  };
  const auto density_in = [&](int index) { return recipe_in("zoom", index).style.shading.density; };
  EXPECT_LT(density_in(0), 2 * density_of("home"));
  EXPECT_EQ(density_in(39), density_of("kf-1e14"));
  for (int index = 1; index < 40; ++index)
    EXPECT_THAT(density_in(index) / density_in(index - 1), testing::AllOf(testing::Ge(1), testing::Lt(2)))
        << index;
}

TEST_F(Films, StylesOfDifferentKindsFadeWithoutFlicker) {
  const std::string place = "render seahorse --iterations 500 --size 32x18 ";
  run_ok(place + "--density 40 -o a.png");
  run_ok(place + "--colouring trap --palette ember --interior period -o b.png");
  film("a.png b.png --frames 41 --hold 0 --ease none --exact -o fade/");
  const double whole_way = mean_change(folder / "a.png", folder / "b.png");
  double travelled = 0;
  for (int index = 1; index <= 40; ++index) {
    const double step = mean_change(frame("fade", index - 1), frame("fade", index));
    EXPECT_LT(step, whole_way / 12) << index;
    travelled += step;
  }
  EXPECT_NEAR(travelled, whole_way, 0.02 * whole_way);  // no pixel ever turns back
}

TEST_F(Films, ThePaletteCyclesSteadilyAndLoops) {
  film("home --from-zoom 1.3333 --offset 0.25 --cycle 2 --frames 16 -o loop/");
  for (int index = 0; index < 16; ++index)
    EXPECT_NEAR(recipe_in("loop", index).style.shading.offset, std::fmod(0.25 + (index + 1) / 8.0, 1.0),
                1e-12);
  EXPECT_EQ(mean_change(frame("loop", 7), frame("loop", 15)), 0);
  EXPECT_GT(mean_change(frame("loop", 3), frame("loop", 15)), 20);

  film("seahorse --frames 9 --fps 3 --hold 1 -o held/");
  EXPECT_EQ(recipe_in("held", 5), recipe_in("held", 8));
  EXPECT_NE(recipe_in("held", 4).view, recipe_in("held", 5).view);
}

TEST_F(Films, AdaptiveSamplesAreTakenFrameByFrame) {
  const std::string zoom = "seahorse --from-zoom 200 --iterations 300 --samples 9 --frames 20 ";
  EXPECT_EQ(film(zoom + "-o uniform/")["exact"], false);
  EXPECT_EQ(film(zoom + "--adaptive -o adaptive/")["exact"], true);
  run_ok("render adaptive/frame-000007.png -o again.png");
  EXPECT_EQ(mean_change(folder / "again.png", frame("adaptive", 7)), 0);
  expect_refusal("animate " + zoom + "--adaptive --fields kept -o other/", "--no-adaptive");
}

TEST_F(Films, KeptFieldsAreRecolouredWithoutIterating) {
  int number = 0;
  for (const std::string& path :
       {std::string("kf-1e14 --from-zoom 1e10 --frames 90 --samples 2 "),
        std::string("kf-1e14 --frames 3 --samples 3 --iterations auto "), striped_tour()}) {
    SCOPED_TRACE(path);
    const auto to = [&](const char* name) {
      return fmt::format("--fields fields{0} -o {1}{0}/", number, name);
    };
    EXPECT_GT(film(path + "--no-fit --edges 0 --light 0 " + to("first"))["fields_made"], 0);
    const Json again = film(path + "--palette lagoon " + to("again"));
    EXPECT_EQ(again["fields_made"], 0);
    EXPECT_GT(again["fields_read"], 0);
    EXPECT_TRUE(film(path + fmt::format("--palette lagoon -o direct{}/", number))["fields_read"].is_null());
    expect_same_film(fmt::format("direct{}", number), fmt::format("again{}", number));
    ++number;
  }
  EXPECT_EQ(film("kf-1e14 --from-zoom 1e10 --frames 120 --ease in --samples 2 --fields fields0 -o slower/")
                ["fields_made"],
            0);
}

TEST_F(Films, KeptFieldsOfFormat1AreReadAndGuarded) {
  std::filesystem::copy(source_path("tests/fixtures/fields-v1"), folder / "kept");
  const std::string zoom = "animate seahorse --from-zoom 200 --size 8x6 --frames 20 --no-fit ";
  EXPECT_EQ(json_of(zoom + "--fields kept -o read/")["fields_made"], 0);
  run_ok(zoom + "-o direct/");
  expect_same_film("direct", "read");

  expect_refusal(zoom + "--fields kept --colouring stripes -o a/", "lack the channel 'texture' of stripes-5");
  expect_refusal(zoom + "--fields kept --interior period -o a/", "lack the channels 'period'");
  expect_refusal(zoom + "--fields kept --size 10x6 -o a/", "other settings");
  expect_refusal(zoom + "--fields a -o a/", "a folder of its own");

  std::filesystem::resize_file(folder / "kept/key-0-000001.field", 200);
  EXPECT_THAT(run_ok(zoom + "--fields kept -o mended/").err, HasSubstr("is damaged"));
  expect_same_film("direct", "mended");
  EXPECT_EQ(json_of(zoom + "--fields kept -o whole/")["fields_made"], 0);
}

TEST(FieldFile, KeepsEveryBitAndNoticesDamage) {
  const TempFolder folder;
  Field field(700, 400, Channel::fraction | Channel::period);  // more than one block
  for (std::size_t i = 0; i < field.count.size(); ++i) {
    field.count[i] = i * 3'000'000'019;
    field[Channel::period][i] = -1.0F / static_cast<float>(i + 1);
  }
  write_field_file(folder / "large", field, "label");
  Field read(700, 400, Channel::fraction | Channel::period);
  ASSERT_TRUE(read_field_file(folder / "large", read, "label"));
  EXPECT_TRUE(read == field);
  EXPECT_FALSE(read_field_file(folder / "large", read, "other"));

  Field small(3, 2, Channel::fraction);
  write_field_file(folder / "small", small, "label");
  const std::string bytes = read_file(folder / "small");
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string flipped = bytes;
    flipped[at] ^= 0x40;
    for (const std::string& damaged : {flipped, bytes.substr(0, at)}) {
      write_file(folder / "small", damaged);
      EXPECT_FALSE(read_field_file(folder / "small", small, "label")) << at;
    }
  }
  write_file(folder / "small", "Warpbrot field 2 and so on");
  EXPECT_THAT(message_from([&] { read_field_file(folder / "small", small, "label"); }), HasSubstr("newer"));
}

TEST_F(Films, SlowMkvAndMovTakeAQuality) {
  expect_refusal("animate --quality 101 -o a.mp4", "from 0 to 100, or lossless");
  expect_refusal("animate --quality lossless -o a.mp4", "only an .mkv or a .mov");
  expect_refusal("animate --quality 50 -o a.gif", "no --quality");
  expect_refusal("animate --quality 50 -o a/", "no --quality");
  expect_refusal("animate --size 33x18 -o a.mov", "even width and height");
  if (!shell("command -v ffmpeg").ok()) GTEST_SKIP() << "ffmpeg is not installed";

  const std::string tour = "home seahorse --iterations 200 --size 64x36 --frames 12 ";
  film(tour + "-o frames/");
  std::string pixels;
  for (int index = 0; index < 12; ++index) {
    const Image image = read_png(frame("frames", index));
    pixels.append(image.rgb.begin(), image.rgb.end());
  }
  for (const std::string ending : {"mkv", "mov"}) {
    film(tour + fmt::format("--shard 1/2 -o lossless.{}", ending));
    film(tour + fmt::format("--quality lossless -o lossless.{}", ending));
    ASSERT_TRUE(shell(fmt::format("ffmpeg -y -i lossless.{} -f rawvideo -pix_fmt rgb24 raw", ending)).ok());
    EXPECT_TRUE(read_file(folder / "raw") == pixels) << ending;
  }
  for (const std::string ending : {"mkv", "mov", "mp4", "webm"}) {
    for (const int level : {20, 95}) film(tour + fmt::format("--quality {0} -o {0}.{1}", level, ending));
    EXPECT_GT(read_file(folder / ("95." + ending)).size(), 2 * read_file(folder / ("20." + ending)).size());
  }
}

using GpuFilms = Films;

TEST_F(GpuFilms, ToursAndKeptFieldsEqualTheCpus) {
  REQUIRE_GPU();
  int number = 0;
  for (const std::string& path : {striped_tour(), std::string("home kf-1e14 --frames 5 --samples 2 ")}) {
    const auto name = [&](const char* kind) { return fmt::format("{}{}", kind, number); };
    film(path + fmt::format("--fields {} -o {}/", name("cpu-fields"), name("cpu")));
    film(path + fmt::format("--backend cuda --fields {} -o {}/", name("gpu-fields"), name("gpu")));
    expect_same_film(name("cpu"), name("gpu"));
    EXPECT_EQ(film(path + fmt::format("--backend cuda --fields {} -o {}/", name("cpu-fields"),
                                      name("up")))["fields_made"],
              0);
    expect_same_film(name("cpu"), name("up"));
    EXPECT_EQ(film(path + fmt::format("--fields {} -o {}/", name("gpu-fields"), name("down")))["fields_made"],
              0);
    expect_same_film(name("cpu"), name("down"));
    ++number;
  }
}

}  // namespace
}  // namespace warpbrot::test
