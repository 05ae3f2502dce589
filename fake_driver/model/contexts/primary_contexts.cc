#include <algorithm>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

bool IsActive(const Device& device) { return device.primary != nullptr && device.primary->alive; }

// Green contexts each hold a reference, which nobody else may give up or reset.
int GreenContextsOn(Call& call, const Device& device) {
  return static_cast<int>(
      std::ranges::count_if(call.process().contexts.by_handle.all(), [&](const auto& entry) {
        return entry.second->is_green() && entry.second->device == &device;
      }));
}

void Shut(Process& process, Device& device) {
  if (IsActive(device)) DeactivateContext(process, *device.primary);
  device.primary_flags = 0;
}

}  // namespace

ContextPtr RetainPrimary(Call& call, Device& device) {
  if (device.primary == nullptr) {
    device.primary = std::make_shared<Context>();
    device.primary->device = &device;
  }
  if (!IsActive(device)) {
    ActivateContext(call.process(), device.primary);
    device.primary->flags = device.primary_flags;
  }
  ++device.primary_references;
  return device.primary;
}

void ReleasePrimary(Call& call, Device& device) {
  if (device.primary_references == 1) WaitUntilIdle(call, device.primary);
  Require(device.primary_references > 0, CUDA_ERROR_INVALID_CONTEXT,
          "the primary context is not retained");
  Require(device.primary_references > GreenContextsOn(call, device), CUDA_ERROR_NOT_PERMITTED,
          "the references that are left belong to green contexts");
  if (--device.primary_references == 0) Shut(call.process(), device);
}

void DevicePrimaryCtxRetain(Call& call, CUcontext* context, CUdevice device) {
  call.process();
  RequireOutput(context);
  *context = RetainPrimary(call, FindDevice(call, device))->handle;
  call.Hand(*context);
}

void DevicePrimaryCtxRelease(Call& call, CUdevice device) {
  Device& found = FindDevice(call, device);
  ReleasePrimary(call, found);
  call.process().ledger.RemoveOne(NumberOf(found.primary->handle));
}

void DevicePrimaryCtxReleaseV1(Call& call, CUdevice device) {
  if (FindDevice(call, device).primary_references > 0) DevicePrimaryCtxRelease(call, device);
}

// The references stay, and the next retain brings the context back under the same handle.
void DevicePrimaryCtxReset(Call& call, CUdevice device) {
  Device& found = FindDevice(call, device);
  Require(GreenContextsOn(call, found) == 0, CUDA_ERROR_NOT_PERMITTED,
          "the device still has green contexts");
  if (IsActive(found)) WaitUntilIdle(call, found.primary);
  Shut(call.process(), found);
  // A reference to a context that has been reset holds nothing.
  if (found.primary != nullptr) call.process().ledger.RemoveAll(NumberOf(found.primary->handle));
}

void DevicePrimaryCtxResetV1(Call& call, CUdevice device) {
  DevicePrimaryCtxReset(call, device);
  FindDevice(call, device).primary_references = 0;
}

void DevicePrimaryCtxGetState(Call& call, CUdevice device, unsigned* flags, int* active) {
  call.process();
  RequireOutput(flags);
  RequireOutput(active);
  const Device& found = FindDevice(call, device);
  *flags = IsActive(found) ? found.primary->flags : found.primary_flags;
  *active = IsActive(found);
}

void DevicePrimaryCtxSetFlags(Call& call, CUdevice device, unsigned flags) {
  Device& found = FindDevice(call, device);
  RequireValidContextFlags(flags);
  Require((flags & CU_CTX_MAP_HOST) == 0, "a primary context does not take CU_CTX_MAP_HOST");
  found.primary_flags = flags;
  if (IsActive(found)) found.primary->flags = flags;
}

void DevicePrimaryCtxSetFlagsV1(Call& call, CUdevice device, unsigned flags) {
  Require(!IsActive(FindDevice(call, device)), CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE,
          "the primary context is already active");
  DevicePrimaryCtxSetFlags(call, device, flags);
}

}  // namespace cuseam::model
