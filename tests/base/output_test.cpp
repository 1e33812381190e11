// Files appear whole or not at all.
#include <sys/stat.h>

#include "base/output_set.h"
#include "io/images/npy_writer.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

namespace fs = std::filesystem;

class Outputs : public testing::Test {
 protected:
  static void replace(const std::string& path, std::string_view text) {
    OutputFile file(path);
    file.write(text);
    file.commit();
  }

  TempFolder folder;
};

TEST_F(Outputs, AppearOnlyWhenCommitted) {
  write_file(folder / "a", "old");
  OutputFile file(folder / "a");
  file.write("new");
  file.finish();
  EXPECT_EQ(read_file(folder / "a"), "old");
  file.commit();
  EXPECT_EQ(read_file(folder / "a"), "new");
  EXPECT_THAT(folder.names(), ElementsAre("a"));
}

TEST_F(Outputs, LeaveNoTraceWhenAbandoned) {
  write_file(folder / "a", "old");
  OutputFile(folder / "a").write("new");
  OutputFile(folder / "b").write("new");
  EXPECT_EQ(read_file(folder / "a"), "old");
  EXPECT_THAT(folder.names(), ElementsAre("a"));
}

TEST_F(Outputs, WriteThroughLinksEvenDanglingOnes) {
  fs::create_symlink("target", folder / "link");
  for (const char* text : {"created", "replaced"}) {
    replace(folder / "link", text);
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(read_file(folder / "target"), text);
  }
  EXPECT_THAT(folder.names(), ElementsAre("link", "target"));
}

TEST_F(Outputs, FollowTheUmaskWhenNewAndKeepTheirModeWhenReplaced) {
  const mode_t usual = umask(027);
  replace(folder / "a", "first");
  umask(usual);
  EXPECT_EQ(fs::status(folder / "a").permissions(), static_cast<fs::perms>(0640));
  fs::permissions(folder / "a", static_cast<fs::perms>(0604));
  replace(folder / "a", "second");
  EXPECT_EQ(fs::status(folder / "a").permissions(), static_cast<fs::perms>(0604));
}

TEST_F(Outputs, TakeTheLongestLegalName) {
  const std::string name(255, 'n');
  replace(folder / name, "text");
  EXPECT_THAT(folder.names(), ElementsAre(name));
}

TEST_F(Outputs, RefuseBadPathsAtOnce) {
  fs::create_symlink("loop", folder / "loop");
  const auto refusal = [](const std::string& path) {
    return message_from([&] { const OutputFile file(path); });
  };
  EXPECT_THAT(refusal(""), HasSubstr("empty"));
  EXPECT_THAT(refusal(folder / ""), HasSubstr("is a folder"));
  EXPECT_THAT(refusal(folder / "missing/a"), HasSubstr("does not exist"));
  EXPECT_THAT(refusal(folder / "loop"), HasSubstr("symbolic links"));
  EXPECT_THAT(refusal(folder / std::string(256, 'n')), HasSubstr("too long"));
  EXPECT_THAT(folder.names(), ElementsAre("loop"));
}

TEST_F(Outputs, RefuseTwoNamesForOneFile) {
  fs::create_symlink("a", folder / "link");
  OutputSet outputs;
  outputs.open(folder / "a");
  EXPECT_THAT(message_from([&] { outputs.open(folder / "link"); }), HasSubstr("two outputs"));
}

TEST_F(Outputs, CountsWidenExactlyWhenTheLimitNeedsIt) {
  for (const std::uint64_t limit : {0xffff'ffffUL, 0x1'0000'0000UL}) {
    const std::vector<std::uint64_t> counts{1, 2, 3, 4, limit - 1, limit};
    OutputFile file(folder / "counts.npy");
    NpyWriter writer(file, scene_view("home", 3, 2, limit));
    writer.append(std::span(counts).first(2));
    writer.append(std::span(counts).subspan(2));
    file.commit();
    EXPECT_THAT(read_npy(folder / "counts.npy"),
                testing::FieldsAre(limit >> 32 == 0 ? "<u4" : "<u8", 3, 2, counts));
  }
}

}  // namespace
}  // namespace warpbrot::test
