#include <utility>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

namespace {
using Kind = Allocation::Kind;
}  // namespace

void MemGetInfo(Call& call, size_t* free, size_t* total) {
  const Device& device = *CurrentWideContext(call)->device;
  SetIfWanted(free,
              device.model->memory - call.process().memory.arena->accounts().Used(device.gpu));
  SetIfWanted(total, device.model->memory);
}

void MemAlloc(Call& call, CUdeviceptr* address, size_t size) {
  const ContextPtr context = CurrentWideContext(call);
  ForbidUnsafeCall(call);
  RequireOutput(address);
  *address = 0;
  Require(size > 0, "the size is 0");
  *address = Allocate(call.process(), context, Kind::kDevice, size).base;
  call.Hand(*address, size);
}

void MemAllocPitch(Call& call, CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                   unsigned element_size) {
  CurrentWideContext(call);
  RequireOutput(pitch);
  Require(element_size == 4 || element_size == 8 || element_size == 16,
          "the element size is not 4, 8 or 16");
  *pitch = RoundUp(width, kAllocationAlignment);  // An overflow gives 0, which is refused below.
  MemAlloc(call, address, CheckedSize(*pitch, height));
}

// Its pages stay on the host, so it takes none of the device's capacity.
void MemAllocManaged(Call& call, CUdeviceptr* address, size_t size, unsigned flags) {
  const ContextPtr context = CurrentWideContext(call);
  ForbidUnsafeCall(call);
  RequireOutput(address);
  Require(size > 0, "the size is 0");
  Require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST,
          "the flags must be CU_MEM_ATTACH_GLOBAL or CU_MEM_ATTACH_HOST");
  *address = Allocate(call.process(), context, Kind::kManaged, size).base;
  call.Hand(*address, size);
}

void MemBatchDecompressAsync(Call& call, CUmemDecompressParams* /*operations*/, size_t /*count*/,
                             unsigned /*flags*/, size_t* /*failed*/, CUstream stream) {
  constexpr int kDecompressAlgorithms = 136;
  const GpuModel& gpu = *FindStream(call, stream)->context->device->model;
  Require(gpu.Attribute(kDecompressAlgorithms) != 0, CUDA_ERROR_NOT_SUPPORTED,
          "the GPU has no engine that decompresses");
  call.NotModelled("a GPU that decompresses");
}

void MemFree(Call& call, CUdeviceptr address) {
  Process& process = call.process();
  if (!call.thread().context_stack.empty()) CurrentWideContext(call);
  ForbidUnsafeCall(call);
  if (address == 0) return;
  Allocation* allocation = process.memory.allocations.FindBase(address);
  Require(allocation != nullptr,
          "no allocation starts at the address: it may have been freed already");
  Require(!allocation->of_module, "the memory is a module's variable");
  if (allocation->graph_memory != nullptr) return FreeOutsideGraph(process, *allocation, nullptr);
  if (allocation->kind == Kind::kPooled) {
    allocation->pool->used += allocation->size;  // The driver goes on counting it as used.
    return FreeToPool(process, address, 0, nullptr);
  }
  Require(
      allocation->kind == Kind::kDevice || allocation->kind == Kind::kManaged,
      "the memory is pinned, registered, mapped or imported, and has its own call to release it");
  SynchronizeAndFree(call, address);
}

}  // namespace cuseam::model
