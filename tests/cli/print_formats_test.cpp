// JPEG, TIFF and 16-bit PNG. ffmpeg, which has decoders of its own, reads the pixels back.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "io/images/codec_library.h"
#include "io/images/deflated_rows.h"
#include "io/images/png_text.h"
#include "io/images/tiff_file.h"
#include "io/locations/place.h"
#include "io/locations/recipe_comments.h"
#include "render/pipeline.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

class PrintFormats : public CommandTest {
 protected:
  void SetUp() override { run_ok(small + "-o plain.png"); }

  // Empty without ffmpeg.
  std::optional<Image> decoded(const std::string& name, int depth) {
    if (shell("command -v ffmpeg >/dev/null").status != 0) return std::nullopt;
    EXPECT_EQ(shell("ffmpeg -v error -y -i " + name + " -f rawvideo -pix_fmt " +
                    (depth == 8 ? "rgb24" : "rgb48le") + " raw")
                  .status,
              0);
    Image image(83, 47, depth);
    const std::string bytes = read_file(folder / "raw");
    EXPECT_EQ(bytes.size(), image.rgb.size());
    image.rgb.assign(bytes.begin(), bytes.end());
    return image;
  }

  Recipe recipe_of(const std::string& name) { return load_place(folder / name).recipe; }

  const std::string small = "render seahorse --size 83x47 --iterations 600 --samples 2 --backend cpu ";
  const std::vector<std::pair<std::string, std::string>> kinds{{".png", "--depth 16"},
                                                               {".jpg", "--quality 80"},
                                                               {".tif", "--dpi 300"},
                                                               {".tif", "--depth 16"},
                                                               {".exr", ""}};
};

TEST_F(PrintFormats, LosslessOnesHoldThePipelinesPixels) {
  const Recipe recipe = recipe_of("plain.png");
  Image deep(83, 47, 16);
  Progress progress;
  Pipeline(recipe, {}, GridMaker(recipe.view, Precision::f64, progress, {}))
      .render(shared_engine(Backend::cpu), whole(recipe.view), deep.span(), {}, progress);
  run_ok(small + "-o a.tif");
  if (!decoded("a.tif", 8)) GTEST_SKIP() << "ffmpeg is missing";
  EXPECT_TRUE(decoded("a.tif", 8) == read_png(folder / "plain.png"));
  for (const std::string name : {"deep.png", "deep.TIFF"}) {
    run_ok(small + "--depth 16 -o " + name);
    EXPECT_TRUE(decoded(name, 16) == deep) << name;
  }
}

TEST_F(PrintFormats, JpegIsAsNearAsItsQualityAsks) {
  const Image exact = read_png(folder / "plain.png");
  const auto mean_error = [&](const std::string& flags) {
    run_ok(small + flags + " -o a.jpeg");
    const Image image = decoded("a.jpeg", 8).value_or(exact);
    double sum = 0;
    for (std::size_t i = 0; i < image.rgb.size(); ++i) sum += std::abs(image.rgb[i] - exact.rgb[i]);
    return sum / static_cast<double>(image.rgb.size());
  };
  const double best = mean_error("--quality 100");
  if (best == 0) GTEST_SKIP() << "ffmpeg is missing";
  EXPECT_LT(best, 1);
  EXPECT_THAT(mean_error(""), AllOf(testing::Gt(best), testing::Lt(5)));
  EXPECT_GT(mean_error("--quality 20"), 5);
}

TEST_F(PrintFormats, EachOpensByContentWithARecipeOfAnyLength) {
  write_file(folder / "long.kfr",
             "Re: -0.7" + std::string(200'000, '4') + "1\nIm: 0.1\nZoom: 30\nIterations: 99\n");
  const std::string render = "render long.kfr --size 16x9 --backend cpu ";
  run_ok(render + "-o long.png");
  for (const auto& [ending, flags] : kinds) {
    run_ok(fmt::format("{}{} -o a{}", render, flags, ending));
    std::filesystem::rename(folder / ("a" + ending), folder / "nameless");
    EXPECT_TRUE(recipe_of("nameless") == recipe_of("long.png")) << ending;
  }
}

TEST_F(PrintFormats, ALostPartOfTheRecipeIsNoticed) {
  const Recipe recipe = recipe_of("plain.png");
  std::vector<std::string> comments = recipe_comments(recipe, 100);
  comments.insert(comments.begin() + 1, "Created with an editor");
  EXPECT_TRUE(recipe_in_comments(comments) == recipe);
  comments.erase(comments.begin() + 3);
  EXPECT_THAT(message_from([&] { recipe_in_comments(comments); }), HasSubstr("a part of it is missing"));
}

TEST_F(PrintFormats, FixturesOpen) {
  for (const std::string name :
       {"kalles-fraktaler.jpg", "kalles-fraktaler.tif", "recipe-v1.jpg", "recipe-v1.tif"}) {
    const View view = load_place(source_path("tests/fixtures/pictures/" + name)).recipe.view;
    EXPECT_EQ(view.im.text(), "0.75") << name;
    EXPECT_EQ(view.iterations, 200U) << name;
    EXPECT_EQ(view.width, 24) << name;
    EXPECT_EQ(view.height, 20) << name;
  }
}

TEST_F(PrintFormats, ShardsAndPipesGiveTheSameBytes) {
  for (const auto& [ending, flags] : kinds) {
    SCOPED_TRACE(ending + flags);
    const std::string job = small + flags;
    run_ok(fmt::format("{} -o whole{}", job, ending));
    const std::string whole = read_file(folder / ("whole" + ending));
    for (const std::string step : {" --shard 0/2", " --shard 1/2", " --assemble"})
      run_ok(fmt::format("{}{} -o a{}", job, step, ending));
    EXPECT_TRUE(read_file(folder / ("a" + ending)) == whole);
    EXPECT_TRUE(run_ok(job + " -o - --format " + ending.substr(1)).out == whole);
  }
}

TEST_F(PrintFormats, StripsOfAnotherDepthAreNotUsed) {
  run_ok(small + "--shard 0/1 -o a.png");
  expect_refusal(small + "--depth 16 --assemble -o a.png", "are missing", 1);
}

TEST_F(PrintFormats, StoredStripsOfVersion2AreResumed) {
  std::filesystem::copy(source_path("tests/fixtures/work-v2"), folder.path(),
                        std::filesystem::copy_options::recursive);
  const std::string tiny = "render --size 24x2 --no-fit --backend cpu ";
  for (const std::string ending : {".tif", ".exr"}) {
    EXPECT_THAT(run_ok(fmt::format("{}-o poster{}", tiny, ending)).err, HasSubstr("found 1 strips"));
    run_ok("render poster" + ending + " --backend cpu -o a.png");
    run_ok(tiny + "-o b.png");
    EXPECT_TRUE(read_png(folder / "a.png") == read_png(folder / "b.png"));
  }
  run_ok(tiny + "-o one.tif");
  EXPECT_EQ(shell("! command -v ffmpeg || cmp <(ffmpeg -v error -i one.tif -f rawvideo -) "
                  "<(ffmpeg -v error -i poster.tif -f rawvideo -)")
                .status,
            0);
}

TEST_F(PrintFormats, ABatchTakesTheFormat) {
  run_ok("render home seahorse home --size 16x9 --backend cpu --format jpeg --quality 50 -o out/");
  for (const char* name : {"out/home.jpg", "out/seahorse.jpg", "out/home-2.jpg"})
    EXPECT_THAT(read_file(folder / name), testing::StartsWith("\xff\xd8\xff"));
  expect_refusal("render home seahorse --quality 50 -o other/", "--quality is for JPEG");
}

TEST_F(PrintFormats, TheResolutionIsStored) {
  using namespace std::string_literals;
  for (const std::string flags : {"-o a.png", "--depth 16 -o b.png", "-o a.jpg", "-o a.tif", "-o a.exr"})
    run_ok(small + "--dpi 300 " + flags);
  const auto has = [&](const char* name, const std::string& bytes) {
    return read_file(folder / name).find(bytes) != std::string::npos;
  };
  const std::string physical = png_chunk("pHYs", big_endian(11811) + big_endian(11811) + '\1');
  EXPECT_TRUE(has("a.png", physical) && has("b.png", physical));
  EXPECT_FALSE(has("plain.png", "pHYs"));
  EXPECT_TRUE(has("a.jpg", "JFIF\0\1\1\1\1\x2c\1\x2c"s));
  EXPECT_TRUE(has("a.tif", "\x2c\1\0\0\1\0\0\0\x2c\1\0\0\1\0\0\0"s));
  EXPECT_TRUE(has("a.exr", "xDensity\0float\0\4\0\0\0\0\0\x96\x43"s));
}

TEST_F(PrintFormats, WhatAFormatCannotDoIsRefusedBeforeAnyWork) {
  const std::string endless = "render interior --iterations 1e12 --no-shortcuts ";
  expect_refusal(endless + "--size 65501x8 -o a.jpg", "JPEG's limit of 65500");
  expect_refusal(endless + "--size 262144x8 --samples 256 -o a.exr", "limit of 1 GiB in a row");
  expect_refusal(endless + "--adaptive --samples 16 -o a.exr", "--adaptive samples");
  expect_refusal(endless + "--depth 16 -o a.jpg", "JPEG has 8 bits");
  expect_refusal(endless + "--depth 16 -o a.exr", "--depth is for PNG and TIFF");
  expect_refusal(endless + "--depth 12 -o a.png", "8 or 16");
  expect_refusal(endless + "--quality 90 -o a.tif", "--quality is for JPEG");
  expect_refusal(endless + "--quality 101 -o a.jpg", "--quality");
  expect_refusal(endless + "--dpi 0 -o a.jpg", "--dpi");
  expect_refusal(endless + "--format exr -o a.png", "contradicts");
  expect_refusal(endless + "--format gif -o -", "choose from png, jpeg, tiff, exr");
}

TEST_F(PrintFormats, ATiffThatMightPass4GiBIsBig) {
  constexpr Size size{65'536, 11'000};
  OutputFile file(folder / "big.tif");
  const auto writer = make_tiff_writer(file, size, {.type = FileType::tiff, .depth = 16}, "black");
  const std::string row = deflate_rows(Image(size.width, 1, 16), 1).front();
  for (int y = 0; y < size.height; ++y) writer->append(row);
  writer->finish();
  file.commit();
  EXPECT_EQ(read_file(folder / "big.tif").substr(0, 3), "II+");
  std::ifstream written(folder / "big.tif");
  const PictureComments comments = read_tiff_comments(written);
  EXPECT_THAT(comments.texts, ElementsAre("black"));
  EXPECT_EQ(comments.size.value_or(Size()).height, size.height);
}

TEST(CodecLibraries, ThatAreMissingAreNamed) {
  EXPECT_THAT(message_from<Error>([] { return CodecLibrary("libwarpbrot-absent.so.1", "", "JPEG"); }),
              HasSubstr("JPEG files need the library libwarpbrot-absent.so.1: "));
}

TEST_F(PrintFormats, AFullDiskCostsNoFile) {
  options.file_size_limit = 2500;
  for (const auto& [ending, flags] : kinds) {
    write_file(folder / ("a" + ending), "precious");
    expect_refusal(fmt::format("{}{} -o a{}", small, flags, ending), "cannot write 'a" + ending, 1);
    EXPECT_EQ(read_file(folder / ("a" + ending)), "precious");
  }
}

TEST_F(PrintFormats, DamagedFilesAreRefused) {
  for (const std::string name : {"a.jpg", "a.tif"}) {
    run_ok(small + "-o " + name);
    const std::string whole = read_file(folder / name);
    write_file(folder / "cut", whole.substr(0, 300));
    expect_refusal("render cut -o b.png", "is cut short");
    write_file(folder / "stripped", replaced(whole, "Warpbrot", "Anything"));
    expect_refusal("render stripped -o b.png", "holds no location");
  }
  EXPECT_EQ(shell("\"$0\" render <(cat a.jpg) --backend cpu -o b.png").status, 0);
  EXPECT_EQ(shell("\"$0\" render <(cat a.tif) -o b.png 2>&1 | grep -q 'from a pipe'").status, 0);
}

TEST_F(PrintFormats, APngRunLoadsNoneOfTheirLibraries) {
  options.environment["LD_DEBUG"] = "files";
  EXPECT_THAT(run_ok(small + "-o a.exr").err, HasSubstr("libOpenEXRCore"));
  EXPECT_THAT(run_ok("render plain.png --backend cpu -o a.png").err,
              AllOf(Not(HasSubstr("libOpenEXR")), Not(HasSubstr("libjpeg")), Not(HasSubstr("libtiff"))));
}

}  // namespace
}  // namespace warpbrot::test
