// The simulated device's global memory. An address in it is a host address, and every access is checked
// against the allocations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace warpbrot::simt {

struct Region {
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t size) const {
    return address - start < bytes && size <= bytes - (address - start);
  }
};

// Any thread may call any member.
class DeviceMemory {
 public:
  // Zeroed and aligned to 256 bytes. Null if there is no room.
  void* allocate(std::size_t bytes);
  // False unless an allocation starts there.
  bool release(void* start);
  // For free() in a kernel. Other workers may remember the region, so its bytes stay until collect().
  bool release_after_launch(std::uint64_t start);
  void collect();
  // For host memory that kernels may use. release() ends that.
  void admit(void* start, std::size_t bytes);

  // The region that has this address; an empty one if there is none.
  [[nodiscard]] Region region_at(std::uint64_t address) const;
  // Why an access there is out of bounds.
  [[nodiscard]] std::string describe_miss(std::uint64_t address) const;

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  struct Allocation {
    std::size_t bytes;
    std::unique_ptr<void, Free> owned;
  };

  mutable std::mutex mutex_;
  std::map<std::uint64_t, Allocation> allocations_;
  std::vector<Allocation> released_;
};

}  // namespace warpbrot::simt
