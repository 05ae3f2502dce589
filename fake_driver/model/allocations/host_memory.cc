// Pinned and registered memory.

#include <cstdlib>
#include <fstream>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

using Kind = Allocation::Kind;

bool HostAllows(CUdeviceptr address, std::size_t size, bool write) {
  const CUdeviceptr end = address + size;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; address < end && std::getline(maps, line);) {
    char* rest = nullptr;  // A line starts as "7f00-7f80 rw-p".
    const CUdeviceptr first = std::strtoull(line.c_str(), &rest, 16);
    const CUdeviceptr past = std::strtoull(rest + 1, &rest, 16);
    if (past <= address) continue;
    if (first > address || rest[1] != 'r' || (write && rest[2] != 'w')) return false;
    address = past;
  }
  return address >= end;
}

// The driver's queries of host memory also take managed memory, and mappings that have access.
const Allocation& FindHostMemory(Call& call, const void* output, const void* pointer) {
  CurrentWideContext(call);
  const Allocation* allocation = call.process().memory.allocations.Find(AddressOf(pointer));
  RequireOutput(output);
  Require(allocation != nullptr, "the memory is neither allocated by the driver nor registered");
  const bool is_open_mapping = allocation->kind == Kind::kVirtual && allocation->access.read.any();
  Require(allocation->is_host_memory() || is_open_mapping || allocation->kind == Kind::kManaged,
          "the host cannot reach the memory");
  return *allocation;
}

}  // namespace

void MemAllocHost(Call& call, void** pointer, size_t size) {
  CurrentWideContext(call);
  MemHostAlloc(call, pointer, size, 0);
}

void MemHostAlloc(Call& call, void** pointer, size_t size, unsigned flags) {
  const ContextPtr context = CurrentContext(call);
  ForbidUnsafeCall(call);
  RequireOutput(pointer);
  Require(flags < 2 * CU_MEMHOSTALLOC_WRITECOMBINED, "a flag is unknown");
  *pointer = nullptr;
  if (size == 0) return;
  *pointer = PointerTo(Allocate(call.process(), context, Kind::kPinned, size, flags).base);
  call.Hand(*pointer, size);
}

void MemFreeHost(Call& call, void* pointer) {
  Process& process = call.process();
  ForbidUnsafeCall(call);
  if (pointer == nullptr) return;
  const Allocation* allocation = process.memory.allocations.FindBase(AddressOf(pointer));
  Require(allocation != nullptr,
          "no allocation starts at the pointer: it may have been freed already");
  Require(allocation->kind == Kind::kPinned,
          "the memory is not from cuMemAllocHost or cuMemHostAlloc");
  SynchronizeAndFree(call, allocation->base);
}

void MemHostRegister(Call& call, void* pointer, size_t size, unsigned flags) {
  Process& process = call.process();
  const ContextPtr context = OwnerOf(CurrentContext(call));
  ForbidUnsafeCall(call);
  const bool read_only = (flags & CU_MEMHOSTREGISTER_READ_ONLY) != 0;
  const CUdeviceptr base = AddressOf(pointer);
  Require(base != 0, "the pointer is null");
  Require(size > 0, "the size is 0");
  Require(size < kImpossibleSize, "the size is more than any machine has");
  Require(flags < 2 * CU_MEMHOSTREGISTER_READ_ONLY, "a flag is unknown");
  const GpuModel& gpu = *context->device->model;
  RequireFeature(gpu, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED);
  if (read_only) RequireFeature(gpu, CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED);
  if ((flags & CU_MEMHOSTREGISTER_IOMEMORY) != 0) call.NotModelled("I/O memory");
  if (const Allocation* other = process.memory.allocations.FindOverlap(base, size)) {
    Require(other->kind != Kind::kRegistered, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED,
            "the range overlaps one that is already registered");
    Fail(CUDA_ERROR_INVALID_VALUE, "the range overlaps memory that the driver allocated");
  }
  Require(!process.memory.addresses.IsDeviceAddress(base), "the pointer is a device address");
  Require(!process.memory.addresses.IsAnyMapped(base, size),
          "the range overlaps memory that the driver holds");
  Require(HostAllows(base, size, !read_only),
          read_only ? "the host cannot read all of the range"
                    : "the host cannot read and write all of the range");
  process.memory.addresses.Map(base, std::make_shared<HostStorage>(PointerTo(base), size),
                               flags & CU_MEMHOSTREGISTER_PORTABLE);
  NoteAllocated(process, AddAllocation(process, {.base = base,
                                                 .size = size,
                                                 .kind = Kind::kRegistered,
                                                 .device = context->device->ordinal,
                                                 .context = context,
                                                 .read_only = read_only}));
  call.Hand(base, size);
}

// It ignores the flags that it does not know.
void MemHostRegisterV1(Call& call, void* pointer, size_t size, unsigned flags) {
  MemHostRegister(call, pointer, size, flags % (2 * CU_MEMHOSTREGISTER_READ_ONLY));
}

void MemHostUnregister(Call& call, void* pointer) {
  Process& process = call.process();
  ForbidUnsafeCall(call);
  Require(pointer != nullptr, "the pointer is null");
  const Allocation* allocation = process.memory.allocations.Find(AddressOf(pointer));
  Require(allocation != nullptr, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED,
          "the memory is not registered");
  Require(allocation->kind == Kind::kRegistered,
          "the memory was allocated by the driver, not registered");
  Require(allocation->base == AddressOf(pointer),
          "the pointer is not the start of the registered range");
  SynchronizeAndFree(call, allocation->base);
}

void MemHostGetDevicePointer(Call& call, CUdeviceptr* address, void* pointer, unsigned flags) {
  const Allocation& allocation = FindHostMemory(call, address, pointer);
  RequireNoFlags(flags);
  RequireFeature(*CurrentContext(call)->device->model, CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY);
  Require(allocation.kind != Kind::kManaged && allocation.kind != Kind::kPooled,
          "the memory is managed or pooled, not pinned or registered");
  *address = allocation.kind == Kind::kVirtual ? allocation.base : AddressOf(pointer);
}

void MemHostGetFlags(Call& call, unsigned* flags, void* pointer) {
  const CUdeviceptr base = FindHostMemory(call, flags, pointer).base;
  *flags =
      call.process().memory.addresses.FindMapping(base)->host_flags | CU_MEMHOSTALLOC_DEVICEMAP;
}

}  // namespace cuseam::model
