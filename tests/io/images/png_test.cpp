// PNGs and the recipes that they carry.
#include <libdeflate.h>

#include <memory>
#include <random>

#include "base/text.h"
#include "base/text_file.h"
#include "io/images/png_writer.h"
#include "io/locations/place.h"
#include "io/locations/recipe_text.h"
#include "render/pipeline.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

using namespace std::string_literals;

// What fixtures/recipe-v1.png holds: nothing is at its default.
Recipe fixture_recipe() {
  return {
      .view = {.re = Decimal("-0.74530000000000000000000001"),
               .im = Decimal("0.1127"),
               .zoom = Decimal("2.5e2"),
               .width = 40,
               .height = 24,
               .rotation = 30.5,
               .flip = true,
               .iterations = 700,
               .escape_radius = 100},
      .style = {.palette = {"ember",
                            {0xffe9a8, 0xffa62b, 0xe0431b, 0x962028, 0x541832, 0x8a2444, 0xc8452c, 0xf79d4a}},
                .shading = {.density = 1.5, .offset = 0.25, .edges = 2, .light = 0.4, .light_angle = 60}},
      .samples = 3,
      .precision = Precision::f32};
}

std::string deflated(std::string_view text) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  std::string bytes(libdeflate_zlib_compress_bound(compressor.get(), text.size()), '\0');
  bytes.resize(
      libdeflate_zlib_compress(compressor.get(), text.data(), text.size(), bytes.data(), bytes.size()));
  return bytes;
}

class Png : public testing::Test {
 protected:
  // Puts the chunk after the pixels, as some editors do.
  static std::string png_with(std::string_view type, std::string_view data) {
    constexpr std::size_t end_chunk_bytes = 12;
    std::string png = encode_png(Image(2, 2));
    return png.insert(png.size() - end_chunk_bytes, png_chunk(type, data));
  }

  Recipe open(std::string_view png) {
    write_file(folder / "in.png", png);
    return load_place(folder / "in.png").recipe;
  }

  std::string refusal(std::string_view png) {
    return message_from([&] { open(png); });
  }

  std::string refusal_after_edit(std::string_view from, std::string_view to) {
    return refusal(png_with("tEXt", "Warpbrot\0"s + replaced(text, from, to)));
  }

  TempFolder folder;
  const Recipe recipe = fixture_recipe();
  const std::string text = recipe_to_text(recipe);
};

TEST_F(Png, KeepsEveryPixel) {
  std::mt19937 random(7);
  for (const Size size : {Size{1, 1}, {33, 7}, {1, 300}, {301, 199}}) {
    Image noise(size.width, size.height);
    for (std::uint8_t& byte : noise.rgb) byte = static_cast<std::uint8_t>(random());
    EXPECT_EQ(first_difference(decode_png(encode_png(noise, png_texts_for(recipe))), noise), "");
  }
}

TEST_F(Png, IsTheSameWhetherOneThreadOrTwoShareIt) {
  std::mt19937 random(7);
  ThreadPool one(1);
  ThreadPool two(2);
  for (const Size size : {Size{701, 503}, {200'000, 2}}) {
    Image noise(size.width, size.height);
    for (std::uint8_t& byte : noise.rgb) byte = static_cast<std::uint8_t>(random() % 4);
    const std::string png = encode_png(noise, {}, {}, &two);
    EXPECT_EQ(first_difference(decode_png(png), noise), "");
    EXPECT_TRUE(png == encode_png(noise, {}, {}, &one));
  }
}

// The decoder stops before this chunk, so its bytes are from the standard.
TEST_F(Png, EndsWithTheStandardChunk) {
  const std::string end = "\0\0\0\0IEND\xae\x42\x60\x82"s;
  EXPECT_EQ(png_chunk("IEND", ""), end);
  EXPECT_THAT(encode_png(Image(1, 1)), testing::EndsWith(end));
}

TEST_F(Png, CarriesItsRecipeExactly) {
  Recipe extreme = recipe;
  extreme.view.re = Decimal("-0." + std::string(50'000, '7'));
  extreme.view.zoom = Decimal("1e1000000");
  extreme.view.iterations = limits::iterations;
  extreme.view.rotation = 0.1 + 0.2;
  extreme.style.shading.density = 1e-6;
  extreme.style.palette = {"caf\u00e9 \"noir\"", {0x000001}};
  for (const Recipe& each : {Recipe(), recipe, extreme})
    EXPECT_TRUE(open(encode_png(Image(2, 2), png_texts_for(each))) == each)
        << in_quotes(recipe_to_text(each));
}

TEST_F(Png, OpensWhenAnEditorHasRepackedItsText) {
  EXPECT_TRUE(open(png_with("tEXt", "warpbrot\0"s + text)) == recipe);
  EXPECT_TRUE(open(png_with("zTXt", "Warpbrot\0\0"s + deflated(text + std::string(9000, ' ')))) == recipe);
  EXPECT_TRUE(open(png_with("iTXt", "Warpbrot\0\0\0en\0Place\0"s + text)) == recipe);
  EXPECT_TRUE(open(png_with("iTXt", "Warpbrot\0\1\0\0\0"s + deflated(text))) == recipe);
}

TEST_F(Png, OpensWhateverOtherTextItHolds) {
  const std::string png = encode_png(Image(2, 2), png_texts_for(recipe));
  constexpr std::size_t after_header = 33;
  std::string many;
  for (int i = 0; i < 1100; ++i) many += png_text_chunk({"History", "an edit"});
  for (const std::string& other : {png_chunk("zTXt", "Comment\0\0junk"s), png_chunk("tEXt", ""), many,
                                   replaced(png_text_chunk({"Title", "right"}), "right", "wrong"),
                                   png_text_chunk({"History", std::string(max_text_bytes, ' ')})}) {
    EXPECT_TRUE(open(std::string(png).insert(after_header, other)) == recipe);
  }
}

TEST_F(Png, OpensWhenThePixelsBeforeItsTextAreDamaged) {
  std::string png = png_with("tEXt", "Warpbrot\0"s + text);
  png[png.find("IDAT") + 5] ^= 1;
  EXPECT_TRUE(open(png) == recipe);
}

TEST_F(Png, OpensWithItsTextAfterOneHugeChunkOfPixels) {
  std::string png = png_with("tEXt", "Warpbrot\0"s + text);
  png.insert(png.find("IDAT") - 4, png_chunk("IDAT", std::string(max_text_bytes + 1, 'x')));
  EXPECT_TRUE(open(png) == recipe);
}

TEST_F(Png, StopsAtTooMuchTextInAll) {
  std::string png = png_with("tEXt", "Warpbrot\0"s + text);
  const std::string large =
      png_chunk("zTXt", "Comment\0\0"s + deflated(std::string(max_text_bytes / 2, ' ')));
  for (int i = 0; i < 500; ++i) png.insert(33, large);
  EXPECT_THAT(refusal(png), HasSubstr("its text is past the limit"));
}

TEST_F(Png, NamesWhatIsWrongWithTheFile) {
  EXPECT_THAT(refusal(""), AllOf(HasSubstr("in.png"), HasSubstr("not a PNG")));
  EXPECT_THAT(refusal(encode_png(Image(2, 2))), HasSubstr("no location"));
  const std::string pixels = deflated(std::string(14, '\0'));
  EXPECT_THAT(refusal(png_opening(2, 2, {}) + png_chunk("IDAT", pixels.substr(0, 4)) +
                      png_chunk("IDAT", pixels.substr(4)) + png_chunk("IEND", {})),
              HasSubstr("no location"));
  EXPECT_THAT(refusal(replaced(png_with("tEXt", "Warpbrot\0"s + text), "0.1127", "0.1128")),
              HasSubstr("damaged"));
  EXPECT_THAT(refusal(png_with("tEXt", "Warpbrot")), HasSubstr("damaged"));
  EXPECT_THAT(refusal(png_with("zTXt", "Warpbrot\0\0junk"s)), HasSubstr("damaged"));
  EXPECT_THAT(refusal(png_with("iTXt", "Warpbrot\0\0"s)), HasSubstr("damaged"));
  EXPECT_THAT(refusal(png_with("zTXt", "Warpbrot\0\0"s + deflated(std::string(max_text_bytes + 1, ' ')))),
              HasSubstr("16 MiB"));
}

TEST_F(Png, NamesWhatIsWrongWithTheRecipe) {
  EXPECT_THAT(refusal_after_edit("\"format\":1", "\"format\":999"), HasSubstr("newer Warpbrot"));
  EXPECT_THAT(refusal_after_edit("}", ""), HasSubstr("not valid JSON"));
  EXPECT_THAT(refusal_after_edit("\"zoom\"", "\"zoon\""), HasSubstr("no 'zoom'"));
  EXPECT_THAT(refusal_after_edit("true", "\"yes\""), HasSubstr("'flip'"));
  EXPECT_THAT(refusal_after_edit("\"width\":40", "\"width\":0"), HasSubstr("width"));
  EXPECT_THAT(refusal_after_edit("#ffe9a8", "#ffe9ag"), HasSubstr("#rrggbb"));
  EXPECT_THAT(refusal_after_edit("700", std::string(100'000, '[') + std::string(100'000, ']')),
              HasSubstr("'iterations'"));
}

TEST_F(Png, CutShortGivesItsWholeRecipeOrNone) {
  const std::string png = encode_png(Image(2, 2), png_texts_for(recipe));
  const std::size_t end_of_text = png.find(text) + text.size() + 4;
  for (std::size_t size = png_signature.size(); size < png.size(); ++size) {
    if (size < end_of_text) {
      ASSERT_THAT(refusal(png.substr(0, size)), HasSubstr("cut short")) << size;
    } else {
      ASSERT_TRUE(open(png.substr(0, size)) == recipe) << size;
    }
  }
}

// People keep their pictures. Never regenerate this fixture: add another for a new format.
class OldPictures : public EachBackend {};
INSTANTIATE_FOR_EACH_BACKEND(OldPictures);

TEST_P(OldPictures, OfFormat1OpenWholeAndDrawTheSamePixels) {
  const std::string path = source_path("tests/fixtures/recipe-v1.png");
  const Place place = load_place(path);
  EXPECT_TRUE(place.recipe == fixture_recipe()) << recipe_to_text(place.recipe);
  EXPECT_THAT(place.notes, IsEmpty());
  Progress progress;
  EXPECT_EQ(first_difference(render_image(place.recipe, method(Precision::f32), engine(), progress),
                             read_png(path)),
            "");
}

}  // namespace
}  // namespace warpbrot::test
