// Stream-ordered allocation.

#include "cuseam/fake_driver/model/call.h"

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

}  // namespace

void Run(const op::Allocate& allocate, Execution& execution) {
  if (allocate.is_allocated_now != nullptr) *allocate.is_allocated_now = true;
  allocate.poison.Apply(execution.process, allocate.address, allocate.size);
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
    return FreeOutsideGraph(process, *allocation, Submit(call, on, op::Marker{}));
  const Kind kind = allocation->kind;
  if (kind == Kind::kPooled)
    return FreeToPool(process, address, on->id, Submit(call, on, op::Marker{}));
  const bool frees_any = call.Has(behaviour::kFreeAsyncTakesPinnedAndManaged);
  Require(kind != Kind::kManaged || frees_any, CUDA_ERROR_NOT_SUPPORTED,
          "this driver cannot free managed memory in stream order");
  Require(
      kind == Kind::kDevice || kind == Kind::kManaged || (kind == Kind::kPinned && frees_any),
      "the memory is pinned, registered, mapped or imported, and has its own call to release it");
  const TaskPtr turn = Submit(call, on, op::Marker{});
  process.scheduler.Add({&turn, 1},
                        [&process, retired = Retire(process, address)](Lock&, Activity&) {
                          FreeRetired(process, retired);
                          return true;
                        });
}

}  // namespace cuseam::model
