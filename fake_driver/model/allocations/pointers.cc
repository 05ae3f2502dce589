// What the driver says about an address.

#include <unistd.h>

#include <cstring>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

using Kind = Allocation::Kind;

constexpr int kIsDecompressCapable = 21;

std::size_t WidthOf(int attribute) {
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    case CU_POINTER_ATTRIBUTE_MAPPED:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
    case kIsDecompressCapable:
      return 4;
    default:
      return 8;
  }
}

void Write(void* output, int attribute, std::uint64_t value) {
  const auto narrow = static_cast<std::uint32_t>(value);
  std::memcpy(output, WidthOf(attribute) == 4 ? static_cast<const void*>(&narrow) : &value,
              WidthOf(attribute));
}

CUmemAccess_flags AccessFromCurrentDevice(Call& call, const Allocation& allocation) {
  const std::vector<ContextPtr>& stack = call.thread().context_stack;
  return stack.empty()
             ? AccessOf(allocation, allocation.device, {})
             : AccessOf(allocation, stack.back()->device->ordinal, stack.back()->owner().peers);
}

// Virtual memory reports its whole reservation, mapped or not.
std::optional<std::uint64_t> RangeAttribute(Process& process, int attribute, CUdeviceptr address) {
  const bool start = attribute == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR;
  if (const Reservation* range = process.memory.reservations.Find(address)) {
    return start ? range->base : range->size;
  }
  if (const Allocation* range = process.memory.allocations.Find(address)) {
    // Of a host pool's memory, the driver gives the offset in its chunk.
    if (start && range->kind == Kind::kPooled && range->is_host_memory())
      return range->base - process.memory.addresses.FindMapping(range->base)->base;
    return start ? range->base : range->size;
  }
  return std::nullopt;
}

// Empty where the allocation has no such thing.
std::optional<std::uint64_t> AttributeOf(Call& call, const Allocation& allocation, int attribute,
                                         CUdeviceptr address) {
  Process& process = call.process();
  const Kind kind = allocation.kind;
  const Mapping& mapping = *process.memory.addresses.FindMapping(address);
  const std::size_t page = getpagesize();
  const auto address_if = [&](bool holds) {
    return holds ? std::optional<std::uint64_t>(address) : std::nullopt;
  };
  const auto is_plain_and_has = [&](int feature) {
    return kind == Kind::kDevice &&
           FindDevice(call, allocation.device).model->Attribute(feature) != 0;
  };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return allocation.context != nullptr ? AddressOf(allocation.context->handle) : 0;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return allocation.is_host_memory() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return address_if(AccessFromCurrentDevice(call, allocation) != CU_MEM_ACCESS_FLAGS_PROT_NONE);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return address_if(kind == Kind::kVirtual
                            ? allocation.host_access != CU_MEM_ACCESS_FLAGS_PROT_NONE
                            : allocation.is_host_memory() || allocation.is_managed());
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
      return allocation.sync_memops;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      return allocation.id;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return allocation.is_managed();
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return allocation.device;
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return is_plain_and_has(CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED);
    case kIsDecompressCapable:
      return kind == Kind::kDevice;
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
      return kind == Kind::kVirtual
                 ? allocation.handle->properties.allocFlags.gpuDirectRDMACapable
                 : is_plain_and_has(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return RangeAttribute(process, attribute, address);
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return 1;
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
      if (kind == Kind::kPooled) return allocation.pool->properties.handleTypes;
      return kind == Kind::kVirtual ? allocation.handle->properties.requestedHandleTypes : 0;
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      return kind == Kind::kPooled && allocation.is_host_memory()
                 ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                 : AccessFromCurrentDevice(call, allocation);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return kind == Kind::kPooled ? AddressOf(allocation.pool->handle) : 0;
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
      return RoundUp(mapping.base % page + mapping.size, page);
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
      return mapping.base / page * page;
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
      return mapping.id;
    default:
      call.NotModelled("peer-to-peer tokens");
  }
}

// What cuPointerGetAttributes gives for an address that is not the driver's.
std::optional<std::uint64_t> DefaultOf(Process& process, int attribute, CUdeviceptr address) {
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return address;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return CU_DEVICE_INVALID;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return RangeAttribute(process, attribute, address);
    default:
      return 0;
  }
}

void RequireKnown(int attribute, const void* output) {
  RequireOutput(output);
  Require(attribute >= 1 && attribute <= kIsDecompressCapable,
          "this driver does not know the attribute");
}

}  // namespace

void PointerGetAttribute(Call& call, void* value, CUpointer_attribute attribute,
                         CUdeviceptr address) {
  const Allocation* allocation = call.process().memory.allocations.Find(address);
  RequireKnown(attribute, value);
  Require(allocation != nullptr, "the address is not in any allocation");
  Require(attribute != CU_POINTER_ATTRIBUTE_DEVICE_POINTER || !call.thread().context_stack.empty(),
          CUDA_ERROR_INVALID_CONTEXT, "no context is current on this thread");
  const std::optional<std::uint64_t> found = AttributeOf(call, *allocation, attribute, address);
  Require(found.has_value(), attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER
                                 ? "the host cannot reach the memory"
                                 : "the current device cannot reach the memory");
  Write(value, attribute, *found);
}

void PointerGetAttributes(Call& call, unsigned count, CUpointer_attribute* attributes,
                          void** values, CUdeviceptr address) {
  Process& process = call.process();
  Require(count > 0, "the count is 0");
  Require(attributes != nullptr && values != nullptr,
          "the array of attributes, or of their values, is null");
  const Allocation* allocation = process.memory.allocations.Find(address);
  for (unsigned i = 0; i < count; ++i) {
    RequireKnown(attributes[i], values[i]);
    const std::optional<std::uint64_t> value =
        allocation != nullptr ? AttributeOf(call, *allocation, attributes[i], address).value_or(0)
                              : DefaultOf(process, attributes[i], address);
    if (value) Write(values[i], attributes[i], *value);
  }
}

void PointerSetAttribute(Call& call, const void* value, CUpointer_attribute attribute,
                         CUdeviceptr address) {
  Allocation* allocation = call.process().memory.allocations.Find(address);
  Require(value != nullptr, "the pointer to the value is null");
  Require(attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS,
          "only CU_POINTER_ATTRIBUTE_SYNC_MEMOPS can be set");
  Require(allocation != nullptr, "the address is not in any allocation");
  Require(allocation->kind != Kind::kVirtual, CUDA_ERROR_NOT_SUPPORTED,
          "the attribute cannot be set on memory mapped by cuMemMap");
  allocation->sync_memops = *static_cast<const unsigned*>(value) != 0;
}

void MemGetAddressRange(Call& call, CUdeviceptr* base, size_t* size, CUdeviceptr address) {
  if (base == nullptr && size == nullptr) return;
  CurrentWideContext(call);
  const Allocation* allocation = call.process().memory.allocations.Find(address);
  Require(allocation != nullptr, CUDA_ERROR_NOT_FOUND, "the address is not in any allocation");
  Require(allocation->kind != Kind::kVirtual || allocation->access.read.any(), CUDA_ERROR_NOT_FOUND,
          "cuMemSetAccess has not granted access to the mapping");
  SetIfWanted(base, allocation->base);
  SetIfWanted(size, allocation->size);
}

}  // namespace cuseam::model
