#include "cuseam/symm_mem/virtual_memory.h"

#include "cuseam/driver/check.h"

namespace cuseam::symm {

CUmemAllocationProp PropertiesOf(CUdevice device, CUmemAllocationHandleType type) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.requestedHandleTypes = type;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = device;
  return properties;
}

Result<Mapping> Mapping::Create(IDriver& driver, CUdevice device,
                                CUmemGenericAllocationHandle handle, std::size_t size,
                                std::size_t alignment) {
  Mapping mapping;
  CUSEAM_CALL_OR_RETURN(driver, MemAddressReserve, &mapping.address_, size, alignment, 0, 0);
  mapping.provenance_ = internal::Provenance(driver);
  mapping.size_ = size;
  CUSEAM_CALL_OR_RETURN(driver, MemMap, mapping.address_, size, 0, handle, 0);
  mapping.is_mapped_ = true;
  const CUmemAccessDesc access{PropertiesOf(device, {}).location,
                               CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  if (Result<> allowed = CUSEAM_CALL(driver, MemSetAccess, mapping.address_, size, &access, 1);
      !allowed) {
    if (allowed.error().code == CUDA_ERROR_INVALID_DEVICE)
      allowed.error().message += ". Symmetric memory needs GPUs that can be peers";
    return tl::unexpected(std::move(allowed.error()));
  }
  return mapping;
}

Mapping::~Mapping() {
  IDriver* driver = provenance_.DriverForCleanUp();
  if (driver == nullptr) return;
  if (is_mapped_)
    internal::WarnIfFailed(
        internal::CheckRelease(*driver, EntryPoint::kMemUnmap, driver->MemUnmap(address_, size_)));
  internal::WarnIfFailed(internal::CheckRelease(*driver, EntryPoint::kMemAddressFree,
                                                driver->MemAddressFree(address_, size_)));
}

void Mapping::Swap(Mapping& other) noexcept {
  std::swap(provenance_, other.provenance_);
  std::swap(address_, other.address_);
  std::swap(size_, other.size_);
  std::swap(is_mapped_, other.is_mapped_);
}

Result<Physical> Physical::Create(IDriver& driver, CUdevice device, std::size_t size,
                                  std::size_t granularity, CUmemAllocationHandleType type) {
  Physical physical{.size = (size + granularity - 1) / granularity * granularity, .type = type};
  const CUmemAllocationProp properties = PropertiesOf(device, type);
  CUmemGenericAllocationHandle handle = 0;
  CUSEAM_CALL_OR_RETURN(driver, MemCreate, &handle, physical.size, &properties, 0);
  physical.handle = {driver, handle};
  CUSEAM_ASSIGN_OR_RETURN(physical.mapping,
                          Mapping::Create(driver, device, handle, physical.size, granularity));
  return physical;
}

Result<Exported> Export(IDriver& driver, CUmemGenericAllocationHandle handle,
                        CUmemAllocationHandleType type) {
  Exported exported;
  int descriptor = -1;
  void* output =
      type == CU_MEM_HANDLE_TYPE_FABRIC ? static_cast<void*>(exported.fabric.data()) : &descriptor;
  CUSEAM_CALL_OR_RETURN(driver, MemExportToShareableHandle, output, handle, type, 0);
  exported.descriptor = internal::Descriptor(descriptor);
  return exported;
}

Result<OwnedMemoryHandle> Import(IDriver& driver, CUmemAllocationHandleType type,
                                 FabricBytes fabric, const internal::Descriptor& descriptor) {
  const bool is_fabric = type == CU_MEM_HANDLE_TYPE_FABRIC;
  if (!is_fabric && !descriptor) {
    return tl::unexpected(
        Error{.code = CUDA_ERROR_OPERATING_SYSTEM,
              .message = "a peer's descriptor did not arrive. Is 'ulimit -n' too low?"});
  }
  CUmemGenericAllocationHandle handle = 0;
  void* input =
      is_fabric ? fabric.data() : reinterpret_cast<void*>(std::intptr_t{descriptor.get()});
  CUSEAM_CALL_OR_RETURN(driver, MemImportFromShareableHandle, &handle, input, type);
  return OwnedMemoryHandle(driver, handle);
}

}  // namespace cuseam::symm
