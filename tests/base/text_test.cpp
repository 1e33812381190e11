#include "base/text.h"

#include "base/text_file.h"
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

TEST(TextFiles, AreReadAsUtf16InEitherOrderWithOrWithoutAMark) {
  const auto saved = [](std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text)
      bytes += {static_cast<char>(big_endian ? unit >> 8 : unit),
                static_cast<char>(big_endian ? unit : unit >> 8)};
    return bytes;
  };
  for (const bool big_endian : {false, true}) {
    for (const std::u16string mark : {u"", u"\ufeff"}) {
      const std::string bytes = saved(mark + u"Re: \u22121 \U0001f300\r\n", big_endian);
      EXPECT_EQ(normalised_text(bytes), "Re: \u22121 \U0001f300\n");
      EXPECT_EQ(normalised_text(bytes + "\x1a"), "Re: \u22121 \U0001f300\n");
    }
    const std::u16string half_a_pair{0xfeff, 0xd800, 'a', 'b'};
    EXPECT_THAT(message_from([&] { normalised_text(saved(half_a_pair, big_endian)); }),
                HasSubstr("not a text file"));
  }
  EXPECT_THAT(message_from([] { normalised_text(std::string("Re: 1\0Im: 2", 11)); }),
              HasSubstr("not a text file"));
}

}  // namespace
}  // namespace warpbrot::test
