// Advice about managed memory. It changes speed alone, so it is checked and has no effect.

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

void RequireManaged(Call& call, CUdeviceptr address, std::size_t size) {
  Require(size > 0, "the size is 0");
  Require(RequireRange(call.process(), address, size, false).kind == Allocation::Kind::kManaged,
          "the memory is not managed");
}

// Older toolkits lack these.
constexpr unsigned kNumaNode = 3;
constexpr unsigned kCurrentNumaNode = 4;

bool NamesAPlace(CUmem_advise advice) {
  return advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
}

unsigned TypeOf(const CUmemLocation& location) {
  const auto type = static_cast<unsigned>(location.type);
  Require(type != CU_MEM_LOCATION_TYPE_INVALID && type <= kCurrentNumaNode,
          "the type of the location is invalid");
  return type;
}

// The CPU stands for any place on the host, which has one NUMA node.
CUdevice DeviceAt(Call& call, const CUmemLocation& location, CUresult if_no_such_device) {
  Require(TypeOf(location) != kNumaNode || location.id == 0, "the host has only NUMA node 0");
  if (location.type != CU_MEM_LOCATION_TYPE_DEVICE) return CU_DEVICE_CPU;
  return FindDevice(call, location.id, if_no_such_device).ordinal;
}

}  // namespace

void MemAdvise(Call& call, CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device) {
  RequireManaged(call, address, size);
  Require(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY,
          "the advice is unknown");
  if (NamesAPlace(advice) && device != CU_DEVICE_CPU) FindDevice(call, device);
}

void MemAdviseV2(Call& call, CUdeviceptr address, size_t size, CUmem_advise advice,
                 CUmemLocation location) {
  Require(TypeOf(location) < kNumaNode || advice < CU_MEM_ADVISE_SET_ACCESSED_BY,
          "advice on who accesses memory cannot name a NUMA node");
  MemAdvise(
      call, address, size, advice,
      NamesAPlace(advice) ? DeviceAt(call, location, CUDA_ERROR_INVALID_VALUE) : CU_DEVICE_CPU);
}

void MemPrefetchAsync(Call& call, CUdeviceptr address, size_t size, CUdevice device,
                      CUstream stream) {
  const StreamPtr on = FindStream(call, stream);
  RequireManaged(call, address, size);
  if (device != CU_DEVICE_CPU) FindDevice(call, device);
  ForbidWhileCapturing(*on);
  Submit(call, on, op::Marker{});
}

void MemPrefetchAsyncV2(Call& call, CUdeviceptr address, size_t size, CUmemLocation location,
                        unsigned flags, CUstream stream) {
  RequireNoFlags(flags);
  MemPrefetchAsync(call, address, size, DeviceAt(call, location, CUDA_ERROR_INVALID_DEVICE),
                   stream);
}

void StreamAttachMemAsync(Call& call, CUstream stream, CUdeviceptr address, size_t size,
                          unsigned flags) {
  const StreamPtr on = FindStream(call, stream);
  const Allocation* allocation = call.process().memory.allocations.FindBase(address);
  Require(allocation != nullptr, "no allocation starts at the address");
  Require(allocation->kind == Allocation::Kind::kManaged, "the memory is not managed");
  Require(size == 0 || size == allocation->size,
          "the size is neither 0 nor that of the whole allocation");
  Require(
      flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST || flags == CU_MEM_ATTACH_SINGLE,
      "the flags are unknown");
  Require(flags != CU_MEM_ATTACH_SINGLE || !on->is_legacy(),
          "memory cannot be attached to the legacy stream alone");
}

}  // namespace cuseam::model
