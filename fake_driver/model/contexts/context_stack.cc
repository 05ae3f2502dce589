// Creating and destroying contexts, and each thread's stack of them.

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

void CtxCreate(Call& call, CUcontext* context, unsigned flags, CUdevice device) {
  Process& process = call.process();
  RequireOutput(context);
  const auto created = std::make_shared<Context>();
  created->device = &FindDevice(call, device);
  RequireValidContextFlags(flags);
  created->flags = flags;
  ActivateContext(process, created);
  call.thread().context_stack.push_back(created);
  *context = call.Hand(created->handle);
}

void CtxCreateV1(Call& call, CUcontext* context, unsigned flags, CUdevice device) {
  CtxCreate(call, context, flags, device);
  CurrentContext(call)->api_version = Context::kNarrowApi;
}

// Execution affinity needs MPS, which no fake machine runs.
void CtxCreateV3(Call& call, CUcontext* context, CUexecAffinityParam* affinities, int count,
                 unsigned flags, CUdevice device) {
  call.process();
  Require(count >= 0, "the count of affinities is negative");
  Require(count == 0 || affinities != nullptr, "the array of affinities is null");
  Require(count > 0 || affinities == nullptr || !call.Has(behaviour::kEmptyAffinitiesAreRefused),
          "an array of affinities is given, and its count is 0");
  Require(count == 0, CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY,
          "execution affinity needs MPS, which the machine does not run");
  CtxCreate(call, context, flags, device);
}

void CtxCreateV4(Call& call, CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
                 CUdevice device) {
  const CUctxCreateParams given = parameters != nullptr ? *parameters : CUctxCreateParams{};
  if (given.cigParams != nullptr) call.NotModelled("CUDA in Graphics");
  CtxCreateV3(call, context, given.execAffinityParams, given.numExecAffinityParams, flags, device);
}

// Wherever else it is on a stack, it stays, and gives CUDA_ERROR_CONTEXT_IS_DESTROYED.
void CtxDestroy(Call& call, CUcontext context) {
  Process& process = call.process();
  Require(context != nullptr, "the context is null");
  const ContextPtr found = FindContext(call, context);
  Require(!found->is_primary(), CUDA_ERROR_INVALID_CONTEXT,
          "a primary context is released, not destroyed");
  Require(!found->is_green(), CUDA_ERROR_INVALID_CONTEXT,
          "a green context is destroyed by cuGreenCtxDestroy");
  WaitUntilIdle(call, found);
  Require(found->alive, CUDA_ERROR_INVALID_CONTEXT, "the context has already been destroyed");
  DeactivateContext(process, *found);
  std::vector<ContextPtr>& stack = call.thread().context_stack;
  if (!stack.empty() && stack.back() == found) stack.pop_back();
}

void CtxDestroyV1(Call& call, CUcontext context) { CtxDestroy(call, context); }

void CtxAttach(Call& call, CUcontext* context, unsigned flags) {
  const ContextPtr current = CurrentContext(call);
  RequireOutput(context);
  RequireNoFlags(flags);
  ++current->attachments;
  *context = current->handle;
}

void CtxDetach(Call& call, CUcontext context) {
  const ContextPtr current = FindContext(call, nullptr);
  Require(current->handle == context, CUDA_ERROR_INVALID_CONTEXT,
          "the context is not the current one");
  if (current->attachments == 0) return CtxDestroy(call, context);
  --current->attachments;
}

void CtxPushCurrent(Call& call, CUcontext context) {
  call.process();
  Require(context != nullptr, "the context is null");
  call.thread().context_stack.push_back(FindContext(call, context));
}

void CtxPushCurrentV1(Call& call, CUcontext context) {
  call.process();
  Require(context != nullptr, "the context is null");
  Require(FindContext(call, context)->api_version == Context::kNarrowApi,
          CUDA_ERROR_INVALID_CONTEXT,
          "the first revision takes only a context from the first revision of cuCtxCreate");
  CtxPushCurrent(call, context);
}

void CtxPopCurrent(Call& call, CUcontext* context) {
  SetIfWanted(context, FindContext(call, nullptr)->handle);
  call.thread().context_stack.pop_back();
}

void CtxPopCurrentV1(Call& call, CUcontext* context) { CtxPopCurrent(call, context); }

// Replaces the top of the stack. Null pops it.
void CtxSetCurrent(Call& call, CUcontext context) {
  call.process();
  const ContextPtr found = context != nullptr ? FindContext(call, context) : nullptr;
  std::vector<ContextPtr>& stack = call.thread().context_stack;
  if (!stack.empty()) stack.pop_back();
  if (found != nullptr) stack.push_back(found);
}

void CtxGetCurrent(Call& call, CUcontext* context) {
  call.process();
  RequireOutput(context);
  const std::vector<ContextPtr>& stack = call.thread().context_stack;
  *context = stack.empty() ? nullptr : stack.back()->handle;
}

}  // namespace cuseam::model
