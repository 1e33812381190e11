#include <span>

#include "kernels/branches/branches.h"
#include "lab/bench/gpu_bench.h"
#include "lab/experiments/evenodd/evenodd.h"

namespace warpbrot::lab {
namespace {

class DeviceArrays {
 public:
  DeviceArrays(std::span<const float> in, const gpu::Stream& stream)
      : stream_(stream), in_(in.size()), out_(in.size()), order_(in.size() + 1), fetched_(in.size()) {
    gpu::copy(in.data(), in_.data(), in.size(), stream);
    gpu::check(
        kernels::launch_partition(job({}, nullptr), order_.data(), nullptr, scratch_bytes_, stream.get()),
        "planning a partition");
    scratch_.reserve(scratch_bytes_);
  }

  void poison() { gpu::fill_bytes(out_.data(), out_.size(), 0xff, stream_); }
  [[nodiscard]] bool results_are(const std::vector<float>& expected) const {
    gpu::copy(out_.data(), fetched_.data(), out_.size(), stream_);
    stream_.wait();
    return std::memcmp(fetched_.data(), expected.data(), expected.size() * sizeof(float)) == 0;
  }

  cudaError_t launch(Form form, const Branching& branching, kernels::StepTally* tally) {
    using kernels::Tweak;
    const kernels::BranchJob work = job(branching, tally);
    if (branching.paths != 2) {
      const auto how = form == Form::regrouped    ? kernels::ManyPaths::regrouped
                       : form == Form::branchless ? kernels::ManyPaths::select
                                                  : kernels::ManyPaths::divergent;
      return kernels::launch_many_paths(work, how, stream_.get());
    }
    switch (form) {
      case Form::classic_if:
      case Form::classic_arithmetic:
        return kernels::launch_classic_parity(form == Form::classic_if, work.in, work.out, work.count,
                                              stream_.get());
      case Form::branchless:
        return kernels::launch_branch_select(work, stream_.get());
      case Form::regrouped:
        return kernels::launch_branch_regrouped(work, stream_.get());
      case Form::partitioned:
        gpu::check(
            kernels::launch_partition(work, order_.data(), scratch_.data(), scratch_bytes_, stream_.get()),
            "partitioning");
        [[fallthrough]];
      case Form::prepartitioned:  // every partition is of the same data, and its row follows one
        return kernels::launch_branch_in_order(work, order_.data(), stream_.get());
      case Form::syncthreads:
        return kernels::launch_branch_divergent(work, Tweak::syncthreads, stream_.get());
      case Form::unsigned_counter:
        return kernels::launch_branch_divergent(work, Tweak::unsigned_counter, stream_.get());
      case Form::divergent:
        break;
    }
    return kernels::launch_branch_divergent(work, Tweak::none, stream_.get());
  }

 private:
  [[nodiscard]] kernels::BranchJob job(const Branching& branching, kernels::StepTally* tally) const {
    return {branching, in_.data(), out_.data(), static_cast<unsigned>(in_.size()), tally};
  }

  const gpu::Stream& stream_;
  gpu::DeviceBuffer<float> in_;
  gpu::DeviceBuffer<float> out_;
  gpu::DeviceBuffer<unsigned> order_;
  gpu::PinnedBuffer<float> fetched_;
  gpu::DeviceBuffer<std::byte> scratch_;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace

void measure_branches_on_gpu(Lab& lab, std::span<const float> in, const std::vector<BranchRow>& rows) {
  DeviceArrays arrays(in, lab.gpu->stream());
  for (const BranchRow& entry : rows) {
    const std::vector<float> expected = expected_results(lab, entry.form, entry.branching, in);
    lab.gpu->measure(
        *entry.row, {.poison = [&] { arrays.poison(); },
                     .launch =
                         [&](kernels::StepTally* tally) {
                           gpu::check(arrays.launch(entry.form, entry.branching, tally),
                                      "launching a kernel");
                         },
                     .correct = [&] { return arrays.results_are(expected); },
                     .instrumented = entry.form != Form::classic_if && entry.form != Form::classic_arithmetic,
                     .counters = entry.counters,
                     .useful_steps = static_cast<double>(in.size()) * entry.branching.length});
  }
  lab.gpu->read_counters();
}

}  // namespace warpbrot::lab
