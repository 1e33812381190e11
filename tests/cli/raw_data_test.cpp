// EXR files: keeping a field, and recolouring it.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <complex>
#include <filesystem>
#include <fstream>
#include <limits>
#include <numbers>
#include <set>

#include "base/text.h"
#include "io/images/exr_field.h"
#include "io/locations/exr_header.h"
#include "io/locations/kfr.h"
#include "io/locations/place.h"
#include "io/locations/stored_field.h"
#include "render/pipeline.h"
#include "tests/support/command.h"

namespace warpbrot::test {
namespace {

class RawData : public CommandTest {
 protected:
  static constexpr const char* shallow = "seahorse --size 83x47 --iterations 600 --backend cpu ";

  void render(const std::string& flags) { run_ok("render " + flags); }

  // `stored` makes the EXR, and `later` changes its colours.
  void expect_direct_picture(const std::string& stored, const std::string& later,
                             const std::string& ending = ".png") {
    SCOPED_TRACE(stored + " then " + later);
    render(stored + " -o a.exr");
    const Json report = json_of("render a.exr " + later + " -o recoloured" + ending);
    EXPECT_EQ(report["recoloured"], true);
    EXPECT_TRUE(report["ms"]["iterate"].is_null());
    EXPECT_TRUE(report["reference_steps"].is_null());
    render(stored + " " + later + " -o direct" + ending);
    expect_same_bytes("recoloured" + ending, "direct" + ending);
  }

  void expect_same_bytes(const std::string& a, const std::string& b) {
    EXPECT_TRUE(read_file(folder / a) == read_file(folder / b)) << a << " and " << b;
  }

  static Field first_sample_of(const std::string& path) {
    const auto stored = StoredField::open(path);
    stored->prepare(Channels::tracked(), {});
    Field field(stored->recipe().view.width, stored->recipe().view.height, Channels::tracked());
    const FieldSpan span = field.span();
    ThreadPool pool(2);
    stored->read(0, field.height, {&span, 1}, pool);
    return field;
  }

  static Field iterated(const View& view) {
    Progress progress;
    return render_field(view, {}, Channels::tracked(), shared_engine(Backend::cpu), progress);
  }

  // Each channel has one value throughout.
  void write_flat_exr(const std::string& name, const std::map<std::string, std::uint32_t>& values,
                      const ExrAttributes& attributes) {
    constexpr Size size{8, 4};
    ExrChannels channels;
    for (const auto& [channel, value] : values)
      channels[channel] = channel == "N" ? ExrType::whole : ExrType::real;
    OutputFile file(folder / name);
    const auto writer = make_exr_writer(file, size, channels, attributes);
    const auto fill = [&](int /*y*/, ExrRow& row) {
      for (const auto& [channel, value] : values) std::ranges::fill(row[channel], value);
    };
    for (const std::string& row : pack_exr_rows(channels, size, fill)) writer->append(row);
    writer->finish();
    file.commit();
  }

  const ExrAttributes from_kf{
      {exr_attribute::kalles_fraktaler, "Re: 0\r\nIm: 1\r\nZoom: 1\r\nIterations: 99\r\n"}};
};

TEST_F(RawData, RecolouringEqualsADirectRender) {
  for (const char* later :
       {"", "--palette ember --density 3", "--colouring histogram", "--edges 0 --light 0 --dither",
        "--colouring distance --depth 16", "--density 2 --offset 0.5 --edges 2 --light 0.3",
        "--no-fit --density 1 --offset 0 --edge-opacity 1 --transfer usual --highlights clipped"})
    expect_direct_picture(shallow, later);
}

TEST_F(RawData, EverySampleIsKept) {
  const std::string stored = std::string(shallow) + "--samples 5";
  for (const char* ending : {".png", ".jpg", ".tif", ".exr"})
    expect_direct_picture(stored, "--palette prism", ending);
}

TEST_F(RawData, DeepViewsNeedNoReference) {
  expect_direct_picture("kf-1e50 --size 48x27 --samples 2 --backend cpu",
                        "--palette ember --light 0 --edges 0");
  EXPECT_EQ(json_of("render a.exr --backend cuda -o b.png")["backend"], "cpu");
}

TEST_F(RawData, HasChannelsAndACensusThatItsOwnColoursDidNotNeed) {
  const std::string plain = std::string(shallow) + "--no-fit --edges 0 --light 0";
  expect_direct_picture(plain, "--edges 1 --colouring histogram");
  render("a.exr --fit -o a.png");
  render(std::string(shallow) + "--edges 0 --light 0 -o b.png");
  EXPECT_TRUE(load_place(folder / "a.png").recipe.style.census ==
              load_place(folder / "b.png").recipe.style.census);
  EXPECT_TRUE(read_png(folder / "a.png") == read_png(folder / "b.png"));
}

TEST_F(RawData, KeepsTexturesAndCycles) {
  const std::string stored = "home --size 60x40 --backend cpu --colouring stripes --interior period";
  expect_direct_picture(stored, "--interior multiplier --density 2");
  expect_direct_picture(stored, "--colouring smooth");
  expect_refusal("render a.exr --stripes 3 -o b.png", "of --colouring stripes --stripes 5, not of");
  expect_refusal("render a.exr --colouring trap -o b.png", "not of --colouring trap --trap cross");
}

TEST_F(RawData, LimitsPast32BitsAreSplitInTwoChannels) {
  expect_direct_picture("--re 1 --im 1 --zoom 8 --iterations 1e10 --size 20x20 --backend cpu",
                        "--palette ember");
  std::ifstream file(folder / "a.exr");
  const ExrReader exr(file);
  EXPECT_TRUE(exr.has_channel("N0", true) && exr.has_channel("N1", true) && !exr.has_channel("N", true));
  EXPECT_EQ(exr.attribute("Iterations"), "10000000000");
}

TEST_F(RawData, ChannelsFollowFraktaler3) {
  render("home --size 40x30 --backend cpu -o a.exr --counts a.npy");
  const Npy counts = read_npy(folder / "a.npy");
  std::ifstream file(folder / "a.exr");
  const ExrReader exr(file);
  EXPECT_EQ(exr.attribute("Iterations"), "1000");
  EXPECT_EQ(exr.attribute("IterationsBias"), "1024");
  EXPECT_THAT(exr.attribute("Fraktaler3").value_or(""), HasSubstr("fraktaler-3"));
  EXPECT_THAT(exr.attribute("KallesFraktaler2+").value_or(""), HasSubstr("Re: -0.5\r\n"));
  for (int y = 0; y < 30; ++y) {
    const ExrChunk chunk = exr.read(y, {"N"});
    for (int x = 0; x < 40; ++x) {
      const std::uint64_t count = counts.values[y * 40 + x];
      ASSERT_EQ(chunk.channels.at("N")[x], count == 1000 ? 0xffffffff : count + 1024);
    }
  }
  const ExrChunk top = exr.read(0, {"DEX", "DEY", "G"});
  EXPECT_LT(std::bit_cast<float>(top.channels.at("DEX")[0]), 0);
  EXPECT_LT(std::bit_cast<float>(top.channels.at("DEY")[0]), 0) << "y points down";

  render("a.exr -o a.png --counts b.npy");
  expect_same_bytes("a.npy", "b.npy");
  const double level = read_png(folder / "a.png").at(0, 0)[1] / 255.0;
  EXPECT_NEAR(std::bit_cast<float>(top.channels.at("G")[0]), std::pow((level + 0.055) / 1.055, 2.4), 0.005);
}

TEST_F(RawData, AnotherViewIsIteratedWithANote) {
  render(std::string(shallow) + "-o a.exr");
  render(std::string(shallow) + "-o a.png");
  for (const std::string flag :
       {"--zoom 400", "--size 40x40", "--samples 2", "--iterations 700", "--precision f32", "--adaptive"}) {
    EXPECT_THAT(run_ok("render a.exr --backend cpu -o b.png " + flag).err,
                HasSubstr("iterating instead of recolouring"));
    render("a.png --backend cpu -o c.png " + flag);
    expect_same_bytes("b.png", "c.png");
  }
  EXPECT_EQ(json_of("render a.exr --size 83x47 -o b.png")["recoloured"], true);
  EXPECT_EQ(json_of("render a.exr --iterate --backend cpu --colouring trap -o b.png")["recoloured"], false);
}

TEST_F(RawData, ShardsMakeTheSameFile) {
  const std::string job = std::string(shallow) + "--samples 2 --no-fit ";
  render(job + "-o whole.exr --counts whole.npy");
  for (const char* step : {"--shard 0/2", "--shard 1/2"}) render(job + "-o a.exr --counts a.npy " + step);
  EXPECT_TRUE(json_of("render " + job + "-o a.exr --counts a.npy --assemble")["backend"].is_null());
  expect_same_bytes("a.exr", "whole.exr");
  expect_same_bytes("a.npy", "whole.npy");

  for (const char* step : {"--shard 0/2", "--shard 1/2", "--assemble"})
    render(std::string("a.exr --palette ember -o a.tif ") + step);
  render(job + "--palette ember -o whole.tif");
  expect_same_bytes("a.tif", "whole.tif");
}

TEST_F(RawData, CanReplaceItsOwnSource) {
  render(std::string(shallow) + "-o a.exr");
  render("a.exr --palette ember -o a.exr");
  render(std::string(shallow) + "--palette ember -o b.exr");
  expect_same_bytes("a.exr", "b.exr");
}

// The fixtures were iterated with NumPy and saved with OpenEXR's Python module, by each program's formulas.
TEST_F(RawData, OtherProgramsFieldsAreReadInOurConventions) {
  for (const std::string name : {"fraktaler-3.exr", "kalles-fraktaler.exr"}) {
    SCOPED_TRACE(name);
    const std::string path = source_path("tests/fixtures/pictures/" + name);
    const Recipe recipe = load_place(path).recipe;
    EXPECT_EQ(recipe.view.im.text(), "0.75");
    EXPECT_EQ(recipe.view.width, 24);
    EXPECT_EQ(recipe.samples, 1);
    const Field stored = first_sample_of(path);
    const Field own = iterated(recipe.view);
    EXPECT_TRUE(stored.count == own.count);
    for (const Channel channel : {Channel::fraction, Channel::distance_x, Channel::distance_y})
      EXPECT_THAT(stored[channel], testing::Pointwise(testing::FloatNear(0.01F), own[channel]));

    std::filesystem::copy(path, folder / name);
    EXPECT_EQ(json_of("render " + name + " -o a.png")["recoloured"], true);
    EXPECT_TRUE(load_place(folder / "a.png").recipe.style.census.has_value());
  }
}

TEST_F(RawData, KallesFraktalersDistancesAreTurnedBackInARotatedView) {
  for (const int degrees : {30, -70, 90}) {
    const std::string text = fmt::format(
        "Re: -0.1\r\nIm: 0.9\r\nZoom: 9\r\nIterations: 99\r\nImageWidth: 60\r\nImageHeight: "
        "40\r\nRotateAngle: {}\r\n",
        degrees);
    const View view = read_kfr(text).recipe.view;
    const Field own = iterated(view);
    // As measured in its files: y points up, and the direction is off by twice the angle, clockwise.
    Field written = iterated(view);
    const FieldSpan span = written.span();
    const auto turn = std::polar(1.0F, static_cast<float>(-degrees * std::numbers::pi / 90));
    for (std::size_t i = 0; i < own.count.size(); ++i) {
      const auto turned = std::complex(own[Channel::distance_x][i], own[Channel::distance_y][i]) * turn;
      span[Channel::distance_x][i] = turned.real();
      span[Channel::distance_y][i] = turned.imag();
    }
    const ExrLayout layout{
        .channels = Channels::tracked(), .limit = 99, .bias = exr_count_bias - 1, .y_points_down = false};
    OutputFile file(folder / "kf.exr");
    const auto writer =
        make_exr_writer(file, {60, 40}, layout.exr_channels(), {{exr_attribute::kalles_fraktaler, text}});
    for (const std::string& row : pack_exr_field(layout, {&span, 1}, Image(60, 40, 16), 40))
      writer->append(row);
    writer->finish();
    file.commit();

    const Field stored = first_sample_of(folder / "kf.exr");
    for (const Channel channel : {Channel::distance_x, Channel::distance_y})
      EXPECT_THAT(stored[channel], testing::Pointwise(testing::FloatNear(0.01F), own[channel])) << degrees;
  }
}

TEST_F(RawData, RecolouringInPlaceLosesNoChannel) {
  render(std::string(shallow) + "--colouring stripes -o a.exr");
  expect_refusal("render a.exr --colouring smooth -o ./a.exr", "would lose them");
  render("a.exr --colouring smooth -o b.exr");
  render("a.exr --palette ember -o a.exr");
}

TEST_F(RawData, AMissingChannelIsNamed) {
  render(std::string(shallow) + "-o a.exr");
  write_file(folder / "b.png", "precious");
  expect_refusal("render a.exr --colouring stripes -o b.png", "no channel TEXTURE; add --iterate");
  expect_refusal("render a.exr --interior period -o b.png", "no channel PERIOD");
  write_flat_exr("kf.exr", {{"N", 1030}, {"NF", 0}}, from_kf);
  expect_refusal("render kf.exr -o b.png", "no channel DEX; give --edges 0 --light 0");
  write_flat_exr("no-counts.exr", {{"NF", 0}}, from_kf);
  expect_refusal("render no-counts.exr -o b.png", "no channel N ");
  EXPECT_EQ(read_file(folder / "b.png"), "precious");
  render("kf.exr --edges 0 --light 0 -o b.png");

  write_flat_exr("colours.exr", {{"R", 0}, {"G", 0}, {"B", 0}}, from_kf);
  EXPECT_THAT(run_ok("render colours.exr --backend cpu -o b.png").err, HasSubstr("colours but no field"));
}

TEST_F(RawData, ValuesThatAreNoNumbersDoNoHarm) {
  const auto nan = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::quiet_NaN());
  const auto infinity = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity());
  write_flat_exr("kf.exr", {{"N", 5}, {"NF", nan}, {"DEX", infinity}, {"DEY", nan}}, from_kf);
  const Field field = first_sample_of(folder / "kf.exr");
  EXPECT_EQ(field.count[0], 1U);
  EXPECT_EQ(field[Channel::fraction][0], 0);
  render("kf.exr -o a.png");
  render("a.png --backend cpu -o b.png");
}

TEST_F(RawData, DamagedAndForeignFilesAreRefused) {
  render(std::string(shallow) + "-o a.exr");
  const std::string whole = read_file(folder / "a.exr");
  write_file(folder / "b.png", "precious");
  for (const std::size_t length : {std::size_t{4}, std::size_t{200}, whole.size() / 2, whole.size() - 1}) {
    write_file(folder / "cut.exr", whole.substr(0, length));
    expect_refusal("render cut.exr -o b.png", "'cut.exr': the EXR is cut short");
  }
  std::string spoilt = whole;
  spoilt[whole.size() - 100] ^= 0x55;
  write_file(folder / "spoilt.exr", spoilt);
  expect_refusal("render spoilt.exr -o b.png", "'spoilt.exr': the EXR is damaged");
  write_flat_exr("photo.exr", {{"R", 0}}, {});
  expect_refusal("render photo.exr -o b.png", "holds no location");

  ExrAttributes attributes = exr_attributes_for({}, {}, {});
  write_flat_exr("cropped.exr", {{"N", 0}}, attributes);
  expect_refusal("render cropped.exr -o b.png", "drawn at 1000x1000 and is now 8x4");
  attributes = exr_attributes_for({.view = {.width = 8, .height = 4}, .style = {}, .precision = {}}, {}, {});
  attributes[exr_attribute::field_format] = exr_field_format + 1;
  write_flat_exr("newer.exr", {{"N", 0}}, attributes);
  expect_refusal("render newer.exr -o b.png", "use a newer Warpbrot");
  EXPECT_EQ(read_file(folder / "b.png"), "precious");
}

TEST_F(RawData, AFieldOfVersion1IsRecoloured) {
  std::filesystem::copy(source_path("tests/fixtures/pictures/field-v1.exr"), folder / "old.exr");
  EXPECT_EQ(json_of("render old.exr --palette ember -o a.png")["recoloured"], true);
  render("old.exr --palette ember --iterate --backend cpu -o b.png");
  EXPECT_TRUE(read_png(folder / "a.png") == read_png(folder / "b.png"));
}

}  // namespace
}  // namespace warpbrot::test
