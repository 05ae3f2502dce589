#include "cuseam/fake_driver/model/work/checking.h"

#include <cstring>

#include "cuseam/driver/text.h"
#include "cuseam/driver/trace_file.h"
#include "cuseam/fake_driver/model/allocations/surroundings.h"
#include "cuseam/fake_driver/model/kernels/module.h"
#include "cuseam/fake_driver/model/process.h"

namespace cuseam::model {
namespace {

constexpr std::size_t kLargestSignal = 256;

bool MaySignal(const Operation& operation) {
  const auto is_small = [](Shape shape) {
    return shape.width * shape.height * shape.depth <= kLargestSignal;
  };
  return std::visit(OneOf{[&](const op::Copy& copy) { return is_small(copy.shape); },
                          [&](const op::Fill& fill) { return is_small(fill.shape); },
                          [](const auto&) { return false; }},
                    operation);
}

// {"float const*", "int"} for "Sum<1, 2>(float const*, int)". Empty for a name that is not mangled.
std::vector<std::string> ParameterTypesOf(const std::string& signature) {
  std::vector<std::string> types;
  int depth = 0;
  for (std::size_t i = signature.size(), end = i - 1; signature.ends_with(')') && i-- > 0;) {
    const char letter = signature[i];
    depth += letter == ')' || letter == '>' ? 1 : letter == '(' || letter == '<' ? -1 : 0;
    if (depth == 0 || (depth == 1 && letter == ',')) {
      types.insert(types.begin(), signature.substr(i + 1, end - i - 1));
      end = i;
    }
    if (depth == 0) break;
  }
  return types;
}

}  // namespace

std::unique_ptr<checks::Checker> NewChecker(Process& process) {
  if (!process.machine.checks_races && !process.machine.checks_uninitialized) return nullptr;
  return std::make_unique<checks::Checker>(
      process.machine, process.notices,
      [&process](CUdeviceptr address) { return DescribeSurroundings(process, address); });
}

std::unique_ptr<checks::CheckedWork> BeginChecking(Process& process, const Work& work,
                                                   const Activity& activity) {
  checks::Actor actor{work.name, internal::NameOfStream(activity.stream), activity.stream_id,
                      activity.context->device->ordinal, work.stack};
  if (const auto* launch = std::get_if<op::Launch>(&work.operation); launch && launch->program) {
    actor.program = launch->program;
    actor.grid = launch->grid;
    actor.block = launch->block;
    actor.cluster = launch->cluster.value_or(actor.cluster);
  }
  return std::make_unique<checks::CheckedWork>(*process.checker, std::move(actor), activity.past,
                                               MaySignal(work.operation));
}

void NoteSeenByHost(Process& process, const TaskPtr& task) {
  if (process.checker != nullptr && task != nullptr && task->done())
    process.checker->TellHost(task->past(), process.scheduler.unfinished().empty());
}

bool IsSettled(Process& process, const TaskPtr& task) {
  return IsDone(task) && (process.checker == nullptr || task == nullptr ||
                          process.checker->IsKnownToHost(task->past()));
}

void Viewed::ForEachStretch(std::size_t position, std::size_t size, bool writes,
                            FunctionRef<void(const checks::Stretch&)> visit) const {
  view.ForEachPart(position, size, writes, [&](std::size_t at, std::span<std::byte> bytes) {
    visit(StretchOf(at, bytes));
  });
}

Viewed ViewedAt(Process& process, const View& view, CUdeviceptr address) {
  const Allocation* allocation = FindUsable(process, address, 1);
  return {view, address, allocation != nullptr && allocation->is_seen_by_host()};
}

void NoteAllocated(Process& process, const View& view, bool is_seen_by_host) {
  if (process.checker == nullptr) return;
  for (const View::Piece& piece : view.pieces()) {
    process.checker->ForgetAccesses(piece.bytes);
    is_seen_by_host ? process.checker->MarkWritten(piece.bytes)
                    : process.checker->MarkUnwritten(piece.bytes);
  }
}

void NoteAllocated(Process& process, const Allocation& allocation) {
  if (process.checker == nullptr) return;
  NoteAllocated(process, process.memory.addresses.Resolve(allocation.base, allocation.size),
                allocation.is_seen_by_host());
}

void NoteWritten(Process& process, const View& view) {
  if (process.checker == nullptr) return;
  for (const View::Piece& piece : view.pieces()) process.checker->MarkWritten(piece.bytes);
}

void NoteWritten(Process& process, const Allocation& allocation) {
  if (process.checker != nullptr)
    NoteWritten(process, process.memory.addresses.Resolve(allocation.base, allocation.size));
}

View ViewOfAll(const Storage& storage) {
  View view;
  storage.AppendTo(view, 0, storage.size());
  return view;
}

void NoteImported(Process& process, const SharedStorage& storage) {
  if (process.checker != nullptr &&
      storage.file_offset() - process.memory.arena->zone() >= kZoneSize)
    process.checker->ReportGap("processes share memory, and races between them are not checked");
}

void NoteSkipped(Process& process, const op::Launch& launch) {
  if (process.checker == nullptr) return;
  const images::Kernel& kernel = *launch.function->kernel;
  std::vector<std::string> types = ParameterTypesOf(internal::Demangle(kernel.name));
  if (types.size() != kernel.parameters.size()) types.assign(kernel.parameters.size(), "");
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i].ends_with("const*")) continue;
    const auto [offset, size] = kernel.parameters[i];
    for (std::size_t at = offset; at + sizeof(CUdeviceptr) <= offset + size;
         at += sizeof(CUdeviceptr)) {
      CUdeviceptr address = 0;
      std::memcpy(&address, &launch.arguments[at], sizeof address);
      const Allocation* allocation = FindUsable(process, address, 1);
      if (allocation == nullptr || allocation->is_seen_by_host()) continue;
      Attempt([&] {
        const View view = process.memory.addresses.Resolve(
            address, allocation->base + allocation->size - address);
        for (const View::Piece& piece : view.pieces())
          process.checker->MarkSkipped(piece.bytes, kernel.name, types[i].ends_with('*'));
      });
    }
  }
}

}  // namespace cuseam::model
