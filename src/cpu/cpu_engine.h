// The CPU back end: each thread takes a chunk and iterates, colours and stores it while it is in cache.
#pragma once

#include <memory>

#include "base/thread_pool.h"
#include "model/engine.h"
#include "model/milestones.h"

namespace warpbrot::cpu {

class CpuEngine final : public Engine {
 public:
  // 0 threads means one for each core.
  explicit CpuEngine(int threads = 0);
  ~CpuEngine() override;

  [[nodiscard]] Backend backend() const override { return Backend::cpu; }
  [[nodiscard]] std::string description() const override;
  StageTimes run(const Job& job, Progress& progress) override;

  [[nodiscard]] ThreadPool& pool() { return pool_; }

 private:
  struct Workspace;

  ThreadPool pool_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  Milestones milestones_;
};

}  // namespace warpbrot::cpu
