#include <bit>
#include <charconv>
#include <optional>
#include <tuple>

#include "base/text.h"
#include "simt/ptx/lexer.h"
#include "simt/ptx/syntax.h"

namespace warpbrot::simt::ptx {
namespace {

using Kind = Operand::Kind;

constexpr std::uint64_t most_registers = 1 << 22;
constexpr std::uint64_t most_variable_bytes = std::uint64_t{1} << 40;
constexpr std::size_t deepest_nesting = 64;

bool starts_with_digit(std::string_view token) {
  return !token.empty() && token.front() >= '0' && token.front() <= '9';
}

std::optional<Space> space_named(std::string_view directive) {
  constexpr std::array<std::string_view, 5> names{".global", ".const", ".shared", ".local", ".param"};
  const auto* const found = std::ranges::find(names, directive);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Space>(found - names.begin() + 1));
}

// The names between one pair of braces.
struct Scope {
  struct Registers {
    int first;
    int count;
  };
  std::map<std::string_view, Operand> names = {};
  std::map<std::string_view, Registers> numbered = {};  // %r<9> declares %r0 to %r8
  std::map<std::string_view, int> labels = {};
};

class Parser {
 public:
  explicit Parser(std::string_view text) : in_(text) {}

  Module run() && {
    bool is_extern = false;
    while (!in_.peek().empty()) {
      const std::string_view word = in_.take();
      if (word == ".entry" || word == ".func") {
        function(word == ".entry");
      } else if (const auto space = space_named(word)) {
        declarations(*space, [&](std::string_view /*name*/, Variable found) {
          found.is_extern = is_extern;
          module_.variables.push_back(std::move(found));
        });
      } else if (word != ".extern" && word != ".visible" && word != ".weak" && word != ".common") {
        other_directive(word);
      }
      is_extern = word == ".extern";
    }
    return std::move(module_);
  }

 private:
  void other_directive(std::string_view word) {
    if (word == ".version" || word == ".address_size") {
      in_.take();
    } else if (word == ".target") {
      const std::string_view name = in_.take();
      if (name.starts_with("sm_"))
        std::from_chars(name.data() + 3, name.data() + name.size(), module_.target);
      while (in_.accept(",")) in_.take();
    } else if (word == ".file") {
      const int number = small_number();
      module_.files[number] = unquoted(in_.take());
      while (in_.accept(",")) in_.take();
    } else if (word == ".section") {
      in_.skip_past("}");
    } else if (word == ".pragma" || word == ".alias") {
      in_.skip_past(";");
    } else {
      in_.fail("unknown directive " + in_quotes(word));
    }
  }

  // Bytes outside ASCII are written in octal.
  static std::string unquoted(std::string_view quoted) {
    std::string text;
    for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
      unsigned code = static_cast<unsigned char>(quoted[at]);
      if (code == '\\') {
        code = static_cast<unsigned char>(quoted[++at]);
        const std::string_view octal = quoted.substr(at, 3);
        if (std::from_chars(octal.begin(), octal.end(), code, 8).ptr == octal.end()) at += 2;
      }
      text += static_cast<char>(code);
    }
    return text;
  }

  Operand number() {
    const bool negative = in_.accept("-");
    std::string_view text = in_.take();
    Operand value{Kind::integer};
    const std::string prefix = lower_case(text.substr(0, 2));
    const char* end = text.end();
    if (prefix == "0f" || prefix == "0d") {
      value.kind = prefix == "0f" ? Kind::f32 : Kind::f64;
      end = std::from_chars(text.begin() + 2, text.end(), value.bits, 16).ptr;
    } else if (text.find('.') != std::string_view::npos) {
      double real = 0;
      end = std::from_chars(text.begin(), text.end(), real).ptr;
      value = {.kind = Kind::f64, .bits = std::bit_cast<std::uint64_t>(real)};
    } else {
      if (text.ends_with('U')) text.remove_suffix(1);
      const int base = prefix == "0x" ? 16 : prefix == "0b" ? 2 : text.starts_with('0') ? 8 : 10;
      end =
          std::from_chars(text.begin() + (base == 16 || base == 2 ? 2 : 0), text.end(), value.bits, base).ptr;
    }
    if (end != text.end() || !starts_with_digit(text)) in_.fail("expected a number, not " + in_quotes(text));
    const std::uint64_t sign = std::uint64_t{1} << (value.kind == Kind::f32 ? 31 : 63);
    if (negative) value.bits = value.kind == Kind::integer ? 0 - value.bits : value.bits ^ sign;
    return value;
  }

  std::uint64_t number_up_to(std::uint64_t most) {
    const std::uint64_t value = number().bits;
    if (value > most) in_.fail(fmt::format("{} is past the limit of {}", value, most));
    return value;
  }

  int small_number() { return static_cast<int>(number_up_to(1 << 30)); }

  std::uint64_t optional_offset() { return in_.accept("+") || in_.peek() == "-" ? number().bits : 0; }

  // ".align 8 .b8", up to the name. Returns the size of an element.
  std::uint64_t element(Variable& variable) {
    std::uint64_t bytes = 0;
    std::uint64_t lanes = 1;
    while (in_.peek().starts_with('.')) {
      const std::string_view word = in_.take();
      if (word == ".align") {
        const std::uint64_t alignment = number_up_to(1 << 20);
        if (bytes == 0) variable.alignment = std::bit_ceil(alignment);  // after the type, it is a pointee's
      } else if (word == ".attribute") {
        in_.skip_past(")");
      } else if (word == ".v2" || word == ".v4") {
        lanes = word[2] - '0';
      } else if (word == ".b128") {
        bytes = 16;
      } else if (bytes == 0) {
        bytes = bytes_of(type_named(word.substr(1)));
      }
    }
    variable.alignment = std::max(variable.alignment, bytes * lanes);
    return bytes * lanes;
  }

  std::string_view declarator(Variable& variable, std::uint64_t element_bytes) {
    const std::string_view name = in_.take();
    variable.name = name;
    variable.bytes = element_bytes;
    while (in_.accept("[")) {
      variable.bytes *= in_.peek() == "]"
                            ? 0
                            : number_up_to(most_variable_bytes / std::max<std::uint64_t>(1, variable.bytes));
      in_.expect("]");
    }
    if (in_.accept("=")) initial_value(variable, static_cast<int>(std::min<std::uint64_t>(element_bytes, 8)));
    variable.bytes = std::max<std::uint64_t>(variable.bytes, variable.initial.size());
    return name;
  }

  template <typename Declare>
  void declarations(Space space, Declare declare) {
    Variable common{"", space};
    const std::uint64_t element_bytes = element(common);
    do {
      Variable variable = common;
      const std::string_view name = declarator(variable, element_bytes);
      declare(name, std::move(variable));
    } while (in_.accept(","));
    in_.expect(";");
  }

  void initial_value(Variable& variable, int bytes) {
    int depth = 0;
    do {
      while (in_.accept("{")) ++depth;
      std::uint64_t value = 0;
      const bool is_number = starts_with_digit(in_.peek()) || in_.peek() == "-";
      if (is_number) value = number().bits;
      // An address, perhaps inside a mask that picks one of its bytes.
      const bool masked = is_number && in_.accept("(");
      if (!is_number || masked) {
        const bool generic = in_.accept("generic") && in_.accept("(");
        Relocation place{variable.initial.size(), bytes, masked ? std::countr_zero(value) % 64 : 0,
                         std::string(in_.take()), 0};
        if (generic) in_.expect(")");
        place.addend = optional_offset();
        if (masked) in_.expect(")");
        variable.relocations.push_back(std::move(place));
      }
      for (int i = 0; i < bytes; ++i) variable.initial.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
      while (depth > 0 && in_.accept("}")) --depth;
    } while (depth > 0 && in_.accept(","));
  }

  void add_variable(std::string_view name, Variable variable) {
    scopes_.back().names[name] = {.kind = Kind::variable,
                                  .index = static_cast<int>(function_.variables.size())};
    function_.variables.push_back(std::move(variable));
  }

  int parameter_list() {
    int count = 0;
    if (!in_.accept("(")) return 0;
    for (; !in_.accept(")"); ++count) {
      if (count > 0) in_.expect(",");
      in_.expect(".param");
      Variable parameter{"", Space::param};
      const std::uint64_t element_bytes = element(parameter);
      const std::string_view name = declarator(parameter, element_bytes);
      add_variable(name, std::move(parameter));
    }
    return count;
  }

  void function(bool is_kernel) {
    function_ = {"", is_kernel};
    scopes_ = {Scope()};
    location_ = -1;
    if (in_.accept(".attribute")) in_.skip_past(")");
    function_.results = parameter_list();
    function_.name = in_.take();
    function_.parameters = parameter_list();
    while (!in_.accept("{")) {
      const std::string_view word = in_.take();
      if (word == ";") return;  // only declared
      if (word == ".pragma") in_.skip_past(";");
      if (word != ".maxntid" && word != ".reqntid") continue;
      function_.most_threads = number_up_to(1024);
      while (in_.accept(",")) function_.most_threads *= number_up_to(1024);
    }
    block();
    module_.functions.push_back(std::move(function_));
  }

  // After its opening brace.
  void block() {
    if (scopes_.size() > deepest_nesting) in_.fail("braces are nested too deeply");
    scopes_.emplace_back();
    const std::size_t first = function_.instructions.size();
    while (!in_.accept("}")) statement();
    // A label may be used before it is defined.
    const auto& labels = scopes_.back().labels;
    for (std::size_t i = first; i < function_.instructions.size() && !labels.empty(); ++i) {
      for (Operand& operand : function_.instructions[i].operands) {
        const auto label = operand.kind == Kind::name ? labels.find(operand.name) : labels.end();
        if (label != labels.end()) operand = {.kind = Kind::label, .index = label->second};
      }
    }
    scopes_.pop_back();
  }

  void statement() {
    const int line = in_.line();
    Operand guard;
    if (in_.accept("@")) guard = simple_operand();
    const std::string_view word = in_.take();
    if (word == "{") {
      block();
    } else if (word == ".reg") {
      registers();
    } else if (const auto space = space_named(word)) {
      declarations(*space,
                   [&](std::string_view name, Variable found) { add_variable(name, std::move(found)); });
    } else if (word == ".loc") {
      location();
    } else if (word == ".pragma" || word == ".callprototype" || word == ".calltargets") {
      in_.skip_past(";");
    } else if (in_.accept(":")) {
      scopes_.back().labels[word] = static_cast<int>(function_.instructions.size());
    } else if (word != ";") {
      instruction(word, std::move(guard), line);
    }
  }

  void registers() {
    Variable ignored;
    element(ignored);
    do {
      const std::string_view name = in_.take();
      int count = 1;
      if (in_.accept("<")) {
        count = static_cast<int>(number_up_to(most_registers));
        in_.expect(">");
        scopes_.back().numbered[name] = {function_.registers, count};
      } else {
        scopes_.back().names[name] = {.kind = Kind::reg, .index = function_.registers};
      }
      function_.registers += count;
      if (function_.registers > static_cast<int>(most_registers))
        in_.fail("a function has too many registers");
    } while (in_.accept(","));
    in_.expect(";");
  }

  void location() {
    const auto position = [&] { return std::tuple{small_number(), small_number(), small_number()}; };
    const auto own = position();
    Location found{std::get<0>(own), std::get<1>(own)};
    while (in_.accept(",")) {
      if (in_.take() == "inlined_at") {
        const auto caller = position();
        // A caller's own line always comes first, with the rest of the chain.
        if (!latest_.contains(caller)) add_location(caller, {std::get<0>(caller), std::get<1>(caller)});
        found.inlined_at = latest_[caller];
      } else {
        in_.take();
        optional_offset();
      }
    }
    // Line 0 is code that belongs to no one line.
    if (found.line != 0) location_ = add_location(own, found);
  }

  int add_location(std::tuple<int, int, int> position, Location found) {
    module_.locations.push_back(found);
    return latest_[position] = static_cast<int>(module_.locations.size()) - 1;
  }

  void instruction(std::string_view word, Operand guard, int line) {
    // The table of an indexed branch is kept as an instruction that does nothing.
    const auto parts = split(word == ".branchtargets" ? "branchtargets" : word, '.');
    Instruction found{
        std::string(parts.front()), {parts.begin() + 1, parts.end()}, {}, std::move(guard), location_, line};
    while (!in_.accept(";")) {
      if (!found.operands.empty()) in_.expect(",");
      found.operands.push_back(operand(0));
    }
    function_.instructions.push_back(std::move(found));
  }

  Operand operand(std::size_t depth) {
    if (depth > deepest_nesting) in_.fail("an operand is nested too deeply");
    for (const std::string_view brackets : {"{}", "()", "[]"}) {
      if (!in_.accept(brackets.substr(0, 1))) continue;
      Operand list{brackets == "[]" ? Kind::address : Kind::list};
      while (!in_.accept(brackets.substr(1))) {
        if (!list.items.empty()) in_.expect(",");
        list.items.push_back(operand(depth + 1));
        if (list.kind == Kind::address) list.bits += optional_offset();
      }
      if (list.kind == Kind::address && list.items.empty()) in_.fail("an address is empty");
      return list;
    }
    Operand first = simple_operand();
    if (in_.accept("|")) return {.kind = Kind::list, .items = {std::move(first), simple_operand()}};
    if (first.kind == Kind::name || first.kind == Kind::variable) first.bits = optional_offset();
    return first;
  }

  Operand simple_operand() {
    if (starts_with_digit(in_.peek()) || in_.peek() == "-") return number();
    const bool negated = in_.accept("!");
    Operand found = named_operand(in_.take());
    found.negated = negated;
    return found;
  }

  [[nodiscard]] Operand named_operand(std::string_view name) const {
    if (name == "_") return {};
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    int number = -1;
    std::from_chars(stem.end(), name.end(), number);
    for (std::size_t depth = scopes_.size(); depth-- > 0;) {
      const auto& scope = scopes_[depth];
      if (const auto found = scope.names.find(name); found != scope.names.end()) return found->second;
      const auto range = scope.numbered.find(stem);
      if (range != scope.numbered.end() && number >= 0 && number < range->second.count)
        return {.kind = Kind::reg, .index = range->second.first + number};
    }
    return {.kind = Kind::name, .name = std::string(name)};
  }

  Lexer in_;
  Module module_;
  Function function_;
  std::vector<Scope> scopes_;
  int location_ = -1;
  std::map<std::tuple<int, int, int>, int> latest_;  // location, by file, line and column
};

}  // namespace

Module parse(std::string_view text) {
  return Parser(text).run();
}

}  // namespace warpbrot::simt::ptx
