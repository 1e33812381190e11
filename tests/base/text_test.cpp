#include "base/text.h"

#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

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
