#include "simt/ptx/binary.h"

#include <elf.h>
#include <fmt/format.h>

#include <cstring>
#include <map>
#include <utility>

#include "base/error.h"

namespace warpbrot::simt {
namespace {

std::string_view part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw Error("the compiled device code is cut short");
  return bytes.substr(offset, size);
}

template <typename T>
T read_at(std::string_view bytes, std::uint64_t offset) {
  T value;
  std::memcpy(&value, part_of(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

std::string_view text_at(std::string_view bytes, std::uint64_t offset) {
  const std::string_view rest = part_of(bytes, offset, bytes.size() - offset);
  return rest.substr(0, rest.find('\0'));
}

class Elf {
 public:
  explicit Elf(std::string_view file) : file_(file), header_(read_at<Elf64_Ehdr>(file, 0)) {}

  // 0 if there is none.
  [[nodiscard]] int index_of(std::string_view name) const {
    for (int i = 1; i < header_.e_shnum; ++i) {
      if (text_at(bytes(header_.e_shstrndx), section(i).sh_name) == name) return i;
    }
    return 0;
  }
  [[nodiscard]] std::string_view bytes(int index) const {
    return index == 0 ? "" : part_of(file_, section(index).sh_offset, section(index).sh_size);
  }
  [[nodiscard]] std::string_view bytes(std::string_view name) const { return bytes(index_of(name)); }

 private:
  [[nodiscard]] Elf64_Shdr section(int index) const {
    return read_at<Elf64_Shdr>(file_, header_.e_shoff + index * sizeof(Elf64_Shdr));
  }

  std::string_view file_;
  Elf64_Ehdr header_;
};

struct FatHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

struct FatEntry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t compressed_bytes;
};

constexpr std::uint32_t fat_magic = 0xba55ed50;

// ptxas maps machine code to lines of PTX in a DWARF line program of its own, which DWARF libraries do not
// look for. Calls `row(relocated, address, line)`, where `relocated` is the place of the sequence's start
// address, and `line` is 0 at its end.
template <typename Row>
void run_line_program(std::string_view section, Row row) {
  std::uint64_t at = 0;
  const auto byte = [&] { return read_at<std::uint8_t>(section, at++); };
  const auto leb128 = [&](bool is_signed) {
    std::uint64_t value = 0;
    for (int shift = 0, next = 0x80; (next & 0x80) != 0 && shift < 57; shift += 7) {
      next = byte();
      value |= static_cast<std::uint64_t>(next & 0x7f) << shift;
      if (is_signed && (next & 0xc0) == 0x40) value -= std::uint64_t{0x80} << shift;
    }
    return value;
  };
  while (at < section.size()) {
    const std::uint64_t unit = at;
    const std::uint64_t end = unit + 4 + read_at<std::uint32_t>(section, unit);
    const auto line_base = read_at<std::int8_t>(section, unit + 12);
    const int line_range = std::max<int>(1, read_at<std::uint8_t>(section, unit + 13));
    const int first_special = read_at<std::uint8_t>(section, unit + 14);
    std::uint64_t relocated = 0, address = 0, line = 1;
    for (at = unit + 10 + read_at<std::uint32_t>(section, unit + 6); at < end;) {
      const int opcode = byte();
      if (opcode >= first_special) {
        address += (opcode - first_special) / line_range;
        line += line_base + (opcode - first_special) % line_range;
        row(relocated, address, line);
      } else if (opcode == 0) {
        const std::uint64_t length = leb128(false);
        const auto extended = read_at<std::uint8_t>(section, at);
        if (extended == 1) row(relocated, std::exchange(address, 0), std::exchange(line, 1) * 0);
        if (extended == 2) address = read_at<std::uint64_t>(section, relocated = at + 1);
        at += length;
      } else if (opcode == 1) {
        row(relocated, address, line);
      } else if (opcode == 2) {
        address += leb128(false);
      } else if (opcode == 3) {
        line += leb128(true);
      } else if (opcode == 8) {
        address += (255 - first_special) / line_range;
      } else {
        for (int i = read_at<std::uint8_t>(section, unit + 14 + opcode); i > 0; --i) leb128(false);
      }
    }
  }
}

}  // namespace

DeviceCode device_code_at(const void* fat_binary) {
  FatHeader header{};
  std::memcpy(&header, fat_binary, sizeof header);
  if (header.magic != fat_magic) throw Error("the compiled device code is of an unknown form");
  DeviceCode code;
  for (std::string_view rest(static_cast<const char*>(fat_binary) + header.header_bytes, header.bytes);
       !rest.empty();) {
    const auto entry = read_at<FatEntry>(rest, 0);
    if (entry.header_bytes == 0) throw Error("the compiled device code is of an unknown form");
    const std::string_view stored = part_of(rest, entry.header_bytes, entry.bytes);
    const std::string_view content = entry.compressed_bytes == 0 ? stored : "";
    if (entry.kind == 1) code.ptx = text_at(content, 0);
    if (entry.kind == 2) code.cubin = content;
    rest.remove_prefix(entry.header_bytes + entry.bytes);
  }
  return code;
}

std::vector<DeviceCode> device_code_in(std::string_view elf_file) {
  std::vector<DeviceCode> found;
  for (std::string_view rest = Elf(elf_file).bytes(".nv_fatbin"); !rest.empty();) {
    const auto header = read_at<FatHeader>(rest, 0);
    const std::string_view whole = part_of(rest, 0, header.header_bytes + header.bytes);
    found.push_back(device_code_at(whole.data()));
    rest.remove_prefix(whole.size());
  }
  return found;
}

std::string fingerprint_of(std::string_view ptx) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(ptx));
}

std::vector<MachineInstruction> machine_code_of(std::string_view cubin, std::string_view kernel) {
  if (cubin.empty()) return {};
  const Elf elf(cubin);
  const int section = elf.index_of(fmt::format(".text.{}", kernel));
  const std::string_view lines = elf.bytes(".nv_debug_line_sass");
  if (section == 0 || lines.empty()) return {};
  const std::string_view text = elf.bytes(section);
  std::vector<MachineInstruction> code(text.size() / MachineInstruction::bytes);
  const auto set_line = [&](std::uint64_t from, std::uint64_t to, std::uint64_t line) {
    for (std::uint64_t i = from / MachineInstruction::bytes;
         i < std::min(to / MachineInstruction::bytes, code.size()); ++i)
      code[i].ptx_line = static_cast<int>(line);
  };

  const std::string_view symbols = elf.bytes(".symtab");
  std::map<std::uint64_t, std::uint64_t> starts;  // of the sequences in this section
  for (const bool has_addend : {false, true}) {
    const std::string_view table =
        elf.bytes(has_addend ? ".rela.nv_debug_line_sass" : ".rel.nv_debug_line_sass");
    for (std::size_t at = 0; at < table.size(); at += has_addend ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel)) {
      const auto relocation = read_at<Elf64_Rel>(table, at);
      const auto symbol = read_at<Elf64_Sym>(symbols, ELF64_R_SYM(relocation.r_info) * sizeof(Elf64_Sym));
      if (symbol.st_shndx == section)
        starts[relocation.r_offset] =
            symbol.st_value + (has_addend ? read_at<Elf64_Rela>(table, at).r_addend : 0);
    }
  }
  std::uint64_t last_address = 0, last_line = 0;
  run_line_program(lines, [&](std::uint64_t relocated, std::uint64_t address, std::uint64_t line) {
    const auto start = starts.find(relocated);
    if (start == starts.end()) return;
    if (last_line != 0) set_line(start->second + last_address, start->second + address, last_line);
    last_address = address;
    last_line = line;
  });
  const std::string_view names = elf.bytes(".strtab");
  for (std::size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
    const auto symbol = read_at<Elf64_Sym>(symbols, at);
    if (symbol.st_shndx == section &&
        text_at(names, symbol.st_name).find("$__cuda_") != std::string_view::npos)
      set_line(symbol.st_value, symbol.st_value + symbol.st_size, 0);
  }

  for (std::size_t i = 0; i < code.size(); ++i) {
    constexpr int always = 7;
    const auto word = read_at<std::uint16_t>(text, i * MachineInstruction::bytes);
    code[i].opcode = word & 0x1ff;
    code[i].has_guard = word >> 12 != always;
    constexpr int branch = 0x147, sign_of_distance = 81;
    const auto sign_byte = read_at<std::uint8_t>(text, i * MachineInstruction::bytes + sign_of_distance / 8);
    code[i].jumps_back = code[i].opcode == branch && (sign_byte >> sign_of_distance % 8 & 1) != 0;
  }
  // The code ends in a branch to itself and in no-ops, which never run.
  constexpr int nop = 0x118;
  for (std::size_t i = code.size(); i-- > 0;) {
    code[i].ptx_line = 0;
    if (code[i].opcode != nop) break;
  }
  return code;
}

}  // namespace warpbrot::simt
