// The life of a context.

#include <bit>

#include "cuseam/driver/result_codes.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/contexts/lost_gpus.h"
#include "cuseam/fake_driver/model/streams/waiting.h"

namespace cuseam::model {
namespace {

// Measured on an H200. Most of it is local memory, which grows with the SMs.
std::uint64_t FootprintOf(const Device& device) {
  constexpr std::uint64_t kWith132Sms = 548995072;
  return kWith132Sms * device.model->sm_count() / 132;
}

// Takes a context's place on the GPU, as far as its compute mode allows, and its memory.
void Occupy(Process& process, const Device& device) {
  // A driver that does not know this error yet calls the device invalid.
  const bool knows_error = FindResultCode(CUDA_ERROR_DEVICE_UNAVAILABLE)->first_driver <=
                           process.machine.release.version;
  const CUresult unavailable =
      knows_error ? CUDA_ERROR_DEVICE_UNAVAILABLE : CUDA_ERROR_INVALID_DEVICE;
  const int mode = device.model->Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE);
  Require(mode != CU_COMPUTEMODE_PROHIBITED, unavailable,
          "the GPU's compute mode prohibits contexts");
  Accounts& accounts = process.memory.arena->accounts();
  Require(accounts.AddContext(device.gpu, mode != CU_COMPUTEMODE_DEFAULT), unavailable,
          "the GPU's compute mode is exclusive, and it has a context already");
  try {
    accounts.Charge(device.gpu, FootprintOf(device), device.model->memory);
  } catch (const Failure&) {
    accounts.RemoveContext(device.gpu);
    throw;
  }
}

}  // namespace

ContextPtr FindContext(Call& call, CUcontext handle) {
  Process& process = call.process();
  if (handle == nullptr) {
    const std::vector<ContextPtr>& stack = call.thread().context_stack;
    Require(!stack.empty(), CUDA_ERROR_INVALID_CONTEXT, "no context is current on this thread");
    return stack.back();
  }
  ContextPtr context = call.Find(process.contexts.by_handle, handle, CUDA_ERROR_INVALID_CONTEXT);
  Require(!context->is_green() || context->converted, CUDA_ERROR_INVALID_CONTEXT,
          "the handle is of a green context that cuCtxFromGreenCtx has not converted");
  return context;
}

void RequireNoFault(const Context& owner) {
  if (owner.sticky_error != CUDA_SUCCESS)
    Fail(owner.sticky_error, "the context has faulted: " + owner.sticky_reason);
}

void RequireUsable(Context& context) {
  Require(context.alive, CUDA_ERROR_CONTEXT_IS_DESTROYED,
          "the context has been destroyed or reset");
  RequireNoFault(context.owner());
}

ContextPtr CurrentContext(Call& call) {
  ContextPtr context = FindContext(call, nullptr);
  RequireUsable(*context);
  return context;
}

ContextPtr CurrentWideContext(Call& call) {
  ContextPtr context = CurrentContext(call);
  Require(context->api_version == Context::kCurrentApi, CUDA_ERROR_INVALID_CONTEXT,
          "the context is from the first revision of cuCtxCreate, and has 32-bit addresses");
  return context;
}

void RequireValidContextFlags(unsigned flags) {
  constexpr unsigned kKnown = 0xff;
  Require((flags & ~kKnown) == 0, "a context flag is unknown to this driver");
  Require(std::popcount(flags & CU_CTX_SCHED_MASK) <= 1,
          "the flags ask for more than one way of scheduling");
}

void ActivateContext(Process& process, const ContextPtr& context) {
  const Device& device = *context->device;
  Require(!process.instance.live_machine->HasLost(device.gpu), kGpuIsLost,
          "a fault rule lost the GPU");
  if (!context->is_green()) {
    Occupy(process, device);
    context->resources = WholeDevice(device.ordinal, *device.model);
  }
  context->id = ++process.contexts.ids_given;
  context->alive = true;
  context->default_stream =
      NewStream(process, context, context->is_green() ? CU_STREAM_NON_BLOCKING : 0);
  if (context->handle == nullptr) process.contexts.by_handle.Add(context);
}

void WaitUntilIdle(Call& call, const ContextPtr& context) {
  Scheduler& scheduler = call.process().scheduler;
  for (auto work = OutstandingWork(call.process(), *context); !work.empty();
       work = OutstandingWork(call.process(), *context)) {
    if (HasShutDown()) return;
    Await(call, scheduler.Add(work));
  }
  call.process().kernels.output.Flush();
}

void DeactivateContext(Process& process, Context& context) {
  process.graphs.TearDown(process, context);
  process.streams.TearDown(context);
  if (!context.is_green()) {
    process.kernels.TearDown(context);
    process.arrays.TearDown(context);
    process.memory.TearDown(process, context);
    process.memory.arena->accounts().Refund(context.device->gpu, FootprintOf(*context.device));
    process.memory.arena->accounts().RemoveContext(context.device->gpu);
  }
  process.contexts.TearDown(context);
}

}  // namespace cuseam::model
