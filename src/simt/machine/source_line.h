// From operations and symbols back to what the user wrote.
#pragma once

#include <string>

#include "simt/machine/simulated_warp.h"

namespace warpbrot::simt {

struct SourceLine {
  std::string file;
  int line = 0;  // 0 if unknown

  auto operator<=>(const SourceLine&) const =
      default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it
  // "mine.cu:12"
  [[nodiscard]] std::string text() const;
};

// The innermost line that is in none of the toolkit's or the system's headers, or else the outermost of
// those.
SourceLine source_line_of(const Program& program, std::uint32_t pc);
bool is_library_header(const std::string& file);

// "reduce<float, 256>", without its parameters.
std::string kernel_name_of(const std::string& mangled);

// "block (3, 0, 0), thread (5, 0, 0)"
std::string place_text(const ThreadPlace& place);
std::string fault_text(const Program& program, const Fault& fault);

}  // namespace warpbrot::simt
