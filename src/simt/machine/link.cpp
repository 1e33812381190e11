// From a module's syntax to a Program: places the variables, binds the operands and lays out the branches.
#include <fmt/format.h>

#include <bit>
#include <set>

#include "base/error.h"
#include "simt/machine/costs.h"
#include "simt/machine/instructions.h"
#include "simt/machine/layout.h"

namespace warpbrot::simt {
namespace {

using ptx::Operand;
using ptx::Space;
using OperandKind = Operand::Kind;

// The instruction becomes an operation that names itself when it is run.
struct Lacking {};

std::optional<Slot> special_register(std::string_view name) {
  constexpr auto of_thread =
      std::to_array<std::string_view>({"%tid.x", "%tid.y", "%tid.z", "%laneid", "%warpid", "%lanemask_eq",
                                       "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge"});
  constexpr auto of_block =
      std::to_array<std::string_view>({"%ntid.x", "%ntid.y", "%ntid.z", "%ctaid.x", "%ctaid.y", "%ctaid.z",
                                       "%nctaid.x", "%nctaid.y", "%nctaid.z", "%dynamic_smem_size"});
  if (const auto* found = std::ranges::find(of_thread, name); found != of_thread.end())
    return slot_of(static_cast<OfThread>(found - of_thread.begin()));
  if (const auto* found = std::ranges::find(of_block, name); found != of_block.end())
    return slot_of(static_cast<OfBlock>(found - of_block.begin()));
  return std::nullopt;
}

// Returns where the variable starts in a space that had grown to `end`.
Extent place(const ptx::Variable& variable, std::uint64_t& end) {
  const std::uint64_t offset = (end + variable.alignment - 1) / variable.alignment * variable.alignment;
  end = offset + variable.bytes;
  return {offset, variable.bytes};
}

template <typename Visit>
void for_each_name(const std::vector<Operand>& operands, Visit visit) {
  for (const Operand& operand : operands) {
    if (operand.kind == OperandKind::name) visit(operand.name);
    for_each_name(operand.items, visit);
  }
}

class Linker {
 public:
  Linker(const ptx::Module& module, const std::function<std::uint64_t(const std::string&)>& address_of)
      : module_(module), address_of_(address_of) {
    for (const ptx::Function& function : module.functions) functions_[function.name] = &function;
    for (const ptx::Variable& variable : module.variables) variables_[variable.name] = &variable;
  }

  Program run(const ptx::Function& kernel) && {
    program_.module = &module_;
    program_.kernel = &kernel;
    constant(0);
    gather(kernel);
    for (const ptx::Function* function : reached_) add_routine(*function);
    return std::move(program_);
  }

 private:
  // An operand's value is the slot's plus the offset.
  struct Bound {
    Slot slot;
    std::uint64_t offset = 0;
  };

  [[nodiscard]] std::uint64_t address_of(const ptx::Function* function) const {
    return function_address(function - module_.functions.data());
  }

  void reach(const ptx::Function* function) {
    if (program_.routine_at.try_emplace(address_of(function), static_cast<int>(reached_.size())).second)
      reached_.push_back(function);
  }

  // Finds the functions that may be called, and lays out the shared memory that they use.
  void gather(const ptx::Function& kernel) {
    reach(&kernel);
    std::set<const ptx::Variable*> dynamic;
    const auto share = [&](const ptx::Variable& variable) {
      if (variable.space != Space::shared || shared_.contains(&variable)) return;
      if (variable.is_extern)
        dynamic.insert(&variable);
      else
        shared_[&variable] = place(variable, program_.static_shared_bytes).offset;
    };
    bool calls_pointers = false;
    for (std::size_t i = 0; i < reached_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
      const ptx::Function& function = *reached_[i];
      for (const ptx::Variable& variable : function.variables) share(variable);
      for (const ptx::Instruction& instruction : function.instructions) {
        for_each_name(instruction.operands, [&](const std::string& name) {
          if (variables_.contains(name)) share(*variables_[name]);
          if (functions_.contains(name) && !functions_[name]->is_kernel) reach(functions_[name]);
        });
        const auto is_register = [](const Operand& operand) { return operand.kind == OperandKind::reg; };
        if (calls_pointers || instruction.opcode != "call" ||
            std::ranges::none_of(instruction.operands, is_register))
          continue;
        calls_pointers = true;
        for (const ptx::Function& any : module_.functions) {
          if (!any.is_kernel) reach(&any);
        }
      }
    }
    if (!dynamic.empty()) program_.static_shared_bytes = (program_.static_shared_bytes + 15) / 16 * 16;
    for (const ptx::Variable* variable : dynamic) shared_[variable] = program_.static_shared_bytes;
  }

  Slot constant(std::uint64_t bits) {
    const auto [found, is_new] = constants_.try_emplace(bits, program_.constants.size());
    if (is_new) program_.constants.emplace_back().fill(bits);
    return {Slot::constants, found->second};
  }

  [[nodiscard]] bool is_kernel_parameter(const Operand& operand) const {
    return operand.kind == OperandKind::variable && function_->is_kernel &&
           operand.index < function_->parameters;
  }

  // A literal takes the type of its instruction.
  static std::uint64_t literal(const Operand& operand, ptx::Type type) {
    if (type == ptx::Type::pred) return operand.bits != 0 ? ~LaneMask{0} : 0;
    if (operand.kind == OperandKind::f32 && type != ptx::Type::f64) return operand.bits;
    const double value = operand.kind == OperandKind::f64 ? std::bit_cast<double>(operand.bits)
                         : operand.kind == OperandKind::f32
                             ? std::bit_cast<float>(static_cast<std::uint32_t>(operand.bits))
                             : static_cast<double>(static_cast<std::int64_t>(operand.bits));
    if (type == ptx::Type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return type == ptx::Type::f64 ? std::bit_cast<std::uint64_t>(value) : operand.bits;
  }

  Bound bind_name(const Operand& operand) {
    const std::string& name = operand.name;
    if (const auto special = special_register(name)) return {*special};
    if (name == "WARP_SZ") return {constant(warp_size)};
    if (name == "%nsmid") return {constant(1)};
    if (name == "%smid" || name == "%gridid") return {constant(0)};
    if (functions_.contains(name)) return {constant(address_of(functions_[name]))};
    if (!variables_.contains(name)) throw Lacking();
    const ptx::Variable* variable = variables_[name];
    return {
        constant(operand.bits + (variable->space == Space::shared ? shared_[variable] : address_of_(name)))};
  }

  Bound bind(const Operand& operand, ptx::Type type) {
    switch (operand.kind) {
      case OperandKind::reg:
        // Many that are declared are never used.
        return {{Slot::registers, registers_.try_emplace(operand.index, registers_.size()).first->second}};
      case OperandKind::variable: {
        const ptx::Variable& variable = function_->variables[operand.index];
        if (variable.space == Space::shared) return {constant(shared_[&variable] + operand.bits)};
        if (variable.space != Space::local && variable.space != Space::param) throw Lacking();
        return {is_kernel_parameter(operand) ? slot_of(OfBlock::parameters) : slot_of(OfThread::frame),
                extents_[operand.index].offset + operand.bits};
      }
      case OperandKind::name:
        return bind_name(operand);
      case OperandKind::address: {
        Bound base = bind(operand.items.front(), ptx::Type::u64);
        base.offset += operand.bits;
        return base;
      }
      case OperandKind::sink:
        return {slot_of(OfThread::sink)};
      case OperandKind::integer:
      case OperandKind::f32:
      case OperandKind::f64:
        return {constant(literal(operand, type))};
      default:
        throw Lacking();
    }
  }

  void bind_operands(const ptx::Instruction& instruction, Op& op) {
    const ptx::Type type = op.source_type != ptx::Type::none ? op.source_type : op.type;
    std::size_t results = 0;
    std::size_t sources = 0;
    for (const Operand& operand : instruction.operands) {
      const bool is_result = &operand == instruction.operands.data() && has_result(instruction);
      for (const Operand& item :
           operand.kind == OperandKind::list ? std::span(operand.items) : std::span(&operand, 1)) {
        if (is_result ? results == op.to.size() : sources == op.from.size()) throw Lacking();
        if (is_result && item.kind != OperandKind::reg && item.kind != OperandKind::sink) throw Lacking();
        const Bound bound = bind(item, type);
        (is_result ? op.to[results++] : op.from[sources++]) = bound.slot;
        op.offset += bound.offset;
        op.source_negated = op.source_negated || item.negated;
      }
    }
    // A kernel's parameters are one block of memory for all threads; a function's are in its frame.
    if (op.space == Space::param)
      op.space =
          function_->is_kernel && op.from[0] != slot_of(OfThread::frame) ? Space::constant : Space::local;
  }

  void bind_call(const ptx::Instruction& instruction, Op& op) {
    Call call;
    const Operand* callee = nullptr;
    for (const Operand& operand : instruction.operands) {
      if (operand.kind != OperandKind::list && callee == nullptr) callee = &operand;
      for (const Operand& item : operand.items) {
        if (item.kind != OperandKind::variable || is_kernel_parameter(item)) throw Lacking();
        (callee == nullptr ? call.results : call.arguments).push_back(extents_[item.index]);
      }
    }
    if (callee == nullptr) throw Lacking();
    if (callee->kind == OperandKind::name && !functions_.contains(callee->name)) {
      op.run = built_in_function(callee->name, call);
      if (op.run == nullptr) throw Lacking();
    } else {
      op.control = Control::call;
      op.from[0] = bind(*callee, ptx::Type::u64).slot;
    }
    op.taken = static_cast<std::uint32_t>(program_.calls.size());
    program_.calls.push_back(std::move(call));
  }

  Op op_for(const ptx::Instruction& instruction) {
    Op guarded;
    guarded.has_guard = instruction.guard.kind != OperandKind::sink;
    guarded.guard_negated = instruction.guard.negated;
    try {
      if (guarded.has_guard) guarded.guard = bind(instruction.guard, ptx::Type::pred).slot;
      Op op = guarded;
      const std::string& name = instruction.opcode;
      if (name == "bra" || name == "ret" || name == "exit") {
        op.control = name == "exit" && !function_->is_kernel ? Control::exit : Control::branch;
      } else if (name == "brx") {
        op.control = Control::indexed_branch;
        op.from[0] = bind(instruction.operands.front(), ptx::Type::u32).slot;
      } else if (name == "call") {
        bind_call(instruction, op);
      } else {
        if (!decode(instruction, op)) throw Lacking();
        if (op.run != do_nothing && op.run != read_clock) bind_operands(instruction, op);
        if (op.run == read_clock) op.to[0] = bind(instruction.operands.front(), op.type).slot;
      }
      return op;
    } catch (const Lacking&) {
      guarded.run = refuse;
      return guarded;
    }
  }

  void add(const Op& op, const ptx::Instruction* instruction, bool leaves_loop) {
    program_.ops.push_back(op);
    const bool can_part = op.control == Control::indexed_branch ||
                          (op.control == Control::call && op.from[0].bank == Slot::registers) ||
                          (op.has_guard && op.control != Control::none);
    if (can_part) program_.ops.back().fork = program_.forks++;
    const bool reads =
        instruction != nullptr && (instruction->opcode == "atom" || instruction->opcode.starts_with("ld"));
    program_.notes.push_back({instruction, blocks_, leaves_loop && can_part, reads});
  }

  void add_routine(const ptx::Function& function) {
    function_ = &function;
    registers_.clear();
    extents_.clear();
    Routine routine{static_cast<std::uint32_t>(program_.ops.size())};
    std::uint64_t kernel_parameter_bytes = 0;
    for (int i = 0; i < static_cast<int>(function.variables.size()); ++i) {
      const ptx::Variable& variable = function.variables[i];
      const bool in_frame =
          variable.space != Space::shared && !(function.is_kernel && i < function.parameters);
      extents_.push_back(variable.space == Space::shared
                             ? Extent{}
                             : place(variable, in_frame ? routine.local_bytes : kernel_parameter_bytes));
      if (i < function.results + function.parameters)
        (i < function.results ? routine.results : routine.parameters).push_back(extents_.back());
    }

    const std::vector<BasicBlock> blocks = laid_out(function);
    std::vector<std::uint32_t> starts;
    std::vector<std::pair<std::size_t, const BasicBlock*>> jumps;
    for (const BasicBlock& block : blocks) {
      starts.push_back(static_cast<std::uint32_t>(program_.ops.size()));
      for (int i = block.first; i < block.end; ++i)
        add(op_for(function.instructions[i]), &function.instructions[i],
            block.leaves_loop && i + 1 == block.end);
      const Control last = block.end > block.first ? program_.ops.back().control : Control::none;
      const bool jumps_itself =
          last == Control::branch || last == Control::indexed_branch || last == Control::exit;
      const bool falls_through =
          block.end > block.first && block.next.front() == static_cast<int>(starts.size());
      if (!jumps_itself && !falls_through) add({.control = Control::branch}, nullptr, false);
      if (jumps_itself || !falls_through) jumps.emplace_back(program_.ops.size() - 1, &block);
      ++blocks_;
    }
    for (const auto& [at, block] : jumps) {
      std::vector<std::uint32_t> targets;
      for (const int next : block->next) targets.push_back(next < 0 ? function_end : starts[next]);
      Op& op = program_.ops[at];
      op.taken = targets.front();
      op.not_taken = targets.back();
      if (op.control != Control::indexed_branch) continue;
      op.taken = static_cast<std::uint32_t>(program_.tables.size());
      program_.tables.push_back(std::move(targets));
    }
    routine.registers = static_cast<std::uint32_t>(registers_.size());
    program_.routines.push_back(std::move(routine));
  }

  const ptx::Module& module_;
  const std::function<std::uint64_t(const std::string&)>& address_of_;
  std::map<std::string_view, const ptx::Function*> functions_;
  std::map<std::string_view, const ptx::Variable*> variables_;
  Program program_;
  std::vector<const ptx::Function*> reached_;
  std::map<const ptx::Variable*, std::uint64_t> shared_;
  std::map<std::uint64_t, std::uint32_t> constants_;
  int blocks_ = 0;
  // Of the function in hand.
  const ptx::Function* function_ = nullptr;
  std::map<int, std::uint32_t> registers_;
  std::vector<Extent> extents_;
};

}  // namespace

Program link(const ptx::Module& module, const ptx::Function& kernel,
             std::span<const MachineInstruction> machine_code,
             const std::function<std::uint64_t(const std::string&)>& address_of) {
  Program program = Linker(module, address_of).run(kernel);
  weigh(program, machine_code);
  return program;
}

}  // namespace warpbrot::simt
