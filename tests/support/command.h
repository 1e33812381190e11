// A fixture for tests that run the program in a folder of their own.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/child_process.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/testing.h"

namespace warpbrot::test {

using Json = nlohmann::json;

class CommandTest : public testing::Test {
 protected:
  Outcome run(const std::string& line) { return run_program(words(line), options); }

  Outcome run_ok(const std::string& line) {
    Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome;
    return outcome;
  }

  Json json_of(const std::string& line) { return Json::parse(run_ok(line + " --json -").out); }

  // With the program as $0, in the test's folder.
  [[nodiscard]] Exit shell(const std::string& script) const {
    const auto program = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "warpbrot";
    return ChildProcess({"bash", "-c", "cd \"$1\" || exit 99; " + script, program, folder.path()})
        .wait(Progress(), 50);
  }

  // One line that names the cause, and no file gained or lost.
  void expect_refusal(const std::string& line, const std::string& cause, int status = 2) {
    SCOPED_TRACE(line);
    const std::vector<std::string> before = folder.names();
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, status) << outcome;
    EXPECT_THAT(outcome.err, AllOf(testing::StartsWith("warpbrot: "), HasSubstr(cause)));
    EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome;
    EXPECT_EQ(folder.names(), before);
  }

  static Json row_of(const Json& report, const std::string& name, const std::string& table = "") {
    for (const Json& row : report.at("rows")) {
      if (row.at("name") == name && (table.empty() || row.at("table") == table)) return row;
    }
    throw std::runtime_error("the report has no row " + name);
  }

  TempFolder folder;
  RunOptions options{folder.path()};
};

class GpuCommandTest : public CommandTest {
 protected:
  void SetUp() override { REQUIRE_GPU(); }
};

}  // namespace warpbrot::test
