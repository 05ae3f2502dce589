#include "cuseam/fake_driver/passthrough/dated_handles.h"

#include <span>

#include "cuseam/fake_driver/harness/dated_arguments.h"
#include "cuseam/fake_driver/profiles/behaviours.h"

namespace cuseam::passthrough {
namespace {

void Needs(const behaviour::Behaviour& dated, int release, CUresult otherwise) {
  if (dated.IsIn(release)) return;
  model::Fail(otherwise,
              model::NewerArgument{dated.summary, dated.first_release, otherwise}.Refusal().reason);
}

}  // namespace

void DatedHandles::Admit(const AnyCall& call) {
  switch (call.callee()) {
    case Callee::k_cuStreamGetCtx:
      if (const std::lock_guard lock(mutex_);
          call.ArgumentNamed("green") == nullptr &&
          green_streams_.contains(ValueOf<CUstream>(call, "stream"))) {
        Needs(behaviour::kFirstStreamGetCtxTakesGreenStreams, release_, CUDA_ERROR_NOT_SUPPORTED);
      }
      return;
    case Callee::k_cuOccupancyAvailableDynamicSMemPerBlock:
    case Callee::k_cuOccupancyMaxActiveBlocksPerMultiprocessor:
    case Callee::k_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags:
    case Callee::k_cuOccupancyMaxActiveClusters:
    case Callee::k_cuOccupancyMaxPotentialBlockSize:
    case Callee::k_cuOccupancyMaxPotentialBlockSizeWithFlags:
    case Callee::k_cuOccupancyMaxPotentialClusterSize:
      if (const std::lock_guard lock(mutex_);
          kernels_.contains(ValueOf<const void*>(call, "function"))) {
        Needs(behaviour::kOccupancyOfKernels, release_, CUDA_ERROR_INVALID_HANDLE);
      }
      return;
    default:
      return;
  }
}

void DatedHandles::NoteSuccess(const AnyCall& call) {
  switch (call.callee()) {
    case Callee::k_cuGreenCtxStreamCreate: {
      const std::lock_guard lock(mutex_);
      green_streams_.insert(*ValueOf<CUstream*>(call, "stream"));
      return;
    }
    // However a green stream went, its handle matters only once another has it.
    case Callee::k_cuStreamCreate:
    case Callee::k_cuStreamCreateWithPriority: {
      const std::lock_guard lock(mutex_);
      green_streams_.erase(*ValueOf<CUstream*>(call, "stream"));
      return;
    }
    case Callee::k_cuLibraryGetKernel:
      if (const auto* kernel = call.Find<CUkernel*>("CUkernel* kernel"))
        NoteKernels(call, *kernel, 1);
      return;
    case Callee::k_cuLibraryEnumerateKernels:
      return NoteKernels(call, ValueOf<CUkernel*>(call, "kernels"),
                         ValueOf<unsigned>(call, "count"));
    case Callee::k_cuLibraryUnload: {
      const auto library = ValueOf<CUlibrary>(call, "library");
      const std::lock_guard lock(mutex_);
      std::erase_if(kernels_, [&](const auto& it) { return it.second == library; });
      return;
    }
    default:
      return;
  }
}

void DatedHandles::NoteKernels(const AnyCall& call, const CUkernel* kernels, std::size_t count) {
  if (kernels == nullptr || behaviour::kOccupancyOfKernels.IsIn(release_)) return;
  const std::lock_guard lock(mutex_);
  for (CUkernel kernel : std::span(kernels, count)) {
    if (kernel != nullptr) kernels_[kernel] = ValueOf<CUlibrary>(call, "library");
  }
}

}  // namespace cuseam::passthrough
