// Runs the forms on the simulator, over a sample of the elements, and counts their instructions.
#include <fmt/format.h>

#include <numeric>

#include "base/tiling.h"
#include "lab/experiments/custom/custom.h"
#include "simt/machine/simulator.h"
#include "simt/profile/kernel_profile.h"

namespace warpbrot::lab {
namespace {

// Of the instructions that warps issue: about a second's worth for a form, and a few for one block.
constexpr double sample_budget = 1e7;
constexpr std::uint64_t block_step_limit = 100'000'000;

// The sample is made of runs of whole blocks, each at least as long as one refilling warp's share of the
// elements.
class FormSimulation {
 public:
  FormSimulation(Lab& lab, const gpu::Compiled& compiled, const CustomSettings& settings)
      : lab_(lab),
        settings_(settings),
        simulator_({.threads = lab.threads(), .step_limit = block_step_limit}),
        module_(simulator_.load({compiled.ptx, compiled.machine_code})),
        expected_(allocate<CustomResult>(settings.elements)),
        results_(allocate<CustomResult>(settings.elements)),
        counter_(allocate<unsigned>(1)),
        share_(warp_size *
               divide_up<unsigned>(settings.elements,
                                   lab.multiprocessors() * custom_resident_blocks * custom_block_threads)),
        run_blocks_(divide_up<unsigned>(share_, custom_block_threads)),
        runs_(divide_up(blocks(), run_blocks_)) {
    // Steps of the golden ratio spread any number of first runs evenly.
    stride_ = static_cast<unsigned>(0.618 * runs_);
    while (std::gcd(stride_, runs_) != 1) ++stride_;
  }

  // Comes first: it fixes the sample and the expected results.
  simt::LaneUse divergent() {
    sampled_runs_ = runs_;
    sampled_runs_ = launch_runs("warpbrot_divergent", expected_, settings_.step_limit, sample_budget);
    for (const unsigned i : elements_of(sampled_runs_)) {
      if (expected_[i].stuck != 0) throw_stuck(settings_, i);
      longest = std::max(longest, expected_[i].steps);
    }
    return use_for_each_element("warpbrot_divergent", sampled_runs_);
  }

  // The others return nothing if their results differ.
  std::optional<simt::LaneUse> branchless() {
    return checked("warpbrot_branchless",
                   launch_runs("warpbrot_branchless", results_, longest, sample_budget));
  }

  std::optional<simt::LaneUse> regrouped() {
    return checked("warpbrot_remedy", launch_runs("warpbrot_remedy", results_, 0, HUGE_VAL));
  }

  // In a whole grid, the first simulated warp would draw every ticket. So each runs alone, with the share of
  // the elements that it would get on a GPU.
  std::optional<simt::LaneUse> refilling() {
    for (unsigned run = 0; run < sampled_runs_; ++run) {
      const auto [first, end] = range_of(run);
      for (unsigned from = first; from < end; from += share_) {
        *counter_ = from;
        launch("warpbrot_remedy", {.block = {warp_size, 1, 1}},
               {results_, std::min(from + share_, end), settings_.step_limit, counter_, nullptr});
      }
    }
    return checked("warpbrot_remedy", sampled_runs_);
  }

  [[nodiscard]] std::size_t sampled_elements() const { return elements_of(sampled_runs_).size(); }

  unsigned longest = 0;

 private:
  template <typename T>
  T* allocate(std::size_t count) {
    void* const start = simulator_.memory.allocate(count * sizeof(T));
    if (start == nullptr) throw std::bad_alloc();
    return static_cast<T*>(start);
  }

  [[nodiscard]] unsigned blocks() const {
    return divide_up<unsigned>(settings_.elements, custom_block_threads);
  }

  [[nodiscard]] std::pair<unsigned, unsigned> range_of(unsigned run) const {
    const unsigned length = run_blocks_ * custom_block_threads;
    const auto first = static_cast<unsigned>(std::uint64_t{run} * stride_ % runs_) * length;
    return {first, std::min(first + length, settings_.elements)};
  }

  [[nodiscard]] std::vector<unsigned> elements_of(unsigned runs) const {
    std::vector<unsigned> elements;
    for (unsigned run = 0; run < runs; ++run) {
      for (auto [i, end] = range_of(run); i < end; ++i) elements.push_back(i);
    }
    return elements;
  }

  void launch(std::string_view kernel, const simt::LaunchShape& shape, CustomJob job) {
    void* const argument = &job;
    simulator_.launch(simulator_.kernel(module_, kernel), shape, &argument, lab_.progress);
  }

  // Ever more runs, until the budget is spent. Returns how many.
  unsigned launch_runs(std::string_view kernel, CustomResult* results, unsigned steps, double budget) {
    unsigned run = 0;
    while (run < sampled_runs_ && use_of(kernel).instructions < budget) {
      simt::LaunchShape shape{{blocks(), 1, 1}, {custom_block_threads, 1, 1}};
      for (const unsigned last = std::min(sampled_runs_, run + run / 2 + 2); run < last; ++run) {
        for (auto [i, end] = range_of(run); i < end; i += custom_block_threads)
          shape.only_blocks.push_back(i / custom_block_threads);
      }
      launch(kernel, shape, {results, settings_.elements, steps, counter_, nullptr});
    }
    return run;
  }

  simt::LaneUse use_of(std::string_view kernel) {
    const simt::LoadedKernel& loaded = simulator_.kernel(module_, kernel);
    return simt::profile_of(loaded.program, simt::KernelCounts(loaded.program, loaded.counts)).uses.total;
  }

  simt::LaneUse use_for_each_element(std::string_view kernel, unsigned runs) {
    const simt::LaneUse use = use_of(kernel);
    const auto elements = static_cast<double>(elements_of(runs).size());
    return {use.instructions / elements, use.enabled_lanes / elements, use.active_lanes / elements};
  }

  std::optional<simt::LaneUse> checked(std::string_view kernel, unsigned runs) {
    bool agrees = true;
    for (const unsigned i : elements_of(runs)) {
      agrees = agrees && std::memcmp(&results_[i], &expected_[i], sizeof(CustomResult)) == 0;
      results_[i] = {0, 0, ~0U};  // so that the next form cannot pass on this one's results
    }
    return agrees ? std::optional(use_for_each_element(kernel, runs)) : std::nullopt;
  }

  Lab& lab_;
  const CustomSettings& settings_;
  simt::Simulator simulator_;
  simt::LoadedModule& module_;
  CustomResult* expected_;
  CustomResult* results_;
  unsigned* counter_;
  unsigned share_;
  unsigned run_blocks_;
  unsigned runs_;
  unsigned stride_ = 1;
  unsigned sampled_runs_ = 0;
};

}  // namespace

unsigned simulate_custom(Lab& lab, const UserCode& code, const gpu::Compiled& compiled,
                         const CustomSettings& settings, const CustomRows& rows, unsigned longest) {
  FormSimulation simulation(lab, compiled, settings);
  simulation.longest = longest;
  std::vector<std::pair<Row*, simt::LaneUse>> uses{{rows.divergent, simulation.divergent()}};
  const auto branchless = simulation.branchless();
  if (!branchless) throw_impure(*rows.branchless);
  uses.emplace_back(rows.branchless, *branchless);
  if (const auto remedy = code.is_loop ? simulation.refilling() : simulation.regrouped())
    uses.emplace_back(rows.remedy, *remedy);
  else
    advise_of_bound_threads(lab, *rows.remedy);

  // The work that the result needs is what the leanest form does.
  double needed = HUGE_VAL;
  for (const auto& [row, use] : uses) needed = std::min(needed, use.enabled_lanes);
  for (const auto& [row, use] : uses) {
    const double slots = use.instructions * warp_size;
    row->set(column::predicted, 100 * use.active_lanes / slots);
    row->set(column::useful, 100 * needed / slots);
    row->set(column::slots_for_each, slots);
  }
  lab.report.settings.set("simulated_elements", simulation.sampled_elements());
  lab.report.legend.push_back(
      fmt::format("predicted, useful and slots count every instruction, on the simulator, over {} of the "
                  "elements. slots: "
                  "lane slots for each element. The needed work is that of the form which does least.",
                  simulation.sampled_elements()));
  return simulation.longest;
}

}  // namespace warpbrot::lab
