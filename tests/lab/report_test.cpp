// How the lab sums up and shows what it measured.
#include "base/text.h"
#include "lab/bench/timing.h"
#include "lab/report/heatmap.h"
#include "lab/report/legend_font.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

using namespace lab;

TEST(Heatmap, IsHotOnlyWhereLanesIdle) {
  Field field(64, 1);
  std::fill(field.count.begin(), field.count.end(), 1000);
  std::fill_n(&field.count[1], 31, 1);
  Image picture(64, 1);
  overlay_heat(picture, field, 1000, {32, 1});
  EXPECT_GT(picture.at(5, 0)[0], 200);
  EXPECT_LT(picture.at(40, 0)[0], 20);
}

// A character that the font lacks is a block, and no other fills the gaps around it.
TEST(Heatmap, HasEveryCharacterOfItsLegend) {
  Field field(64, 1);
  std::fill(field.count.begin(), field.count.end(), 1000);
  const Image page = heatmap(Image(64, 1), field, 1'000'000'000, {32, 1});
  int longest = 0, run = 0;
  for (int x = 0; x < page.width; ++x) {
    for (int y = 0; y < page.height; ++y) {
      run = page.at(x, y)[0] == 235 && page.at(x, y)[2] == 235 ? run + 1 : 0;
      longest = std::max(longest, run);
    }
  }
  EXPECT_GT(longest, 6);
  EXPECT_LT(longest, 2 * glyph_height);
  for (const char digit : std::string_view("0123456789"))
    EXPECT_FALSE(glyph_covers(digit, glyph_width - 1, 0));
}

TEST(Timing, IsTheMedianAndTheMiddleHalf) {
  const Timing timing = Timing::of({9, 10, 1000, 11, 1});
  EXPECT_EQ(timing.median_ms, 10);
  EXPECT_EQ(timing.spread_pct, 20);
  EXPECT_EQ(Timing::of({3}).spread_pct, std::nullopt);
}

Report hostile_report() {
  Report report;
  report.title = "<script>alert(1)</script>";
  report.settings.set("file", "=cmd|' /C calc'!A0");
  report.settings.set("re", "-0.75");
  report.add_table("t", "a & b", {column::ms}).add("say \"hi\", <b>", Backend::cpu);
  report.figures.push_back({Figure::Kind::listing, "code", "</pre><img src=x>"});
  return report;
}

TEST(Reports, KeepTextAsTextInHtml) {
  EXPECT_THAT(to_html(hostile_report()), AllOf(Not(HasSubstr("<script")), Not(HasSubstr("<img")),
                                               Not(HasSubstr("<b>")), HasSubstr("&lt;script&gt;alert(1)")));
}

TEST(Reports, KeepTextAsTextInCsv) {
  EXPECT_THAT(to_csv(hostile_report()),
              AllOf(HasSubstr("\"say \"\"hi\"\", <b>\""), HasSubstr(",'=cmd"), HasSubstr(",-0.75")));
}

}  // namespace
}  // namespace warpbrot::test
