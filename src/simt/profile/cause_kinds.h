// Tells why lanes disagreed at a branch, from how they parted in the run and from what its condition is made
// of.
#pragma once

#include "simt/profile/kernel_profile.h"

namespace warpbrot::simt {

class CauseKinds {
 public:
  CauseKinds(const Program& program, const KernelCounts& counts);

  // Of the forks at these operations, which one line of source made.
  [[nodiscard]] CauseKind of(std::span<const std::uint32_t> forks) const;

 private:
  void trace_origins(std::uint32_t first, std::uint32_t end, std::uint32_t registers);

  const Program& program_;
  const KernelCounts& counts_;
  std::vector<unsigned> origins_;  // for each operation, of what it reads
};

}  // namespace warpbrot::simt
