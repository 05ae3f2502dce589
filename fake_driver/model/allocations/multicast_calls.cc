// No machine that we could record has multicast: but for "not supported", this follows cuda.h.

#include <algorithm>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/allocations/multicast.h"
#include "cuseam/fake_driver/model/allocations/virtual_memory.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

constexpr std::size_t kRecommendedGranularity = 512 * kMiB;

// Gives a GPU that has it.
int RequireMulticast(Call& call) {
  for (const Device& device : call.process().contexts.devices) {
    if (SupportsMulticast(call.machine(), device.gpu)) return device.gpu;
  }
  Fail(CUDA_ERROR_NOT_SUPPORTED,
       "no visible GPU has multicast, which needs an NVSwitch and compute capability 9.0");
}

std::shared_ptr<Multicast> FindMulticast(Call& call, CUmemGenericAllocationHandle handle) {
  RequireMulticast(call);
  auto multicast = std::dynamic_pointer_cast<Multicast>(FindMemoryHandle(call, handle)->storage);
  Require(multicast != nullptr, "the handle is of memory, not of a multicast object");
  return multicast;
}

void Bind(Call& call, CUmemGenericAllocationHandle handle, size_t offset,
          const MemoryHandle& memory, size_t memory_offset, size_t size, unsigned long long flags) {
  const std::shared_ptr<Multicast> multicast = FindMulticast(call, handle);
  const auto storage = std::dynamic_pointer_cast<SharedStorage>(memory.storage);
  Require(storage != nullptr, "a multicast object cannot be bound to another");
  RequireNoFlags(flags);
  Require(size > 0, "the size is 0");
  if (storage->gpu() == kOnHost && call.Has(behaviour::kMulticastBindsHostMemory))
    call.NotModelled("host memory");
  Require(storage->gpu() != kOnHost, "this driver cannot bind host memory");
  Require((offset | memory_offset | size) % kDevicePage == 0,
          "an offset or the size is not a multiple of 2 MiB");
  Require(Fits(offset, size, multicast->size()),
          "the range goes past the end of the multicast object");
  Require(Fits(memory_offset, size, storage->size()), "the range goes past the end of the memory");
  // An object that other processes can see takes only memory that they could too.
  Require(FindMemoryHandle(call, handle)->properties.requestedHandleTypes == 0 ||
              memory.properties.requestedHandleTypes != 0,
          "the multicast object can be shared, and the memory cannot");
  multicast->WaitForAllMembers(call);
  Require(multicast->HasMember(storage->gpu()),
          "the memory's device has not joined the multicast object");
  multicast->Bind(offset, *storage, memory_offset, size, call.machine().multicast_slots);
  if (call.process().checker != nullptr) NoteWritten(call.process(), ViewOfAll(*storage));
}

const Allocation& FindMappingToBind(Call& call, CUdeviceptr address) {
  RequireMulticast(call);
  const Allocation* mapping = call.process().memory.allocations.Find(address);
  if (mapping != nullptr && mapping->pool != nullptr) call.NotModelled("memory from a pool");
  Require(mapping != nullptr && mapping->handle != nullptr,
          "the address is not mapped by cuMemMap");
  return *mapping;
}

}  // namespace

void MulticastGetGranularity(Call& call, size_t* granularity,
                             const CUmulticastObjectProp* properties,
                             CUmulticastGranularity_flags option) {
  RequireMulticast(call);
  RequireOutput(granularity);
  Require(properties != nullptr, "the properties are null");
  Require(static_cast<unsigned>(option) <= CU_MULTICAST_GRANULARITY_RECOMMENDED,
          "the option is unknown");
  *granularity = option == CU_MULTICAST_GRANULARITY_MINIMUM ? kDevicePage : kRecommendedGranularity;
}

void MulticastCreate(Call& call, CUmemGenericAllocationHandle* multicast,
                     const CUmulticastObjectProp* properties) {
  const int gpu = RequireMulticast(call);
  RequireOutput(multicast);
  Require(properties != nullptr, "the properties are null");
  const auto& [members, size, handle_types, flags] = *properties;
  Require(members >= 2, "a multicast object needs at least two devices");
  Require(members <= call.machine().gpus.size(), "the machine does not have that many GPUs");
  Require(size > 0, "the size is 0");
  Require(size < kImpossibleSize, "the size is more than any machine has");
  Require(size % kDevicePage == 0, "the size is not a multiple of 2 MiB");
  RequireNoFlags(flags);
  RequireHandleTypes(call, gpu, handle_types);
  Process& process = call.process();
  *multicast = AddMulticastHandle(process, Multicast::Create(process.memory.arena, members, size),
                                  handle_types);
  call.Hand(*multicast, size);
}

void MulticastAddDevice(Call& call, CUmemGenericAllocationHandle multicast, CUdevice device) {
  const std::shared_ptr<Multicast> found = FindMulticast(call, multicast);
  const int gpu = FindDevice(call, device).gpu;
  Require(SupportsMulticast(call.machine(), gpu), CUDA_ERROR_NOT_SUPPORTED,
          "the device does not have multicast");
  found->AddMember(gpu);
}

void MulticastBindMem(Call& call, CUmemGenericAllocationHandle multicast, size_t offset,
                      CUmemGenericAllocationHandle memory, size_t memory_offset, size_t size,
                      unsigned long long flags) {
  RequireMulticast(call);
  Bind(call, multicast, offset, *FindMemoryHandle(call, memory), memory_offset, size, flags);
}

void MulticastBindMemV2(Call& call, CUmemGenericAllocationHandle multicast, CUdevice device,
                        size_t offset, CUmemGenericAllocationHandle memory, size_t memory_offset,
                        size_t size, unsigned long long flags) {
  RequireMulticast(call);
  Require(
      FindDevice(call, device).ordinal == FindMemoryHandle(call, memory)->properties.location.id,
      "the memory is on another device");
  MulticastBindMem(call, multicast, offset, memory, memory_offset, size, flags);
}

// A range may cover several mappings.
void MulticastBindAddr(Call& call, CUmemGenericAllocationHandle multicast, size_t offset,
                       CUdeviceptr address, size_t size, unsigned long long flags) {
  const CUdevice device = FindMappingToBind(call, address).device;
  std::size_t done = 0;
  try {
    do {
      const Allocation mapping = FindMappingToBind(call, address + done);
      Require(mapping.device == device, "the range covers memory of several devices");
      const std::size_t within = address + done - mapping.base;
      const std::size_t length = std::min(size - done, mapping.size - within);
      Bind(call, multicast, offset + done, *mapping.handle, within, length, flags);
      done += length;
    } while (done < size);
  } catch (const Failure&) {
    if (done > 0) MulticastUnbind(call, multicast, device, offset, done);
    throw;
  }
}

void MulticastBindAddrV2(Call& call, CUmemGenericAllocationHandle multicast, CUdevice device,
                         size_t offset, CUdeviceptr address, size_t size,
                         unsigned long long flags) {
  Require(FindMappingToBind(call, address).device == FindDevice(call, device).ordinal,
          "the memory is on another device");
  MulticastBindAddr(call, multicast, offset, address, size, flags);
}

void MulticastUnbind(Call& call, CUmemGenericAllocationHandle multicast, CUdevice device,
                     size_t offset, size_t size) {
  const std::shared_ptr<Multicast> found = FindMulticast(call, multicast);
  Require((offset | size) % kDevicePage == 0, "the offset or the size is not a multiple of 2 MiB");
  Require(Fits(offset, size, found->size()), "the range goes past the end of the multicast object");
  found->Unbind(FindDevice(call, device).gpu, offset, size);
  ++call.process().memory.revocations;
}

}  // namespace cuseam::model
