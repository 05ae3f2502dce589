#include "cuseam/tools/inspect/trials.h"

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/green_context/green_context.h"

namespace cuseam::inspect {
namespace {

Result<> RequireAttribute(IDriver& driver, CUdevice device, CUdevice_attribute attribute,
                          const char* otherwise) {
  int value = 0;
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetAttribute, &value, attribute, device);
  if (value != 0) return {};
  return tl::unexpected(Error{ErrorKind::kDeviceLacksFeature, CUDA_ERROR_NOT_SUPPORTED, otherwise});
}

Result<> Advise(Result<> result, CUresult code, const char* advice) {
  if (!result && result.error().code == code) result.error().message += std::string(". ") + advice;
  return result;
}

struct Page {
  OwnedMemoryHandle handle;
  std::size_t size = 0;
};

Result<Page> CreatePage(IDriver& driver, CUdevice device, CUmemAllocationHandleType type) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.requestedHandleTypes = type;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = device;
  std::size_t size = 0;
  CUmemGenericAllocationHandle handle = 0;
  CUSEAM_CALL_OR_RETURN(driver, MemGetAllocationGranularity, &size, &properties,
                        CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  CUSEAM_CALL_OR_RETURN(driver, MemCreate, &handle, size, &properties, 0);
  return Page{{driver, handle}, size};
}

Result<> BindWithPeer(IDriver& driver, CUdevice device, CUdevice peer) {
  CUSEAM_ASSIGN_OR_RETURN(const Page page, CreatePage(driver, device, CU_MEM_HANDLE_TYPE_NONE));
  const CUmulticastObjectProp properties{.numDevices = 2, .size = page.size};
  CUmemGenericAllocationHandle created = 0;
  CUSEAM_CALL_OR_RETURN(driver, MulticastCreate, &created, &properties);
  const OwnedMemoryHandle multicast(driver, created);
  for (const CUdevice member : {device, peer})
    CUSEAM_CALL_OR_RETURN(driver, MulticastAddDevice, created, member);
  CUSEAM_CALL_OR_RETURN(driver, MulticastBindMem, created, 0, page.handle.get(), 0, page.size, 0);
  return CUSEAM_CALL(driver, MulticastUnbind, created, device, 0, page.size);
}

Result<> CreateGreenContext(IDriver& driver, CUdevice device, const GreenOptions& options) {
  CUSEAM_ASSIGN_OR_RETURN(GreenContext context, GreenContext::Create(driver, device, 1, options));
  CUSEAM_RETURN_IF_ERROR(context.NextStream());
  return context.Reset();
}

}  // namespace

Result<> TryVirtualMemory(IDriver& driver, CUdevice device) {
  CUSEAM_RETURN_IF_ERROR(
      RequireAttribute(driver, device, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                       "the GPU does not offer it. A vGPU needs unified memory turned on"));
  CUSEAM_ASSIGN_OR_RETURN(const Page page,
                          CreatePage(driver, device, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
  CUdeviceptr address = 0;
  CUSEAM_CALL_OR_RETURN(driver, MemAddressReserve, &address, page.size, 0, 0, 0);
  Result<> mapped = CUSEAM_CALL(driver, MemMap, address, page.size, 0, page.handle.get(), 0);
  if (mapped) mapped = CUSEAM_CALL(driver, MemUnmap, address, page.size);
  driver.MemAddressFree(address, page.size);
  return mapped;
}

Result<> TryFabricHandles(IDriver& driver, CUdevice device) {
  CUSEAM_RETURN_IF_ERROR(RequireVersion(driver, 12030, "a fabric handle"));
  CUSEAM_RETURN_IF_ERROR(
      RequireAttribute(driver, device, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED,
                       "the GPU does not offer them. Share memory by POSIX descriptor"));
  return Advise(CreatePage(driver, device, CU_MEM_HANDLE_TYPE_FABRIC).map([](const Page&) {}),
                CUDA_ERROR_NOT_PERMITTED,
                "This user has no IMEX channel: give it one under /dev/nvidia-caps-imex-channels");
}

Result<> TryMulticast(IDriver& driver, CUdevice device) {
  int gpus = 0;
  CUSEAM_RETURN_IF_ERROR(driver.Supports(EntryPoint::kMulticastCreate));
  CUSEAM_RETURN_IF_ERROR(
      RequireAttribute(driver, device, CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED,
                       "the GPU does not offer it. It needs NVSwitch and compute capability 9.0"));
  CUSEAM_CALL_OR_RETURN(driver, DeviceGetCount, &gpus);
  if (gpus == 1)
    return BadArgument("it is advertised, but a trial needs two GPUs. Make another one visible");
  return Advise(
      Advise(
          BindWithPeer(driver, device, (device + 1) % gpus), CUDA_ERROR_OUT_OF_MEMORY,
          "The switch's multicast slots may be used up: end other jobs, or restart Fabric Manager"),
      CUDA_ERROR_ILLEGAL_STATE, "Check that Fabric Manager is healthy");
}

Result<> TryGreenContexts(IDriver& driver, CUdevice device) {
  return CreateGreenContext(driver, device, {});
}

Result<> TryWorkqueues(IDriver& driver, CUdevice device) {
  CUSEAM_RETURN_IF_ERROR(RequireVersion(driver, 13010, "choosing workqueues"));
  return CreateGreenContext(driver, device, {.workqueues = WorkqueueOptions()});
}

}  // namespace cuseam::inspect
