#include "simt/machine/source_line.h"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

namespace warpbrot::simt {

std::string SourceLine::text() const {
  return line > 0 ? fmt::format("{}:{}", std::filesystem::path(file).filename().string(), line)
                  : "an unknown line";
}

bool is_library_header(const std::string& file) {
  thread_local std::map<std::string, bool> known;
  const auto [answer, is_new] =
      known.try_emplace(file, file.starts_with("/usr/include/") || file.starts_with("/usr/lib/"));
  // The toolkit's are in or under the folder that has this one.
  std::error_code ignored;
  for (std::filesystem::path folder = file; is_new && !answer->second && folder.has_relative_path();
       folder = folder.parent_path())
    answer->second = exists(folder / "crt/host_defines.h", ignored);
  return answer->second;
}

SourceLine source_line_of(const Program& program, std::uint32_t pc) {
  const ptx::Module& module = *program.module;
  // What the compiler made up has line 0, and belongs with what came before.
  for (std::size_t at = std::min<std::size_t>(pc + 1ULL, program.notes.size()); at-- > 0;) {
    const ptx::Instruction* instruction = program.notes[at].instruction;
    SourceLine found;
    for (int index = instruction != nullptr ? instruction->location : -1; index >= 0;
         index = module.locations[index].inlined_at) {
      const ptx::Location& location = module.locations[index];
      const auto file = module.files.find(location.file);
      if (file == module.files.end() || location.line == 0) continue;
      found = {file->second, location.line};
      if (!is_library_header(found.file)) break;
    }
    if (found.line > 0) return found;
  }
  return {};
}

std::string kernel_name_of(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!plain || !mangled.starts_with("_Z")) return mangled;
  std::string name = plain.get();
  for (int depth = 0; name.ends_with(')') || depth > 0;) {
    depth += name.back() == ')' ? 1 : name.back() == '(' ? -1 : 0;
    name.pop_back();
    if (depth == 0 || name.empty()) break;
  }
  return name.starts_with("void ") ? name.substr(5) : name;
}

std::string place_text(const ThreadPlace& place) {
  return fmt::format("block ({}), thread ({})", fmt::join(place.block, ", "), fmt::join(place.thread, ", "));
}

std::string fault_text(const Program& program, const Fault& fault) {
  return fmt::format("{}: in {}{}: {}", source_line_of(program, fault.pc).text(),
                     kernel_name_of(program.kernel->name),
                     fault.is_lacking ? "" : ", " + place_text(fault.place), fault.what());
}

}  // namespace warpbrot::simt
