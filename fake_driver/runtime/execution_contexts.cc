// A cudaExecutionContext_t is the CUcontext of a primary or a green context.

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {
namespace {

CUcontext Named(Call& call, CUcontext context) {
  call.Driver();
  Require(context != nullptr, "the execution context is null");
  return context;
}

// Null for any other context.
CUgreenCtx GreenOf(Call& call, CUcontext context) {
  const std::lock_guard lock(call.runtime().retaining);
  const auto found = call.runtime().green_contexts.find(context);
  return found != call.runtime().green_contexts.end() ? found->second : nullptr;
}

}  // namespace

void DeviceGetExecutionCtx(Call& call, CUcontext* context, int device) {
  RequireOutput(context);
  *context = call.Primary(device);
}

void GreenCtxCreate(Call& call, CUcontext* context, CUdevResourceDesc description, int device,
                    unsigned flags) {
  IDriver& driver = call.Driver();
  RequireOutput(context);
  Require(description != nullptr, "the description of the resources is null");
  model::RequireNoFlags(flags);
  CUgreenCtx green = nullptr;
  Check(driver.GreenCtxCreate(&green, description, device, CU_GREEN_CTX_DEFAULT_STREAM));
  if (const CUresult result = driver.CtxFromGreenCtx(context, green); result != CUDA_SUCCESS) {
    driver.GreenCtxDestroy(green);
    Check(result);
  }
  const std::lock_guard lock(call.runtime().retaining);
  call.runtime().green_contexts[*context] = green;
}

void ExecutionCtxDestroy(Call& call, CUcontext context) {
  CUgreenCtx green = GreenOf(call, Named(call, context));
  Require(green != nullptr, CUDA_ERROR_INVALID_CONTEXT,
          "the context is not a live one from cudaGreenCtxCreate");
  Check(call.Driver().GreenCtxDestroy(green));
  const std::lock_guard lock(call.runtime().retaining);
  call.runtime().green_contexts.erase(context);
}

void ExecutionCtxGetDevResource(Call& call, CUcontext context, CUdevResource* resource,
                                CUdevResourceType type) {
  Check(call.Driver().CtxGetDevResource(Named(call, context), resource, type));
}

void ExecutionCtxGetDevice(Call& call, int* device, CUcontext context) {
  Check(call.Driver().CtxGetDeviceV2(device, Named(call, context)));
}

void ExecutionCtxGetId(Call& call, CUcontext context, unsigned long long* id) {
  Check(call.Driver().CtxGetId(Named(call, context), id));
}

void ExecutionCtxStreamCreate(Call& call, CUstream* stream, CUcontext context, unsigned flags,
                              int priority) {
  IDriver& driver = call.Driver();
  if (CUgreenCtx green = GreenOf(call, Named(call, context)))
    return Check(
        driver.GreenCtxStreamCreate(stream, green, flags | CU_STREAM_NON_BLOCKING, priority));
  Check(driver.CtxPushCurrent(context));
  const CUresult result = driver.StreamCreateWithPriority(stream, flags, priority);
  Check(driver.CtxPopCurrent(nullptr));
  Check(result);
}

void ExecutionCtxSynchronize(Call& call, CUcontext context) {
  Check(call.Driver().CtxSynchronizeV2(Named(call, context)));
}

void ExecutionCtxRecordEvent(Call& call, CUcontext context, CUevent event) {
  Check(call.Driver().CtxRecordEvent(Named(call, context), event));
}

void ExecutionCtxWaitEvent(Call& call, CUcontext context, CUevent event) {
  Check(call.Driver().CtxWaitEvent(Named(call, context), event));
}

// It works on driver 13.0, which lacks cuStreamGetDevResource.
void StreamGetDevResource(Call& call, CUstream stream, CUdevResource* resource,
                          CUdevResourceType type) {
  model::IAllEntryPoints& driver = call.InContext();
  CUcontext context = nullptr;
  CUgreenCtx green = nullptr;
  Check(driver.StreamGetCtxV2(stream, &context, &green));
  Require(type == CU_DEV_RESOURCE_TYPE_SM, CUDA_ERROR_INVALID_RESOURCE_TYPE,
          "only the SMs of a stream can be asked for");
  Check(green != nullptr ? driver.GreenCtxGetDevResource(green, resource, type)
                         : driver.CtxGetDevResource(context, resource, type));
}

}  // namespace cuseam::runtime
