// The common calls of Thrust and CUB, judged against the standard library.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <numeric>
#include <vector>

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

void report(const char* name, const thrust::device_vector<int>& found, const std::vector<int>& wanted) {
  std::vector<int> copy(found.size());
  thrust::copy(found.begin(), found.end(), copy.begin());
  std::printf("%s %s\n", name, copy == wanted ? "right" : "WRONG");
}

int main() {
  std::vector<int> values(30000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int>(i * 7919 % 1013);
  thrust::device_vector<int> on_device(values.begin(), values.end());

  thrust::device_vector<int> sum(1);
  std::size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, on_device.data().get(), sum.data().get(), 30000);
  thrust::device_vector<char> scratch(bytes);
  cub::DeviceReduce::Sum(scratch.data().get(), bytes, on_device.data().get(), sum.data().get(), 30000);
  report("reduce", sum, {std::accumulate(values.begin(), values.end(), 0)});

  thrust::device_vector<int> odd(values.size());
  odd.erase(thrust::copy_if(on_device.begin(), on_device.end(), odd.begin(), IsOdd()), odd.end());
  std::vector<int> wanted;
  std::copy_if(values.begin(), values.end(), std::back_inserter(wanted), IsOdd());
  report("copy_if", odd, wanted);

  thrust::sort(on_device.begin(), on_device.end());
  std::sort(values.begin(), values.end());
  report("sort", on_device, values);

  thrust::inclusive_scan(on_device.begin(), on_device.end(), on_device.begin());
  std::partial_sum(values.begin(), values.end(), values.begin());
  report("scan", on_device, values);
}
