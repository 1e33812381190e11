#include "simt/machine/memory.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/memory.h"

namespace warpbrot::simt {

void* DeviceMemory::allocate(std::size_t bytes) {
  // The gap after each keeps a small overrun from landing in the next.
  constexpr std::size_t alignment = 256;
  const std::size_t gap = std::clamp<std::size_t>(bytes, alignment, 1 << 16);
  if (bytes > 1 << 26 && static_cast<double>(bytes) > available_memory()) return nullptr;
  std::size_t room = bytes + alignment + gap;
  std::unique_ptr<void, Free> owned(std::calloc(room, 1));
  void* start = owned.get();
  if (start == nullptr) return nullptr;
  std::align(alignment, bytes, start, room);
  const std::lock_guard lock(mutex_);
  allocations_[reinterpret_cast<std::uint64_t>(start)] = {bytes, std::move(owned)};
  return start;
}

bool DeviceMemory::release(void* start) {
  const std::lock_guard lock(mutex_);
  return allocations_.erase(reinterpret_cast<std::uint64_t>(start)) > 0;
}

bool DeviceMemory::release_after_launch(std::uint64_t start) {
  const std::lock_guard lock(mutex_);
  auto found = allocations_.extract(start);
  if (found) released_.push_back(std::move(found.mapped()));
  return !found.empty();
}

void DeviceMemory::collect() {
  const std::lock_guard lock(mutex_);
  released_.clear();
}

void DeviceMemory::admit(void* start, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  allocations_.try_emplace(reinterpret_cast<std::uint64_t>(start), Allocation{bytes, nullptr});
}

Region DeviceMemory::region_at(std::uint64_t address) const {
  const std::lock_guard lock(mutex_);
  auto found = allocations_.upper_bound(address);
  if (found == allocations_.begin()) return {};
  --found;
  const Region region{found->first, found->second.bytes};
  return region.holds(address, 1) ? region : Region();
}

std::string DeviceMemory::describe_miss(std::uint64_t address) const {
  constexpr std::uint64_t near = 1 << 20;
  if (address < near) return "the pointer is null";
  const std::lock_guard lock(mutex_);
  const auto after = allocations_.upper_bound(address);
  const std::uint64_t to_next = after != allocations_.end() ? after->first - address : near;
  if (after != allocations_.begin()) {
    const auto& [start, allocation] = *std::prev(after);
    if (address - start < allocation.bytes + std::min(to_next, near))
      return fmt::format("it is at byte {} of an allocation of {} bytes", address - start, allocation.bytes);
  }
  if (to_next < near)
    return fmt::format("it is {} bytes before an allocation of {} bytes", to_next, after->second.bytes);
  return "no allocation is near it, so the pointer may be the host's, or freed";
}

}  // namespace warpbrot::simt
