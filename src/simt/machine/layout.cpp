#include "simt/machine/layout.h"

#include <fmt/format.h>

#include <set>

#include "base/error.h"

namespace warpbrot::simt {
namespace {

constexpr int leave = -1;

// The instructions that may follow this one, if it ends a block.
std::vector<int> jumps_of(const ptx::Function& function, int at) {
  const ptx::Instruction& instruction = function.instructions[at];
  const int size = static_cast<int>(function.instructions.size());
  const auto target = [&](const ptx::Instruction& holder, std::size_t operand) {
    if (operand >= holder.operands.size() || holder.operands[operand].kind != ptx::Operand::Kind::label)
      throw InputError(fmt::format("line {} of the PTX: a branch has no label", holder.line));
    return holder.operands[operand].index < size ? holder.operands[operand].index : leave;
  };
  std::vector<int> targets;
  if (instruction.opcode == "bra") targets = {target(instruction, 0)};
  if (instruction.opcode == "ret" || instruction.opcode == "exit") targets = {leave};
  if (instruction.opcode == "brx") {
    const ptx::Instruction& table = function.instructions[std::max(0, target(instruction, 1))];
    for (std::size_t i = 0; i < std::max<std::size_t>(1, table.operands.size()); ++i)
      targets.push_back(target(table, i));
  }
  if (!targets.empty() && instruction.guard.kind != ptx::Operand::Kind::sink)
    targets.push_back(at + 1 < size ? at + 1 : leave);
  return targets;
}

std::vector<BasicBlock> blocks_of(const ptx::Function& function) {
  const int size = static_cast<int>(function.instructions.size());
  std::map<int, int> starting_at{{0, 0}};
  for (int at = 0; at < size; ++at) {
    for (const int target : jumps_of(function, at)) {
      if (target != leave) starting_at[target];
      if (at + 1 < size) starting_at[at + 1];
    }
  }
  std::vector<BasicBlock> blocks;
  for (auto& [first, index] : starting_at) {
    if (!blocks.empty()) blocks.back().end = first;
    index = static_cast<int>(blocks.size());
    blocks.push_back({first, size});
  }
  for (BasicBlock& block : blocks) {
    if (block.end > block.first) block.next = jumps_of(function, block.end - 1);
    if (block.next.empty()) block.next = {block.end < size ? block.end : leave};
    for (int& next : block.next) next = next == leave ? leave : starting_at.at(next);
  }
  return blocks;
}

struct Graph {
  std::set<std::pair<int, int>> back_edges;
  std::vector<std::vector<int>> before;  // each reachable block's predecessors
  std::map<int, std::set<int>> loops;    // their blocks, by header
};

Graph graph_of(const std::vector<BasicBlock>& blocks) {
  Graph graph{{}, std::vector<std::vector<int>>(blocks.size()), {}};
  enum Mark { unseen, open, closed };
  std::vector<Mark> marks(blocks.size(), unseen);
  marks[0] = open;
  for (std::vector<std::pair<int, std::size_t>> path{{0, 0}}; !path.empty();) {
    const int block = path.back().first;
    const std::size_t edge = path.back().second++;
    if (edge == blocks[block].next.size()) {
      marks[block] = closed;
      path.pop_back();
    } else if (const int next = blocks[block].next[edge]; next != leave) {
      graph.before[next].push_back(block);
      if (marks[next] == open) graph.back_edges.emplace(block, next);
      if (marks[next] != unseen) continue;
      marks[next] = open;
      path.emplace_back(next, 0);
    }
  }
  for (const auto& [latch, header] : graph.back_edges) {
    std::set<int>& body = graph.loops[header];
    body.insert(header);
    for (std::vector<int> pending{latch}; !pending.empty();) {
      const int block = pending.back();
      pending.pop_back();
      if (body.insert(block).second)
        pending.insert(pending.end(), graph.before[block].begin(), graph.before[block].end());
    }
  }
  return graph;
}

}  // namespace

std::vector<BasicBlock> laid_out(const ptx::Function& function) {
  const std::vector<BasicBlock> blocks = blocks_of(function);
  const Graph graph = graph_of(blocks);
  std::vector<int> awaited(blocks.size());
  for (int block = 0; block < static_cast<int>(blocks.size()); ++block) {
    for (const int from : graph.before[block])
      awaited[block] += graph.back_edges.contains({from, block}) ? 0 : 1;
  }

  std::vector<BasicBlock> order;
  std::vector<int> placed;  // the old number of each, or `leave` for the end of a loop
  std::vector<int> position(blocks.size());
  std::vector<int> end_of_loop(blocks.size());
  std::vector<int> open_loops;
  const auto in_open_loop = [&](int block) {
    return open_loops.empty() || graph.loops.at(open_loops.back()).contains(block);
  };
  for (std::set<int> ready{0}; !ready.empty() || !open_loops.empty();) {
    const auto chosen = std::ranges::find_if(ready, in_open_loop);
    if (chosen == ready.end()) {
      end_of_loop[open_loops.back()] = static_cast<int>(order.size());
      order.push_back({0, 0, {position[open_loops.back()]}});
      placed.push_back(leave);
      open_loops.pop_back();
      continue;
    }
    const int block = *chosen;
    ready.erase(chosen);
    if (graph.loops.contains(block)) open_loops.push_back(block);
    position[block] = static_cast<int>(order.size());
    order.push_back(blocks[block]);
    order.back().leaves_loop = !std::ranges::all_of(blocks[block].next, in_open_loop);
    placed.push_back(block);
    for (const int next : blocks[block].next) {
      if (next != leave && !graph.back_edges.contains({block, next}) && --awaited[next] == 0)
        ready.insert(next);
    }
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (int& next : order[i].next) {
      if (placed[i] != leave && next != leave)
        next = graph.back_edges.contains({placed[i], next}) ? end_of_loop[next] : position[next];
    }
  }
  return order;
}

}  // namespace warpbrot::simt
