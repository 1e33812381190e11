#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpbrot {

// The cores that this process may use, by its affinity mask and its cgroup.
int available_threads();

// The calling thread is one of the pool's, so a pool of one starts no thread at all.
class ThreadPool {
 public:
  // `worker` is below size(), and no two threads have the same one at a time.
  using Task = std::function<void(std::size_t index, int worker)>;

  // 0 means one for each core.
  explicit ThreadPool(int threads = 0);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int size() const { return static_cast<int>(helpers_.size()) + 1; }

  // Runs the task for each index below `count`, handing them out in order. The first exception stops
  // the handing out and is rethrown. One caller at a time.
  void for_each(std::size_t count, const Task& task);

 private:
  void serve(int worker);
  void drain(int worker);
  void stop();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  const Task* task_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::uint64_t generation_ = 0;
  int busy_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::vector<std::thread> helpers_;
};

}  // namespace warpbrot
