// A PTX module as it was written, with the names inside each function resolved.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpbrot::simt::ptx {

enum class Space : std::uint8_t { generic, global, constant, shared, local, param };

enum class Type : std::uint8_t {
  none,
  pred,
  b8,
  b16,
  b32,
  b64,
  u8,
  u16,
  u32,
  u64,
  s8,
  s16,
  s32,
  s64,
  f16,
  f16x2,
  bf16,
  bf16x2,
  f32,
  f64
};

struct TypeInfo {
  std::string_view name;
  int bytes;
};

constexpr auto type_table = std::to_array<TypeInfo>(
    {{"", 0},    {"pred", 1},  {"b8", 1},   {"b16", 2},    {"b32", 4}, {"b64", 8}, {"u8", 1},
     {"u16", 2}, {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2}, {"s32", 4}, {"s64", 8},
     {"f16", 2}, {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"f32", 4}, {"f64", 8}});

constexpr int bytes_of(Type type) {
  return type_table[static_cast<std::size_t>(type)].bytes;
}
constexpr bool is_signed(Type type) {
  return type >= Type::s8 && type <= Type::s64;
}
constexpr bool is_float(Type type) {
  return type >= Type::f16;
}
constexpr bool is_half(Type type) {
  return type >= Type::f16 && type <= Type::bf16x2;
}

// From a name without its dot; `none` if it is no type.
constexpr Type type_named(std::string_view name) {
  const auto* const found = std::ranges::find(type_table, name, &TypeInfo::name);
  return found == type_table.end() ? Type::none : static_cast<Type>(found - type_table.begin());
}

struct Operand {
  enum class Kind : std::uint8_t {
    reg,       // `index` counts the function's registers
    variable,  // `index` is into the function's variables
    label,     // `index` is into its instructions
    name,      // of something outside the function, or of a special register
    integer,
    f32,
    f64,
    sink,     // _
    list,     // {a, b}, (a, b) or a|b
    address,  // [items[0] + bits]
  };

  Kind kind = Kind::sink;
  bool negated = false;
  int index = 0;
  std::uint64_t bits = 0;  // a number, or the offset from a name or an address
  std::string name = {};
  std::vector<Operand> items = {};
};

struct Instruction {
  std::string opcode;                  // "ld"
  std::vector<std::string> modifiers;  // "global", "f32"
  std::vector<Operand> operands;
  Operand guard;      // a sink if there is none
  int location = -1;  // into the module's
  int line = 0;       // of the PTX

  [[nodiscard]] bool has(std::string_view modifier) const {
    return std::ranges::count(modifiers, modifier) > 0;
  }
  // The first type among the modifiers, or a later one.
  [[nodiscard]] Type type(int which = 0) const {
    for (const std::string& modifier : modifiers) {
      if (type_named(modifier) != Type::none && which-- == 0) return type_named(modifier);
    }
    return Type::none;
  }
};

// Part of an initial value that is the address of a variable or a function.
struct Relocation {
  std::size_t offset;
  int bytes;
  int shift;  // arrays of bytes hold an address a byte at a time
  std::string name;
  std::uint64_t addend;
};

struct Variable {
  std::string name;
  Space space = Space::global;
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;
  bool is_extern = false;
  std::vector<std::uint8_t> initial = {};  // the rest is zero
  std::vector<Relocation> relocations = {};
};

struct Function {
  std::string name;
  bool is_kernel = false;
  int registers = 0;
  // Its results, then its parameters, then what its body declares.
  std::vector<Variable> variables = {};
  int results = 0;
  int parameters = 0;
  std::uint64_t most_threads = 0;  // from __launch_bounds__, or 0
  std::vector<Instruction> instructions = {};
};

// A line of the source, which may have been inlined into another.
struct Location {
  int file = 0;
  int line = 0;
  int inlined_at = -1;
};

struct Module {
  int target = 0;  // 90 for sm_90
  std::vector<Variable> variables;
  std::vector<Function> functions;  // those that have a body
  std::map<int, std::string> files;
  std::vector<Location> locations;
};

// Throws InputError, with the line.
Module parse(std::string_view text);

}  // namespace warpbrot::simt::ptx
