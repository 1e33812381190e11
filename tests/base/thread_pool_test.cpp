#include "base/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <latch>

#include "tests/support/testing.h"

namespace warpbrot::test {
namespace {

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
