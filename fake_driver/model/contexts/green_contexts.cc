#include <algorithm>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

// A green context and its CUcontext have one handle, as they do in the driver.
ContextPtr FindGreen(Call& call, CUgreenCtx handle) {
  Require(handle != nullptr, CUDA_ERROR_INVALID_CONTEXT, "the green context is null");
  ContextPtr context = call.Find(call.process().contexts.by_handle,
                                 reinterpret_cast<CUcontext>(handle), CUDA_ERROR_INVALID_CONTEXT);
  Require(context->is_green(), CUDA_ERROR_INVALID_CONTEXT, "the context is not green");
  return context;
}

void Describe(Call& call, const Context& context, CUdevResource* resource, CUdevResourceType type) {
  RequireOutput(resource);
  Require(context.alive, CUDA_ERROR_CONTEXT_IS_DESTROYED,
          "the context has been destroyed or reset");
  *resource = EncodeResource(context.resources, type, call.version());
}

// What the description leaves out is the whole device's.
Resources Provision(Call& call, CUdevResourceDesc handle, const Device& device) {
  Resources resources = WholeDevice(device.ordinal, *device.model);
  if (handle == nullptr) return resources;
  const auto description =
      call.Find(call.process().contexts.descriptions, handle, CUDA_ERROR_INVALID_VALUE);
  resources.sms = description->sms.value_or(resources.sms);
  resources.sms.from_split = false;
  resources.workqueues = description->workqueues.value_or(resources.workqueues);
  Require(resources.sms.device == device.ordinal && resources.workqueues.device == device.ordinal,
          CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION, "the resources belong to another device");
  return resources;
}

}  // namespace

void DeviceGetDevResource(Call& call, CUdevice device, CUdevResource* resource,
                          CUdevResourceType type) {
  call.process();
  RequireOutput(resource);
  const Device& found = FindDevice(call, device);
  *resource = EncodeResource(WholeDevice(device, *found.model), type, call.version());
}

void CtxGetDevResource(Call& call, CUcontext context, CUdevResource* resource,
                       CUdevResourceType type) {
  call.process();
  Require(context != nullptr, CUDA_ERROR_INVALID_CONTEXT, "the context is null");
  Describe(call, *FindContext(call, context), resource, type);
}

void GreenCtxGetDevResource(Call& call, CUgreenCtx green, CUdevResource* resource,
                            CUdevResourceType type) {
  Describe(call, *FindGreen(call, green), resource, type);
}

void StreamGetDevResource(Call& call, CUstream stream, CUdevResource* resource,
                          CUdevResourceType type) {
  const StreamPtr found = FindStream(call, stream);
  Require(type == CU_DEV_RESOURCE_TYPE_SM, CUDA_ERROR_INVALID_RESOURCE_TYPE,
          "a stream has only a resource of SMs");
  Describe(call, *found->context, resource, type);
}

void GreenCtxCreate(Call& call, CUgreenCtx* green, CUdevResourceDesc description, CUdevice device,
                    unsigned flags) {
  Process& process = call.process();
  RequireOutput(green);
  Require(flags == CU_GREEN_CTX_DEFAULT_STREAM, "the flags must be CU_GREEN_CTX_DEFAULT_STREAM");
  const auto context = std::make_shared<Context>();
  context->device = &FindDevice(call, device);
  context->resources = Provision(call, description, *context->device);
  context->parent = RetainPrimary(call, *context->device);
  try {
    ActivateContext(process, context);
  } catch (const Failure&) {
    ReleasePrimary(call, *context->device);
    throw;
  }
  *green = call.Hand(reinterpret_cast<CUgreenCtx>(context->handle));
}

void GreenCtxDestroy(Call& call, CUgreenCtx green) {
  const ContextPtr context = FindGreen(call, green);
  WaitUntilIdle(call, context);
  Require(context->alive, CUDA_ERROR_INVALID_CONTEXT,
          "the green context has already been destroyed");
  const auto is_its = [&](const auto& entry) { return entry.second->context == context; };
  if (std::ranges::any_of(call.process().streams.by_handle.all(), is_its)) {
    call.ReleasesEarly("destroyed a green context before its streams");
  }
  DeactivateContext(call.process(), *context);
  ReleasePrimary(call, *context->device);
}

void GreenCtxGetId(Call& call, CUgreenCtx green, unsigned long long* id) {
  const ContextPtr context = green != nullptr ? FindGreen(call, green) : CurrentContext(call);
  Require(context->is_green(), CUDA_ERROR_INVALID_CONTEXT, "the current context is not green");
  RequireOutput(id);
  *id = context->id;
}

void CtxFromGreenCtx(Call& call, CUcontext* context, CUgreenCtx green) {
  RequireOutput(context);
  const ContextPtr found = FindGreen(call, green);
  found->converted = true;
  *context = found->handle;
}

void GreenCtxStreamCreate(Call& call, CUstream* stream, CUgreenCtx green, unsigned flags,
                          int priority) {
  Process& process = call.process();
  const ContextPtr context = FindGreen(call, green);
  RequireOutput(stream);
  Require(flags == CU_STREAM_NON_BLOCKING, "the flags must be CU_STREAM_NON_BLOCKING");
  RequireUsable(*context);
  const StreamPtr made = NewStream(process, context, flags, priority);
  made->is_from_green_call = true;
  *stream = process.streams.by_handle.Add(made);
  call.Hand(*stream);
}

void GreenCtxRecordEvent(Call& call, CUgreenCtx green, CUevent event) {
  RecordContext(call, FindGreen(call, green), event);
}

void GreenCtxWaitEvent(Call& call, CUgreenCtx green, CUevent event) {
  MakeContextWait(call, FindGreen(call, green), event);
}

}  // namespace cuseam::model
