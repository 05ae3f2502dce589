// Stream-ordered allocation.

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

using Kind = Allocation::Kind;

// Frees that a schedule is holding back must not make a program run out of memory.
Allocation& AllocateOrCatchUp(Call& call, const std::shared_ptr<Pool>& pool, std::size_t size,
                              unsigned long long stream) {
  Process& process = call.process();
  try {
    return AllocateFromPool(process, pool, size, stream);
  } catch (const Failure&) {
    process.scheduler.DemandAll();
    process.scheduler.Drain(call.lock());
    return AllocateFromPool(process, pool, size, stream);
  }
}

void AllocateOnStream(Call& call, CUdeviceptr* address, size_t size,
                      const std::shared_ptr<Pool>& pool, const StreamPtr& stream) {
  Process& process = call.process();
  RequireOutput(address);
  *address = 0;
  if (size == 0) return;
  if (stream->capture != nullptr) {
    *address = AllocateInCapture(call, *stream, *pool, size);
    return;
  }
  ForbidLegacyStreamWhileCapturing(process, *stream);
  ForbidUnsafeCall(call);
  Allocation& allocation = AllocateOrCatchUp(call, pool, size, stream->id);
  allocation.ready = Submit(call, stream, op::Allocate{allocation.base, size, allocation.poison});
  *address = call.Hand(allocation.base, size);
}

// Gives the task after which the memory can go.
TaskPtr SubmitFree(Call& call, const StreamPtr& stream, const Allocation& allocation) {
  Process& process = call.process();
  if (!process.machine.checks_races) return Submit(call, stream, op::Marker{});
  TaskPtr turn = Submit(call, stream, op::Free{allocation.base, allocation.size});
  if (allocation.is_of_graph()) return turn;
  // Work that races with the free then finds it, and not a fault, whichever runs first.
  const std::list<TaskPtr>& queued = process.scheduler.unfinished();
  return process.scheduler.Add(std::vector(queued.begin(), queued.end()));
}

}  // namespace

void Run(const op::Allocate& allocate, Execution& execution) {
  if (allocate.is_allocated_now != nullptr) *allocate.is_allocated_now = true;
  Process& process = execution.process;
  allocate.poison.Apply(process, allocate.address, allocate.size);
  const Allocation* allocation =
      execution.checked != nullptr ? FindUsable(process, allocate.address, allocate.size) : nullptr;
  if (allocation == nullptr) return;
  const bool is_written_elsewhere =
      allocation->is_seen_by_host() ||
      (allocation->pool != nullptr && allocation->pool->shared != nullptr);
  const View view = process.memory.addresses.Resolve(allocate.address, allocate.size);
  Viewed{view, allocate.address, false}.ForEachStretch(true, [&](const checks::Stretch& it) {
    if (allocation->is_of_graph()) process.checker->ForgetAccesses(it.bytes);
    execution.checked->Claim(it);
    is_written_elsewhere ? process.checker->MarkWritten(it.bytes)
                         : process.checker->MarkUnwritten(it.bytes);
  });
}

void Run(const op::Free& free, Execution& execution) {
  Process& process = execution.process;
  if (execution.checked != nullptr) {
    Attempt([&] {
      const View view = process.memory.addresses.Resolve(free.address, free.size);
      Viewed{view, free.address, false}.ForEachStretch(
          true, [&](const checks::Stretch& it) { execution.checked->Claim(it); });
    });
  }
  if (free.is_allocated_now != nullptr) *free.is_allocated_now = false;
  ++process.memory.revocations;
}

void MemAllocAsync(Call& call, CUdeviceptr* address, size_t size, CUstream stream) {
  const StreamPtr on = FindStream(call, stream);
  AllocateOnStream(call, address, size, CurrentPool(call, *on->context->device), on);
}

void MemAllocFromPoolAsync(Call& call, CUdeviceptr* address, size_t size, CUmemoryPool pool,
                           CUstream stream) {
  const StreamPtr on = FindStream(call, stream);
  AllocateOnStream(call, address, size, FindOwnPool(call, pool), on);
}

void MemFreeAsync(Call& call, CUdeviceptr address, CUstream stream) {
  Process& process = call.process();
  const StreamPtr on = FindStream(call, stream);
  if (address == 0) return;
  Allocation* allocation = process.memory.allocations.FindBase(address);
  Require(allocation != nullptr,
          "no allocation starts at the address: it may have been freed already");
  Require(!allocation->of_module, "the memory is a module's variable");
  if (on->capture != nullptr) return FreeInCapture(call, *on, address);
  ForbidUnsafeCall(call);

  if (allocation->graph_memory != nullptr)
    return FreeOutsideGraph(process, *allocation, SubmitFree(call, on, *allocation));
  const Kind kind = allocation->kind;
  if (kind == Kind::kPooled)
    return FreeToPool(process, address, on->id, SubmitFree(call, on, *allocation));
  const bool frees_any = call.Has(behaviour::kFreeAsyncTakesPinnedAndManaged);
  Require(kind != Kind::kManaged || frees_any, CUDA_ERROR_NOT_SUPPORTED,
          "this driver cannot free managed memory in stream order");
  Require(
      kind == Kind::kDevice || kind == Kind::kManaged || (kind == Kind::kPinned && frees_any),
      "the memory is pinned, registered, mapped or imported, and has its own call to release it");
  const TaskPtr turn = SubmitFree(call, on, *allocation);
  process.scheduler.Add({&turn, 1},
                        [&process, retired = Retire(process, address)](Lock&, Activity&) {
                          FreeRetired(process, retired);
                          return true;
                        });
}

}  // namespace cuseam::model
