// References on disk.
#include <future>

#include "deep/reference.h"
#include "tests/deep/views.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

class OrbitCaches : public testing::Test {
 protected:
  // Expects what computing gives, and returns whether it came from the cache.
  bool is_cached(const View& view) const {
    Progress progress;
    const deep::Reference got(view, progress, {.cache = options});
    const deep::Reference computed(view, progress);
    EXPECT_TRUE(same_values(got.record().orbit.unpack(1, got.length()),
                            computed.record().orbit.unpack(1, computed.length())));
    EXPECT_TRUE(got.record().crowding == computed.record().crowding);
    EXPECT_EQ(got.record().ties.size(), computed.record().ties.size());
    EXPECT_EQ(got.ending(), computed.ending());
    EXPECT_EQ(got.record().findings.lap.steps, computed.record().findings.lap.steps);
    EXPECT_EQ(got.log2_reach_in_pixels(view), computed.log2_reach_in_pixels(view));
    return got.was_cached();
  }

  [[nodiscard]] std::vector<std::filesystem::path> files() const {
    return {std::filesystem::directory_iterator(options.folder), {}};
  }

  TempFolder folder;
  deep::CacheOptions options{folder / "orbits", 1 << 20, 0};
  View place = scene_view("kf-5e113", 30, 20);
};

TEST_F(OrbitCaches, ServeAnyViewWhoseOrbitEndsWithinTheStoredOne) {
  place.iterations = 5000;
  EXPECT_FALSE(is_cached(place));
  EXPECT_TRUE(is_cached(place));
  place.iterations = 100'000;
  EXPECT_FALSE(is_cached(place));
  place.width = 45;
  EXPECT_TRUE(is_cached(place));
  place.iterations = 300;
  EXPECT_TRUE(is_cached(place));

  View tip = at("-2", "0", "1e60", 1000);
  tip.escape_radius = 2;
  EXPECT_FALSE(is_cached(tip));
  EXPECT_TRUE(is_cached(tip));
}

TEST_F(OrbitCaches, KeepOnlyWhatTookLong) {
  options.least_ms = 1e6;
  EXPECT_FALSE(is_cached(place));
  EXPECT_FALSE(std::filesystem::exists(options.folder));
}

TEST_F(OrbitCaches, ReplaceADamagedFile) {
  place.iterations = 200;
  EXPECT_FALSE(is_cached(place));
  const std::filesystem::path file = files().at(0);
  const std::string whole = read_file(file);
  for (std::size_t at = 0; at < whole.size(); at += 7) {
    std::string flipped = whole;
    flipped[at] ^= 0x10;
    for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
      write_file(file, damaged);
      EXPECT_FALSE(is_cached(place)) << at;
    }
  }
  EXPECT_TRUE(is_cached(place));
}

TEST_F(OrbitCaches, DropWhatWasUsedLongestAgo) {
  const auto variant = [&](double radius) {
    View view = place;
    view.escape_radius = radius;
    return view;
  };
  EXPECT_FALSE(is_cached(variant(100)));
  options.most_bytes = std::filesystem::file_size(files().at(0)) * 5 / 2;
  EXPECT_FALSE(is_cached(variant(101)));
  for (const auto& file : files())
    std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) - std::chrono::hours(1));
  EXPECT_TRUE(is_cached(variant(100)));
  EXPECT_FALSE(is_cached(variant(102)));
  EXPECT_EQ(files().size(), 2U);
  EXPECT_TRUE(is_cached(variant(100)));
  EXPECT_FALSE(is_cached(variant(101)));
}

TEST_F(OrbitCaches, BearRivalsAndAFolderThatCannotBeMade) {
  std::vector<std::future<bool>> rivals(4);
  for (auto& rival : rivals) rival = std::async(std::launch::async, [&] { return is_cached(place); });
  for (auto& rival : rivals) rival.get();
  EXPECT_EQ(files().size(), 1U);
  EXPECT_TRUE(is_cached(place));
  options.folder = files().at(0) / "within-a-file";
  EXPECT_FALSE(is_cached(place));
}

}  // namespace
}  // namespace warpbrot::test
