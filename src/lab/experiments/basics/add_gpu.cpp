// The GPU rows of `basics add`.
#include <fmt/format.h>

#include "base/stopwatch.h"
#include "gpu/array_add.h"
#include "kernels/basics/basics.h"
#include "lab/bench/gpu_bench.h"
#include "lab/bench/timing.h"
#include "lab/experiments/basics/basics.h"

namespace warpbrot::lab {
namespace {

constexpr double budget_ms = 400;

class GpuAdd {
 public:
  GpuAdd(Lab& lab, const Addends& host, Table& table)
      : lab_(lab), bench_(*lab.gpu), pageable_(host), count_(host.count), table_(table) {
    Stopwatch clock;
    for (auto* buffer : {&a_, &b_, &sum_}) buffer->reserve(count_);
    device_allocation_ms_ = clock.lap_ms();
    pinned_storage_.reserve(3 * count_);
    pinned_allocation_ms_ = clock.lap_ms();
    float* const storage = pinned_storage_.data();
    std::copy_n(host.a, count_, storage);
    std::copy_n(host.b, count_, storage + count_);
    pinned_ = {storage, storage + count_, storage + 2 * count_, count_};
  }

  void measure_rows() {
    for (const Addends* host : {&pageable_, &pinned_}) {
      end_to_end(host == &pinned_ ? "pinned" : "pageable", *host, [&] {
        upload(*host);
        add();
        download(*host);
      });
    }
    gpu::OverlappedAdd overlapped(count_);
    end_to_end("overlapped", pinned_, [&] { overlapped.run(pinned_.a, pinned_.b, pinned_.sum, count_); });

    Row& resident = on_device(
        "resident", 12, [&] { add(); }, [&] { return pinned_.count_wrong(lab_) == 0; });
    resident.set(column::waited, median_ms([&] { add(); }));
    on_device(
        "device copy alone", 8, [&] { gpu::copy(a_.data(), sum_.data(), count_, stream()); },
        [&] { return std::equal(pinned_.a, pinned_.a + count_, pinned_.sum); });
    Row& alone = add_row("pinned upload alone");
    lab_.measure_on_cpu(alone,
                        {[&] { poison_device(); },
                         [&] {
                           upload(pinned_);
                           stream().wait();
                         },
                         [&] {
                           add();
                           download(pinned_);
                           return pinned_.count_wrong(lab_) == 0;
                         }},
                        budget_ms);
    set_bandwidth(alone, 8.0 * static_cast<double>(count_));
  }

  void measure_stages(Table& stages) {
    for (const Addends* host : {&pageable_, &pinned_}) {
      Row& row =
          stages.add(host == &pinned_ ? "pinned, whole program" : "pageable, whole program", Backend::cuda);
      row.set(column::startup, lab_.startup_ms);
      row.set(column::allocation, device_allocation_ms_ + (host == &pinned_ ? pinned_allocation_ms_ : 0));
      row.set(column::upload, median_ms([&] { upload(*host); }));
      row.set(column::kernel, median_ms([&] { add(); }));
      row.set(column::download, median_ms([&] { download(*host); }));
      Row& again =
          stages.add(host == &pinned_ ? "pinned, a further add" : "pageable, a further add", Backend::cuda);
      for (const Column& part : {column::upload, column::kernel, column::download})
        again.set(part, row[part]);
      for (Row* each : {&row, &again}) {
        double total = 0;
        for (const Column& part : stages.stacked) total += (*each)[part].value_or(0);
        each->set(column::ms, total);
      }
    }
  }

  void show_slip(Table& slip) {
    poison_device();
    upload(pinned_);
    gpu::check(kernels::launch_add_in_one_block(a_.data(), b_.data(), sum_.data(), count_, stream().get()),
               "adding");
    download(pinned_);
    const std::size_t wrong = pinned_.count_wrong(lab_);
    Row& row = slip.add("<<<1, 100>>>", Backend::cuda);
    row.set(column::elements, count_);
    row.set(column::wrong, wrong);
    row.set("verified", wrong == 0);
    lab_.report.verdict.push_back(wrong == 0
                                      ? "Launching one block of 100 threads passes the check, as it does for "
                                        "any N up to 100. That is how it goes unnoticed."
                                      : fmt::format("Launching one block of 100 threads raises no error, and "
                                                    "the check catches it: {} of {} elements were "
                                                    "never written.",
                                                    wrong, count_));
  }

 private:
  [[nodiscard]] const gpu::Stream& stream() const { return bench_.stream(); }

  void upload(const Addends& host) {
    gpu::copy(host.a, a_.data(), count_, stream());
    gpu::copy(host.b, b_.data(), count_, stream());
  }
  void add() {
    gpu::check(kernels::launch_add(a_.data(), b_.data(), sum_.data(), count_, stream().get()), "adding");
  }
  void download(const Addends& host) {
    gpu::copy(sum_.data(), host.sum, count_, stream());
    stream().wait();
  }
  void poison_device() {
    for (auto* buffer : {&a_, &b_, &sum_}) gpu::fill_bytes(buffer->data(), count_, 0xff, stream());
    stream().wait();
  }

  Row& add_row(const std::string& name) {
    return add_series_row(table_, name, Backend::cuda, column::elements, count_);
  }

  double median_ms(const std::function<void()>& queue) {
    const auto timed = [&] {
      const Stopwatch clock;
      queue();
      stream().wait();
      return clock.ms();
    };
    return time_repeatedly(timed, timed(), budget_ms).median_ms;
  }

  void end_to_end(const std::string& name, const Addends& host, const std::function<void()>& run) {
    Row& row = add_row(name);
    lab_.measure_on_cpu(row,
                        {[&] {
                           host.poison(lab_);
                           poison_device();
                         },
                         run, [&] { return host.count_wrong(lab_) == 0; }},
                        budget_ms);
    set_bandwidth(row, 12.0 * static_cast<double>(count_));
  }

  Row& on_device(const std::string& name, double bytes_per_element, const std::function<void()>& queue,
                 const std::function<bool()>& correct) {
    Row& row = add_row(name);
    bench_.measure(row, {.poison =
                             [&] {
                               poison_device();
                               upload(pinned_);
                             },
                         .launch = [&](kernels::StepTally* /*tally*/) { queue(); },
                         .correct =
                             [&] {
                               download(pinned_);
                               return correct();
                             },
                         .instrumented = false,
                         .counters = false});
    set_bandwidth(row, bytes_per_element * static_cast<double>(count_));
    return row;
  }

  Lab& lab_;
  GpuBench& bench_;
  Addends pageable_;
  Addends pinned_{};
  std::size_t count_;
  Table& table_;
  gpu::DeviceBuffer<float> a_, b_, sum_;
  gpu::PinnedBuffer<float> pinned_storage_;
  double device_allocation_ms_ = 0;
  double pinned_allocation_ms_ = 0;
};

}  // namespace

void add_on_gpu(Lab& lab, const Addends& host, Table& table, Table* stages, Table* slip) {
  GpuAdd experiment(lab, host, table);
  experiment.measure_rows();
  if (stages != nullptr) experiment.measure_stages(*stages);
  if (slip == nullptr) return;
  experiment.show_slip(*slip);
  lab.report.legend.emplace_back(
      "pageable, pinned, overlapped: upload, add and download, by the host's clock. resident, device copy: "
      "by the GPU's "
      "clock. The rows that only copy are what the others can be held against.");
  lab.describe_shared_memory();
}

}  // namespace warpbrot::lab
