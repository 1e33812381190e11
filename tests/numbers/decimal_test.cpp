#include "numbers/decimal.h"

#include <cmath>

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

}  // namespace
}  // namespace warpbrot::test
