// Queues many steps of a reference orbit at once, and looks at them afterwards.
#include <algorithm>

#include "gpu/buffer.h"
#include "gpu/device.h"
#include "kernels/reference/digits.h"

namespace warpbrot::gpu {
namespace {

class GpuDigitStepper final : public DigitStepper {
 public:
  GpuDigitStepper(int device, const Digits& c)
      : device_(device), c_(length_of(c)), z_(length_of(c)), squares_(length_of(c)), unsure_(1), result_(c) {
    // Short parts spread a small transform over more multiprocessors.
    const int part_length = length_of(c) >= 16384 ? 1024 : 256;
    const Transform transform(length_of(c) / part_length, part_length);
    roots_.reserve(transform.roots.size());
    twiddles_.reserve(transform.twiddles.size());
    copy(transform.roots.data(), roots_.data(), roots_.size(), stream_);
    copy(transform.twiddles.data(), twiddles_.data(), twiddles_.size(), stream_);
    upload(c, c_);
    step_ = {c.shape,
             transform.parts,
             part_length,
             roots_.data(),
             twiddles_.data(),
             {c_.data(), c_.data() + c.shape.slots},
             {z_.data(), z_.data() + c.shape.slots},
             squares_.data(),
             nullptr,
             unsure_.data()};
  }

  std::size_t advance(Digits& z, std::span<FloatExp<double>> values, double radius) override {
    check(cudaSetDevice(device_), "starting");  // the caller may be a new thread
    values = values.first(std::min(values.size(), values_.size()));
    upload(z, z_);
    fill_bytes(unsure_.data(), 1, 0, stream_);
    for (std::size_t i = 0; i < values.size(); ++i) {
      step_.value_before = values_.data() + i;
      check(kernels::launch_digit_step(step_, stream_.get()), "launching a kernel");
    }
    copy(values_.data() + 1, values.data(), values.size() - 1, stream_);
    copy(step_.z.re, result_.re.data(), z.re.size(), stream_);
    copy(step_.z.im, result_.im.data(), z.im.size(), stream_);
    const bool unsure = download(unsure_.data(), 1, stream_).front() != 0;
    values.back() = leading_value(result_);

    const auto pause =
        std::ranges::find_if(values, [&](FloatExp<double> value) { return reaches(value, radius); });
    if (values.end() - pause > 1) return advance(z, {values.begin(), pause + 1}, radius);
    if (unsure) return 0;
    std::swap(z, result_);
    return values.size();
  }

 private:
  static int length_of(const Digits& digits) { return 2 * digits.shape.slots; }

  void upload(const Digits& from, const DeviceBuffer<double>& to) const {
    copy(from.re.data(), to.data(), from.re.size(), stream_);
    copy(from.im.data(), to.data() + from.re.size(), from.im.size(), stream_);
  }

  int device_;
  Stream stream_;
  DeviceBuffer<double> c_;
  DeviceBuffer<double> z_;
  DeviceBuffer<Complex<double>> squares_;
  DeviceBuffer<Complex<double>> roots_;
  DeviceBuffer<Twiddles<double>> twiddles_;
  DeviceBuffer<FloatExp<double>> values_{4096};
  DeviceBuffer<int> unsure_;
  Digits result_;
  kernels::DigitStep step_{};
};

}  // namespace

std::unique_ptr<DigitStepper> make_digit_stepper(const Device& device, const Digits& c) {
  check(cudaSetDevice(device.index), "starting");
  return std::make_unique<GpuDigitStepper>(device.index, c);
}

}  // namespace warpbrot::gpu
