// Numbers and names as users type them.
#include <cmath>

#include "core/text.h"
#include "io/recipe.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

TEST(Decimal, ReadsEveryUsualSpelling) {
  const std::vector<std::pair<const char*, double>> cases{
      {"0", 0},     {"-0.75", -0.75}, {"+2", 2},       {".5", 0.5},   {"5.", 5},
      {"1e3", 1e3}, {"1E-3", 1e-3},   {"2.5e+2", 250}, {" 007\n", 7}, {"\u22121.5", -1.5}};
  for (const auto& [text, value] : cases) EXPECT_EQ(Decimal(text).to_double(), value) << text;
}

TEST(Decimal, RefusesAnythingElseByName) {
  for (const char* text :
       {"", " ", "-", ".", "e5", "1e", "1e+", "nan", "inf", "0x10", "1.2.3", "--1", "1 2", "1f"}) {
    EXPECT_THAT(message_from([&] { return Decimal(text, "--re"); }), HasSubstr("--re must be a decimal"))
        << text;
  }
  EXPECT_THAT(message_from([] { return Decimal("-0,75"); }), AllOf(HasSubstr("'-0,75'"), HasSubstr("point")));
}

TEST(Decimal, KeepsEveryDigitUpToItsLimit) {
  const std::string longest = "0." + std::string(Decimal::max_digits - 1, '3');
  EXPECT_TRUE(Decimal(longest).text() == longest);
  EXPECT_EQ(Decimal(longest).to_double(), 1.0 / 3);
  EXPECT_THAT(message_from([&] { return Decimal(longest + "3"); }), HasSubstr("limit of 2000000"));
  EXPECT_THAT(message_from([] { return Decimal("1e99999999999999999999999"); }), HasSubstr("limit"));
}

TEST(Decimal, KnowsItsSizeBeyondADouble) {
  EXPECT_EQ(Decimal("-1e400").to_double(), -HUGE_VAL);
  EXPECT_EQ(Decimal("1e-400").to_double(), 0);
  EXPECT_TRUE(Decimal("1e-400").is_positive());
  EXPECT_TRUE(Decimal("-0.00e7").is_zero());
  EXPECT_FALSE(Decimal("10.0e399").above_power_of_ten(400));
  EXPECT_TRUE(Decimal("1.00000000000000000000001e400").above_power_of_ten(400));
  EXPECT_FALSE(Decimal("0.001").below_power_of_ten(-3));
  EXPECT_TRUE(Decimal("0.00099").below_power_of_ten(-3));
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
  EXPECT_EQ(parse_samples("256", "samples"), limits::samples);
  EXPECT_THROW(parse_samples("257", "samples"), InputError);
  EXPECT_THROW(parse_degrees("1e400", "rotate"), InputError);
}

TEST(Parsers, ReadSizes) {
  for (const char* text : {"1920x1080", "1920X1080", "1920\u00d71080", "1920 x 1080"})
    EXPECT_THAT(parse_size(text, "size"), testing::FieldsAre(1920, 1080)) << text;
  for (const char* text : {"", "100", "x", "10x", "0x10", "10x-1", "1x2x3", "1.5x2", "4294967297x1"})
    EXPECT_THAT(message_from([&] { parse_size(text, "--size"); }), HasSubstr("--size")) << text;
}

TEST(Parsers, ReadNamesInAnyCaseAndListTheKnownOnes) {
  EXPECT_EQ(parse_precision("F32"), Precision::f32);
  EXPECT_EQ(parse_precision("Auto"), std::nullopt);
  EXPECT_THAT(message_from([] { named(kernel_table, "fsat", "kernel"); }),
              AllOf(HasSubstr("'fsat'"), HasSubstr("scalar, simd")));
}

TEST(Messages, QuoteAnyTextOnOneShortLine) {
  EXPECT_EQ(in_quotes("a\nb\x1b"), "'a\\x0ab\\x1b'");
  EXPECT_LT(in_quotes(std::string(100'000, '7')).size(), 200U);
}

TEST(Messages, GiveDurationsInTheNearestUnit) {
  EXPECT_EQ(duration_text(0.031), "31 ms");
  EXPECT_EQ(duration_text(0.9999), "1.0 s");
  EXPECT_EQ(duration_text(59.9), "1 min 0 s");
  EXPECT_EQ(duration_text(5 * 3600 + 125), "5 h 2 min");
}

}  // namespace
}  // namespace warpbrot::test
