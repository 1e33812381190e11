#include "simt/machine/simulator.h"

#include <cstring>

#include "base/memory.h"

namespace warpbrot::simt {
namespace {

// Passes on what blocks print in their order, whichever ends first.
class OrderedPrinter {
 public:
  explicit OrderedPrinter(const std::function<void(std::string_view)>& print) : print_(print) {}
  OrderedPrinter(const OrderedPrinter&) = delete;
  OrderedPrinter& operator=(const OrderedPrinter&) = delete;
  ~OrderedPrinter() {
    for (const auto& [block, text] : texts_) print_(text);
  }

  void add(std::uint64_t block, std::string text) {
    if (text.empty() || !print_) return;
    const std::lock_guard lock(mutex_);
    texts_[block] = std::move(text);
  }

 private:
  const std::function<void(std::string_view)>& print_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::string> texts_;
};

std::uint64_t volume_of(const Dim3& sides) {
  return std::uint64_t{sides[0]} * sides[1] * sides[2];
}

}  // namespace

LoadedModule::LoadedModule(const DeviceCode& device_code, DeviceMemory& memory)
    : code(device_code), syntax(ptx::parse(code.ptx)) {
  std::map<std::string_view, std::uint64_t> addresses;
  for (std::size_t i = 0; i < syntax.functions.size(); ++i)
    addresses[syntax.functions[i].name] = function_address(i);
  std::vector<std::pair<const ptx::Variable*, std::byte*>> placed;
  for (const ptx::Variable& each : syntax.variables) {
    if (each.space == ptx::Space::shared) continue;
    auto* const start = static_cast<std::byte*>(memory.allocate(each.bytes));
    if (start == nullptr)
      throw InputError("the variable " + in_quotes(each.name) + " does not fit in memory");
    std::ranges::copy(std::as_bytes(std::span(each.initial)), start);
    addresses[each.name] = reinterpret_cast<std::uint64_t>(start);
    variables_[each.name] = {addresses[each.name], each.bytes};
    placed.emplace_back(&each, start);
  }
  for (const auto& [each, start] : placed) {
    for (const ptx::Relocation& place : each->relocations) {
      const std::uint64_t value = (addresses[place.name] + place.addend) >> place.shift;
      std::memcpy(start + place.offset, &value, place.bytes);
    }
  }
}

Region LoadedModule::variable(std::string_view name) const {
  const auto found = variables_.find(name);
  return found != variables_.end() ? found->second : Region();
}

LoadedKernel& Simulator::kernel(LoadedModule& module, std::string_view name) {
  if (const auto found = module.kernels.find(name); found != module.kernels.end()) return found->second;
  const auto& functions = module.syntax.functions;
  const auto function = std::ranges::find(functions, name, &ptx::Function::name);
  if (function == functions.end() || !function->is_kernel)
    throw InputError("the PTX has no kernel " + in_quotes(name));
  Program program = link(module.syntax, *function, machine_code_of(module.code.cubin, name),
                         [&](const std::string& variable) { return module.variable(variable).start; });
  const std::size_t bytes = CountsView::bytes_for(program) * pool_.size();
  LoadedKernel& loaded = module.kernels[std::string(name)] = {std::move(program), {}};
  if (!options_.storage) loaded.own_counts.resize(bytes);
  loaded.counts = {options_.storage ? options_.storage(module.code, function - functions.begin(), bytes)
                                    : loaded.own_counts.data(),
                   bytes};
  return loaded;
}

bool is_valid_launch(const Program& program, const LaunchShape& shape) {
  constexpr std::uint64_t most_shared_bytes = 227 << 10;
  const std::uint64_t most_threads = program.kernel->most_threads != 0 ? program.kernel->most_threads : 1024;
  return std::ranges::max(shape.block) <= 1024 && volume_of(shape.block) - 1 < most_threads &&
         shape.block[2] <= 64 && shape.grid[0] - 1 < 0x7fff'ffff && shape.grid[1] - 1 < 65535 &&
         shape.grid[2] - 1 < 65535 && shape.dynamic_shared_bytes <= most_shared_bytes &&
         program.static_shared_bytes + shape.dynamic_shared_bytes <= most_shared_bytes;
}

void Simulator::launch(LoadedKernel& kernel, const LaunchShape& shape, void* const* arguments,
                       const Progress& progress) {
  const Program& program = kernel.program;
  if (!is_valid_launch(program, shape)) throw InputError("no GPU accepts a launch of that shape");
  const std::vector<Extent>& extents = program.routines.front().parameters;
  const auto release = [&](std::byte* start) { memory.release(start); };
  const std::unique_ptr<std::byte, decltype(release)> parameters(
      static_cast<std::byte*>(
          memory.allocate(extents.empty() ? 1 : extents.back().offset + extents.back().bytes)),
      release);
  if (!parameters) throw std::bad_alloc();
  for (std::size_t i = 0; i < extents.size(); ++i)
    std::memcpy(parameters.get() + extents[i].offset, arguments[i], extents[i].bytes);

  const auto counts_of = [&](int worker) {
    return CountsView(program, &kernel.counts[worker * CountsView::bytes_for(program)]);
  };
  KernelTotals& totals = *counts_of(0).totals;
  ++totals.launches;
  totals.widest_block = std::max(totals.widest_block, volume_of(shape.block));

  // Blocks are handed out in order, so one that waits for an earlier one, as in CUB's scan, never waits in
  // vain.
  OrderedPrinter printer(options_.print);
  std::vector<std::unique_ptr<BlockRunner>> runners(pool_.size());
  Progress stopping(&progress);
  std::mutex faulting;
  std::optional<std::pair<std::uint64_t, Fault>> earliest;
  const auto run_block = [&](std::size_t task, int worker) {
    const std::uint64_t block = shape.only_blocks.empty() ? task : shape.only_blocks[task];
    auto& runner = runners[worker];
    if (!runner) runner = std::make_unique<BlockRunner>(program, memory, counts_of(worker), shape);
    const auto [width, height, depth] = shape.grid;
    const Dim3 index{static_cast<std::uint32_t>(block % width),
                     static_cast<std::uint32_t>(block / width % height),
                     static_cast<std::uint32_t>(block / width / height)};
    try {
      printer.add(task, runner->run(index, reinterpret_cast<std::uint64_t>(parameters.get()),
                                    options_.step_limit, stopping));
    } catch (const Fault& fault) {
      printer.add(task, runner->printed());
      const std::lock_guard lock(faulting);
      if (!earliest || block < earliest->first) earliest.emplace(block, fault);
      stopping.cancel();
      throw Cancelled();
    }
  };
  try {
    pool_.for_each(shape.only_blocks.empty() ? volume_of(shape.grid) : shape.only_blocks.size(), run_block);
  } catch (const Cancelled&) {
    if (!earliest) throw;
    throw Fault(earliest->second);
  }
  memory.collect();
}

}  // namespace warpbrot::simt
