// The shared library, through its C header.
#include <algorithm>
#include <cfenv>
#include <future>
#include <memory>
#include <thread>

#include "render/pipeline.h"
#include "tests/support/testing.h"
#include "warpbrot/warpbrot.h"

namespace warpbrot::test {
namespace {

using Handle = std::unique_ptr<warpbrot_settings, void (*)(warpbrot_settings*)>;
using Counts = std::vector<std::uint64_t>;
using Bytes = std::vector<std::uint8_t>;
constexpr int width = 61;
constexpr int height = 37;
constexpr std::size_t pixels = std::size_t{width} * height;

Handle settings_of(std::initializer_list<std::pair<const char*, const char*>> values) {
  warpbrot_settings* settings = nullptr;
  EXPECT_EQ(warpbrot_settings_create(&settings), WARPBROT_OK);
  for (const auto& [name, value] : values)
    EXPECT_EQ(warpbrot_settings_set(settings, name, value), WARPBROT_OK) << warpbrot_message();
  return {settings, warpbrot_settings_destroy};
}

Handle endless(const char* backend = "cpu") {
  return settings_of(
      {{"place", "interior"}, {"iterations", "1e12"}, {"shortcuts", "false"}, {"backend", backend}});
}

Counts counts_of(const Handle& settings, std::uint64_t* limit = nullptr) {
  Counts counts(pixels);
  EXPECT_EQ(
      warpbrot_render_counts(settings.get(), width, height, counts.data(), pixels, limit, nullptr, nullptr),
      WARPBROT_OK)
      << warpbrot_message();
  return counts;
}

Bytes rgb_of(const Handle& settings) {
  Bytes rgb(3 * pixels);
  EXPECT_EQ(warpbrot_render_rgb(settings.get(), width, height, rgb.data(), rgb.size(), nullptr, nullptr),
            WARPBROT_OK)
      << warpbrot_message();
  return rgb;
}

warpbrot_status render_watched(const Handle& settings, std::function<bool(double)> cancels) {
  Bytes rgb(3 * pixels);
  const auto relay = [](double fraction, void* context) -> int {
    return (*static_cast<std::function<bool(double)>*>(context))(fraction);
  };
  return warpbrot_render_rgb(settings.get(), width, height, rgb.data(), rgb.size(), relay, &cancels);
}

void expect_refusal(warpbrot_status status, const std::string& cause) {
  EXPECT_EQ(status, WARPBROT_BAD_INPUT) << cause;
  EXPECT_THAT(warpbrot_message(), HasSubstr(cause));
}

class LibraryOn : public EachBackend {
 protected:
  static const char* backend() { return GetParam() == Backend::cpu ? "cpu" : "cuda"; }
};
INSTANTIATE_FOR_EACH_BACKEND(LibraryOn);

TEST_P(LibraryOn, AppliesEverySettingAsThePipelineDoes) {
  const Handle settings = settings_of({{"re", "-0.75"},
                                       {"im", "0.1"},
                                       {"zoom", "30"},
                                       {"iterations", "300"},
                                       {"escape-radius", "100"},
                                       {"rotate", "25"},
                                       {"flip", "true"},
                                       {"fit", "false"},
                                       {"palette", "ember"},
                                       {"samples", "4"},
                                       {"density", "2"},
                                       {"precision", "f32"},
                                       {"backend", backend()},
                                       {"kernel", "auto"},
                                       {"threads", "3"},
                                       {"device", "0"}});
  Recipe recipe;
  recipe.view = {Decimal("-0.75"), Decimal("0.1"), Decimal("30"), width, height, 25, true, 300, 100};
  recipe.style.palette = parse_palette("ember");
  recipe.style.shading.density = 2;
  recipe.samples = 4;
  Progress progress;
  std::uint64_t limit = 0;
  EXPECT_EQ(rgb_of(settings), render_image(recipe, method(Precision::f32), engine(), progress).rgb);
  EXPECT_EQ(counts_of(settings, &limit),
            render_field(recipe.view, method(Precision::f32), Channels(), engine(), progress).count);
  EXPECT_EQ(limit, 300);
}

TEST_P(LibraryOn, StopsWhenTheCallbackAsksAndThenLeavesItAlone) {
  int calls = 0;
  EXPECT_EQ(render_watched(endless(backend()), [&](double) { return ++calls == 4; }), WARPBROT_CANCELLED);
  EXPECT_EQ(calls, 4);
  EXPECT_STREQ(warpbrot_message(), "cancelled");
}

TEST_P(LibraryOn, AddsArraysAlsoInPlace) {
  const Handle settings = settings_of({{"backend", backend()}});
  for (const std::size_t length : {1, 33, 1'100'001}) {
    std::vector<float> a(length), b(length), expected(length), sum(length + 1, -1);
    for (std::size_t i = 0; i < length; ++i) {
      a[i] = 0.1F * static_cast<float>(i);
      b[i] = static_cast<float>(i % 7);
      expected[i] = a[i] + b[i];
    }
    ASSERT_EQ(warpbrot_add_arrays(settings.get(), a.data(), b.data(), sum.data(), length), WARPBROT_OK);
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), sum.begin()));
    EXPECT_EQ(sum.back(), -1);
    ASSERT_EQ(warpbrot_add_arrays(settings.get(), a.data(), b.data(), a.data(), length), WARPBROT_OK);
    EXPECT_TRUE(a == expected);
  }
}

TEST_P(LibraryOn, ServesManyThreadsThatShareSettingsAndKeepsTheirMessagesApart) {
  const Handle shared = settings_of({{"rotate", "10"}, {"threads", "2"}, {"backend", backend()}});
  const auto use = [&](int thread) {
    const std::string name = "thread" + std::to_string(thread);
    std::pair<Counts, Bytes> results;
    for (int round = 0; round < 5; ++round) {
      results = {counts_of(shared), rgb_of(shared)};
      EXPECT_STREQ(warpbrot_message(), "");
      const warpbrot_status status = warpbrot_settings_set(settings_of({}).get(), name.c_str(), "1");
      std::this_thread::yield();
      expect_refusal(status, name);
    }
    return results;
  };
  std::array<std::future<std::pair<Counts, Bytes>>, 8> threads;
  int number = 0;
  for (auto& thread : threads) thread = std::async(std::launch::async, use, ++number);
  const auto expected = use(0);
  for (auto& thread : threads) EXPECT_EQ(thread.get(), expected);
}

TEST(Library, HasAVersion) {
  EXPECT_THAT(warpbrot_version(), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

TEST(Library, TakesNullSettingsForTheHomeScene) {
  EXPECT_EQ(rgb_of({nullptr, warpbrot_settings_destroy}),
            rgb_of(settings_of({{"zoom", "9"}, {"place", "home"}})));
}

TEST(Library, ReportsTheLimitThatItChose) {
  std::uint64_t limit = 0;
  const Counts counts = counts_of(settings_of({{"iterations", "7"}, {"iterations", "auto"}}), &limit);
  EXPECT_GT(limit, 7);
  EXPECT_EQ(*std::max_element(counts.begin(), counts.end()), limit);
}

TEST(Library, ReportsProgressOnTheCallingThreadWhichMayCallItAgain) {
  std::vector<double> seen;
  const std::thread::id caller = std::this_thread::get_id();
  const auto watch = [&](double fraction) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    expect_refusal(warpbrot_settings_create(nullptr), "NULL");
    seen.push_back(fraction);
    return false;
  };
  EXPECT_EQ(render_watched(settings_of({{"place", "seahorse"}, {"samples", "16"}}), watch), WARPBROT_OK);
  EXPECT_STREQ(warpbrot_message(), "");
  ASSERT_GE(seen.size(), 2);
  EXPECT_EQ(seen.front(), 0);
  EXPECT_EQ(seen.back(), 1);
}

TEST(Library, TurnsACallbacksExceptionIntoAStatus) {
  int calls = 0;
  const auto throwing = [&](double) { return ++calls == 3 ? throw std::runtime_error("mine") : false; };
  EXPECT_EQ(render_watched(endless(), throwing), WARPBROT_FAILED);
  EXPECT_STREQ(warpbrot_message(), "mine");
  EXPECT_EQ(render_watched(endless(), [](double) -> bool { throw std::bad_alloc(); }),
            WARPBROT_OUT_OF_MEMORY);
}

TEST(Library, IgnoresAndKeepsTheCallersRoundingMode) {
  const Handle settings = settings_of({{"place", "seahorse"}, {"precision", "f32"}, {"iterations", "1000"}});
  const Counts expected = counts_of(settings);
  std::fesetround(FE_UPWARD);
  const Counts counts = counts_of(settings);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(counts, expected);
}

TEST(Library, WarnsAndFailsByMessageWithoutPrinting) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  counts_of(settings_of({{"place", "spiral"}, {"precision", "f32"}, {"iterations", "10"}}));
  const std::string warning = warpbrot_message();
  const warpbrot_status status =
      render_watched(settings_of({{"backend", "cuda"}, {"device", "1023"}}), [](double) { return false; });
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(warning, HasSubstr("f32"));
  EXPECT_EQ(status, WARPBROT_GPU_FAILED);
  EXPECT_STRNE(warpbrot_message(), "");
}

TEST(Library, RefusesBadSettingsAndKeepsTheOldOnes) {
  const Handle settings = settings_of({{"zoom", "2"}});
  const Bytes before = rgb_of(settings);
  for (const char* name :
       {"place", "re", "im", "zoom", "iterations", "escape-radius", "rotate", "flip", "palette", "samples",
        "light", "precision", "backend", "kernel", "shortcuts", "threads", "device"}) {
    expect_refusal(warpbrot_settings_set(settings.get(), name, "nonsense"), "nonsense");
  }
  expect_refusal(warpbrot_settings_set(settings.get(), "size", "1x1"), "choose from place, style, re");
  expect_refusal(warpbrot_settings_set(settings.get(), nullptr, "1"), "name is NULL");
  expect_refusal(warpbrot_settings_set(settings.get(), "re", nullptr), "value is NULL");
  expect_refusal(warpbrot_settings_set(nullptr, "re", "1"), "settings is NULL");
  EXPECT_EQ(rgb_of(settings), before);
  expect_refusal(
      render_watched(settings_of({{"kernel", "fast"}, {"backend", "cpu"}}), [](double) { return true; }),
      "runs on the cuda back end");
}

TEST(Library, RefusesBadBuffers) {
  std::array<std::uint8_t, 12> rgb{};
  const auto render = [](int columns, int rows, std::uint8_t* buffer, std::size_t length) {
    return warpbrot_render_rgb(nullptr, columns, rows, buffer, length, nullptr, nullptr);
  };
  expect_refusal(render(2, 2, rgb.data(), 11), "length 12, not 11");
  expect_refusal(render(262'144, 262'144, rgb.data(), 12), "length 206158430208");
  expect_refusal(render(0, 2, rgb.data(), 12), "0x2");
  expect_refusal(render(-2, -2, rgb.data(), 12), "-2x-2");
  expect_refusal(render(1, 262'145, rgb.data(), 12), "262144");
  expect_refusal(render(2, 2, nullptr, 12), "rgb is NULL");
  std::uint64_t count = 0;
  expect_refusal(warpbrot_render_counts(nullptr, 2, 1, &count, 1, nullptr, nullptr, nullptr),
                 "length 2, not 1");

  std::array<float, 4> floats{};
  float* const first = floats.data();
  expect_refusal(warpbrot_add_arrays(nullptr, first, nullptr, first, 1), "b is NULL");
  expect_refusal(warpbrot_add_arrays(nullptr, first, first, first + 1, 2), "overlaps");
  expect_refusal(warpbrot_add_arrays(nullptr, first, first, first, SIZE_MAX), "cannot have");
  EXPECT_EQ(warpbrot_add_arrays(nullptr, first, first, first + 2, 2), WARPBROT_OK);
  EXPECT_EQ(warpbrot_add_arrays(nullptr, nullptr, nullptr, nullptr, 0), WARPBROT_OK);
}

TEST(Library, PredictsWarpEfficiency) {
  const auto predicted = [](const Counts& work) {
    double percent = -1;
    EXPECT_EQ(warpbrot_predict_warp_efficiency(work.data(), work.size(), &percent), WARPBROT_OK);
    return percent;
  };
  Counts one_slow(32, 1);
  one_slow[5] = 33;
  EXPECT_DOUBLE_EQ(predicted(one_slow), 100.0 * 64 / (32 * 33));
  EXPECT_EQ(predicted(Counts(64, 9)), 100);
  EXPECT_EQ(predicted(Counts(48, 9)), 75);
  EXPECT_EQ(predicted({}), 100);
  expect_refusal(warpbrot_predict_warp_efficiency(one_slow.data(), 32, nullptr), "percent is NULL");
}

}  // namespace
}  // namespace warpbrot::test
