#include "base/thread_pool.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <latch>

#include "base/cgroup.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

TEST(AvailableThreads, FollowTheAffinityMask) {
  std::thread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(available_threads(), 1);
  }).join();
}

CgroupLimits limits_with(const std::string& memberships,
                         std::initializer_list<std::pair<std::string, std::string>> files) {
  const TempFolder root;
  const auto put = [&](const std::filesystem::path& path, const std::string& text) {
    std::filesystem::create_directories(path.parent_path());
    write_file(path, text + "\n");
  };
  put(root / "proc/self/cgroup", memberships);
  for (const auto& [name, text] : files) put(root / ("sys/fs/cgroup/" + name), text);
  return cgroup_limits(root.path());
}

TEST(CgroupLimits, AreTheLeastOfTheOwnGroupAndThoseAbove) {
  const CgroupLimits unified = limits_with("0::/job/step", {{"job/cpu.max", "150000 100000"},
                                                            {"job/step/cpu.max", "max 100000"},
                                                            {"job/memory.max", "9000"},
                                                            {"job/step/memory.max", "5000"},
                                                            {"other/memory.max", "1"}});
  EXPECT_EQ(unified.cores, 1.5);
  EXPECT_EQ(unified.bytes, 5000);
  const CgroupLimits separate = limits_with("3:cpu,cpuacct:/job\n2:memory:/docker/unseen",
                                            {{"cpu,cpuacct/cpu.cfs_quota_us", "-1"},
                                             {"cpu,cpuacct/cpu.cfs_period_us", "100"},
                                             {"cpu,cpuacct/job/cpu.cfs_quota_us", "300"},
                                             {"cpu,cpuacct/job/cpu.cfs_period_us", "100"},
                                             {"memory/memory.limit_in_bytes", "7000"}});
  EXPECT_EQ(separate.cores, 3);
  EXPECT_EQ(separate.bytes, 7000);
  EXPECT_EQ(limits_with("0::/", {{"memory.max", "max"}}).bytes, HUGE_VAL);
}

TEST(ThreadPool, RunsEachIndexOnceAndEachWorkerAlone) {
  for (const int threads : {1, 2, 7}) {
    ThreadPool pool(threads);
    ASSERT_EQ(pool.size(), threads);
    for (const std::size_t count : {0, 1, 2, 1000, 3, 1000}) {
      std::vector<std::atomic<int>> runs(count);
      std::vector<std::atomic<bool>> busy(threads);
      pool.for_each(count, [&](std::size_t index, int worker) {
        EXPECT_FALSE(busy.at(worker).exchange(true));
        ++runs.at(index);
        busy.at(worker) = false;
      });
      EXPECT_TRUE(std::all_of(runs.begin(), runs.end(), [](const auto& times) { return times == 1; }));
    }
  }
}

TEST(ThreadPool, RethrowsFromAnyThreadAndWorksAfterwards) {
  constexpr int threads = 3;
  ThreadPool pool(threads);
  for (int thrower = 0; thrower < threads; ++thrower) {
    std::latch all_started(threads);
    const auto task = [&](std::size_t /*index*/, int worker) {
      all_started.arrive_and_wait();
      if (worker == thrower) throw InputError("from a task");
    };
    EXPECT_EQ(message_from([&] { pool.for_each(threads, task); }), "from a task");
  }
  std::atomic<std::size_t> sum = 0;
  pool.for_each(100, [&](std::size_t index, int /*worker*/) { sum += index; });
  EXPECT_EQ(sum, 99U * 100 / 2);
}

TEST(ThreadPool, HandsOutNothingAfterAFailure) {
  ThreadPool pool(2);
  std::atomic<int> runs = 0;
  const auto task = [&](std::size_t /*index*/, int /*worker*/) {
    ++runs;
    throw Cancelled();
  };
  EXPECT_THROW(pool.for_each(1000, task), Cancelled);
  EXPECT_LE(runs, pool.size());
}

}  // namespace
}  // namespace warpbrot::test
