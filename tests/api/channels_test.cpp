// warpbrot_render_channels.
#include <algorithm>
#include <memory>
#include <vector>

#include "model/scenes.h"
#include "render/pipeline.h"
#include "tests/support/testing.h"
#include "warpbrot/warpbrot.h"

namespace warpbrot::test {
namespace {

class LibraryChannels : public EachBackend {
 protected:
  static constexpr int width = 60;
  static constexpr int height = 40;
  static constexpr std::size_t pixels = std::size_t{width} * height;

  LibraryChannels() {
    warpbrot_settings* made = nullptr;
    warpbrot_settings_create(&made);
    settings.reset(made);
    set("backend", GetParam() == Backend::cpu ? "cpu" : "cuda");
    set("precision", "f64");
  }

  void set(const char* name, const char* value) {
    EXPECT_EQ(warpbrot_settings_set(settings.get(), name, value), WARPBROT_OK) << warpbrot_message();
  }

  warpbrot_status render(const char* names, std::size_t length, std::uint64_t* counts = nullptr,
                         std::size_t counts_length = 0) {
    planes.assign(length, -1);
    return warpbrot_render_channels(settings.get(), width, height, names, planes.data(), length, counts,
                                    counts_length, &limit, nullptr, nullptr);
  }

  [[nodiscard]] std::vector<float> plane(std::size_t index) const {
    return {planes.data() + index * pixels, planes.data() + (index + 1) * pixels};
  }

  std::unique_ptr<warpbrot_settings, void (*)(warpbrot_settings*)> settings{nullptr,
                                                                            warpbrot_settings_destroy};
  std::vector<float> planes;
  std::uint64_t limit = 0;
};
INSTANTIATE_FOR_EACH_BACKEND(LibraryChannels);

TEST_P(LibraryChannels, AreOfTheFormulaAtItsFirstViewUnlessOneIsGiven) {
  std::vector<std::uint64_t> counts(pixels);
  set("re", "-0.5");
  set("julia-re", "-1");
  EXPECT_EQ(render("fraction", pixels), WARPBROT_BAD_INPUT);
  EXPECT_THAT(warpbrot_message(), HasSubstr("julia-im is missing"));
  set("julia-im", "0.2");
  set("formula", "tricorn");
  ASSERT_EQ(render("fraction", pixels, counts.data(), pixels), WARPBROT_OK) << warpbrot_message();
  const View view = view_with("formula=tricorn julia-re=-1 julia-im=0.2 re=-0.5 zoom=1.1", width, height);
  EXPECT_EQ(counts, reference_field(view, whole(view), Precision::f64).count);
}

TEST_P(LibraryChannels, AreThePipelinesInTheOrderNamed) {
  View view;
  view.width = width;
  view.height = height;
  Progress progress;
  const Field expected =
      render_field(view, method(), Channels::tracked() | cycle_channels, engine(), progress);

  std::vector<std::uint64_t> counts(pixels);
  ASSERT_EQ(render("distance_y, period,fraction", 3 * pixels, counts.data(), pixels), WARPBROT_OK)
      << warpbrot_message();
  EXPECT_EQ(limit, view.iterations);
  EXPECT_TRUE(counts == expected.count);
  EXPECT_TRUE(plane(0) == expected[Channel::distance_y]);
  EXPECT_TRUE(plane(1) == expected[Channel::period]);
  EXPECT_TRUE(plane(2) == expected[Channel::fraction]);
  EXPECT_EQ(plane(1)[pixels / 2 + width / 2], 1) << "the centre is in the cardioid";
  EXPECT_GT(plane(0)[width / 2], 0) << "the top edge is above the set";

  ASSERT_EQ(render("distance_x", pixels), WARPBROT_OK) << warpbrot_message();
  EXPECT_TRUE(plane(0) == expected[Channel::distance_x]);
}

TEST_P(LibraryChannels, GiveTheTextureOfTheColouring) {
  EXPECT_EQ(render("texture", pixels), WARPBROT_BAD_INPUT);
  EXPECT_THAT(warpbrot_message(), HasSubstr("stripes or trap"));
  set("colouring", "stripes");
  ASSERT_EQ(render("texture", pixels), WARPBROT_OK) << warpbrot_message();
  const auto [least, most] = std::ranges::minmax(planes);
  EXPECT_THAT(least, AllOf(testing::Ge(-1), testing::Lt(-0.1)));
  EXPECT_THAT(most, AllOf(testing::Le(1), testing::Gt(0.1)));
}

TEST_P(LibraryChannels, RefuseBadNamesAndShortBuffers) {
  const auto expect_cause = [](warpbrot_status status, const char* cause) {
    EXPECT_EQ(status, WARPBROT_BAD_INPUT) << cause;
    EXPECT_THAT(warpbrot_message(), HasSubstr(cause));
  };
  std::vector<std::uint64_t> counts(pixels);
  expect_cause(render(nullptr, pixels), "names is NULL");
  expect_cause(render("", pixels), "channel");
  expect_cause(render("phase", pixels), "choose from fraction, distance_x");
  expect_cause(render("period,period", 2 * pixels), "twice");
  expect_cause(render("period,fraction", 2 * pixels - 1), "length 4800");
  expect_cause(render("period", pixels, counts.data(), pixels - 1), "length 2400");
}

}  // namespace
}  // namespace warpbrot::test
