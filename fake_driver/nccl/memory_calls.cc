// NCCL's allocator, and the buffers that a communicator is told of. Registering one only makes NCCL
// faster, so here it changes no operation.

#include <tuple>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/libraries/host.h"
#include "cuseam/fake_driver/nccl/group.h"
#include "cuseam/fake_driver/nccl/management.h"

namespace cuseam::nccl {
namespace {

// The owner, and every device that can reach it.
std::vector<CUmemAccessDesc> GrantsFor(CUdevice owner) {
  int count = 0;
  libraries::Check(libraries::Driver().DeviceGetCount(&count));
  std::vector<CUmemAccessDesc> grants;
  for (CUdevice device = 0; device < count; ++device) {
    int can_reach = 1;
    if (device != owner)
      libraries::Check(libraries::Driver().DeviceCanAccessPeer(&can_reach, device, owner));
    if (can_reach != 0)
      grants.push_back({{CU_MEM_LOCATION_TYPE_DEVICE, device}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE});
  }
  return grants;
}

// Gives the address of new memory, which only its mapping keeps.
CUdeviceptr MapNewMemory(CUdevice device, std::size_t size) {
  model::IAllEntryPoints& driver = libraries::Driver();
  const std::vector<CUmemAccessDesc> grants = GrantsFor(device);
  const CUmemAllocationProp properties{
      .type = CU_MEM_ALLOCATION_TYPE_PINNED,
      .requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
      .location = {CU_MEM_LOCATION_TYPE_DEVICE, device}};
  CUmemGenericAllocationHandle memory = 0;
  CUdeviceptr address = 0;
  bool is_mapped = false;
  const std::optional<model::Failure> failure = model::Attempt([&] {
    libraries::Check(driver.MemCreate(&memory, size, &properties, 0));
    libraries::Check(driver.MemAddressReserve(&address, size, 0, 0, 0));
    libraries::Check(driver.MemMap(address, size, 0, memory, 0));
    is_mapped = true;
    libraries::Check(driver.MemSetAccess(address, size, grants.data(), grants.size()));
  });
  if (memory != 0) std::ignore = driver.MemRelease(memory);
  if (!failure) return address;
  if (is_mapped) std::ignore = driver.MemUnmap(address, size);
  if (address != 0) std::ignore = driver.MemAddressFree(address, size);
  model::Fail(failure->code, failure->reason);
}

// Fails unless the address is in memory from cuMemCreate. Gives the size of its mapping.
std::size_t RequireVirtualMemory(void* pointer) {
  model::IAllEntryPoints& driver = libraries::Driver();
  libraries::UseContext();
  CUmemGenericAllocationHandle memory = 0;
  libraries::Check(driver.MemRetainAllocationHandle(&memory, pointer));
  libraries::Check(driver.MemRelease(memory));
  std::size_t size = 0;
  libraries::Check(driver.MemGetAddressRange(nullptr, &size, model::AddressOf(pointer)));
  return size;
}

}  // namespace

void MemAlloc(Call& /*call*/, void** pointer, size_t size) {
  const CUdevice device = libraries::UseContext().device;
  Require(pointer != nullptr, ncclUnhandledCudaError, "the pointer for a result is null");
  *pointer = nullptr;
  if (size == 0) return;
  const std::size_t pages =
      model::RoundUp(std::min(size, model::kImpossibleSize), model::kDevicePage);
  *pointer = model::PointerTo(MapNewMemory(device, pages));
}

void MemFree(Call& /*call*/, void* pointer) {
  if (pointer == nullptr) return;
  const std::size_t size = RequireVirtualMemory(pointer);
  libraries::Check(libraries::Driver().MemUnmap(model::AddressOf(pointer), size));
  libraries::Check(libraries::Driver().MemAddressFree(model::AddressOf(pointer), size));
}

void CommRegister(Call& call, ncclComm_t comm, void* /*buffer*/, size_t /*size*/, void** handle) {
  const std::shared_ptr<Communicator> communicator = call.Find(comm);
  if (handle == nullptr) call.Misuse(ncclInvalidArgument, "was given a null pointer");
  *handle = call.library.NewHandle<void*>();
  communicator->WithHoldings(
      [&](Communicator::Holdings& holdings) { holdings.registrations.insert(*handle); });
}

void CommDeregister(Call& call, ncclComm_t comm, void* handle) {
  call.Find(comm)->WithHoldings([&](Communicator::Holdings& holdings) {
    Require(handle == nullptr || holdings.registrations.erase(handle) > 0, ncclInvalidUsage,
            "the handle is not registered with this communicator");
  });
}

void CommWindowRegister(Call& call, ncclComm_t comm, void* buffer, size_t size,
                        ncclWindow_t* window, int /*flags*/) {
  const std::shared_ptr<Communicator> communicator = call.FindReady(comm);
  RequireOutput(window);
  *window = nullptr;
  if (buffer == nullptr || size == 0) return;
  RequireVirtualMemory(buffer);
  Require(model::AddressOf(buffer) % kWindowAlignment == 0,
          "a window must start at a multiple of 4,096 bytes");
  Defer({communicator, [communicator, buffer, window] {
           Propose(*communicator, {Proposal::kWindow});
           *window = communicator->library.NewHandle<ncclWindow_t>();
           communicator->WithHoldings(
               [&](Communicator::Holdings& holdings) { holdings.windows[*window] = buffer; });
         }});
}

void CommWindowDeregister(Call& call, ncclComm_t comm, ncclWindow_t window) {
  call.Find(comm)->WithHoldings([&](Communicator::Holdings& holdings) {
    if (window != nullptr && holdings.windows.erase(window) == 0)
      call.Misuse(ncclInvalidArgument, "was given a window that is not the communicator's");
  });
}

void WinGetUserPtr(Call& call, ncclComm_t comm, ncclWindow_t window, void** buffer) {
  RequireOutput(buffer);
  call.Find(comm)->WithHoldings([&](const Communicator::Holdings& holdings) {
    const auto found = holdings.windows.find(window);
    Require(found != holdings.windows.end(), "the window is not the communicator's");
    *buffer = found->second;
  });
}

}  // namespace cuseam::nccl
