// Numbers and names as users type them.
#include "base/text.h"
#include "model/settings.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

Recipe with(std::string_view name, std::string_view text) {
  Settings settings;
  setting_named(name).type.parse(settings, {text, name});
  return settings.recipe;
}

TEST(Parsers, TakeWholeNumbersInAnyNotationButNoFractions) {
  EXPECT_EQ(parse_iterations("1e6", "n"), 1'000'000U);
  EXPECT_EQ(parse_iterations("2.50e2", "n"), 250U);
  for (const char* text : {"0", "-1", "1.5", "1e-1", "1.00000000000000000000001"})
    EXPECT_THAT(message_from([&] { parse_iterations(text, "n"); }), HasSubstr("whole number")) << text;
}

TEST(Parsers, AcceptEachLimitAndRefuseTheNextValue) {
  EXPECT_EQ(parse_iterations("1e15", "n"), limits::iterations);
  EXPECT_THROW(parse_iterations("1000000000000001", "n"), InputError);
  EXPECT_EQ(parse_zoom("1e1000000", "zoom").text(), "1e1000000");
  EXPECT_THROW(parse_zoom("1.1e1000000", "zoom"), InputError);
  EXPECT_EQ(parse_zoom("1e-9", "zoom").text(), "1e-9");
  EXPECT_THROW(parse_zoom("9e-10", "zoom"), InputError);
  EXPECT_EQ(parse_coordinate("-1e9", "re").text(), "-1e9");
  EXPECT_THROW(parse_coordinate("-1.1e9", "re"), InputError);
  EXPECT_EQ(parse_size("262144x1", "size").width, limits::side);
  EXPECT_THROW(parse_size("1x262145", "size"), InputError);
  EXPECT_EQ(parse_escape_radius("2", "radius"), 2);
  EXPECT_THROW(parse_escape_radius("1.999", "radius"), InputError);
  EXPECT_EQ(with("samples", "256").samples, limits::samples);
  EXPECT_THROW(with("samples", "257"), InputError);
  EXPECT_THROW(parse_degrees("1e400", "rotate"), InputError);
}

TEST(Parsers, ReadSizes) {
  for (const char* text : {"1920x1080", "1920X1080", "1920\u00d71080", "1920 x 1080"})
    EXPECT_THAT(parse_size(text, "size"), testing::FieldsAre(1920, 1080)) << text;
  for (const char* text : {"", "100", "x", "10x", "0x10", "10x-1", "1x2x3", "1.5x2", "4294967297x1"})
    EXPECT_THAT(message_from([&] { parse_size(text, "--size"); }), HasSubstr("--size")) << text;
}

TEST(Parsers, ReadNamesInAnyCaseAndListTheKnownOnes) {
  EXPECT_EQ(with("precision", "F32").precision, Precision::f32);
  EXPECT_EQ(with("precision", "Auto").precision, std::nullopt);
  EXPECT_THAT(message_from([] { named(kernel_table, "fsat", "kernel"); }),
              AllOf(HasSubstr("'fsat'"), HasSubstr("scalar, simd")));
}

}  // namespace
}  // namespace warpbrot::test
