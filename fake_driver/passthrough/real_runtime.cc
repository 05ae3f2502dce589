#include "cuseam/fake_driver/passthrough/real_runtime.h"

#include <algorithm>
#include <utility>

#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/harness/gate.h"
#include "cuseam/fake_driver/harness/runtime_twins.h"

namespace cuseam::passthrough {

RealRuntime::RealRuntime(const model::LiveMachine& machine, bool any_runtime, int major,
                         Functions functions)
    : machine_(machine),
      any_runtime_(any_runtime),
      major_(major),
      is_newer_(major > machine.description.release.version / 1000),
      functions_(functions) {}

int RealRuntime::Release() const {
  int release = major_ * 1000;
  functions_.get_version(&release);
  return release;
}

CUresult RealRuntime::Start() const {
  int count = 0;
  return functions_.get_device_count(&count);
}

std::optional<CUdevice> RealRuntime::CurrentDevice() const {
  int device = 0;
  return functions_.get_device(&device) == CUDA_SUCCESS ? std::optional(device) : std::nullopt;
}

std::optional<model::Failure> RealRuntime::WhyUnavailable(Callee callee, const char* needs) const {
  constexpr auto kCallRequiresNewerDriver = static_cast<CUresult>(36);
  if (callee == Callee::k_cudaRuntimeGetVersion || callee == Callee::k_cudaDriverGetVersion)
    return std::nullopt;
  const auto needs_driver = [&](int version) {
    return "runtime " + FormatVersion(Release()) + " needs driver " + FormatVersion(version) +
           " or later";
  };
  if (is_too_new()) return model::Failure{kInsufficientDriver, needs_driver(major_ * 1000)};

  // A runtime of the release's own major version would have called an older revision.
  const std::span<const internal::Export> candidates =
      needs != nullptr && !is_newer_ ? std::span(internal::FindExport(needs), 1)
                                     : internal::RevisionsOf(FactsOf(model::TwinOf(callee)).name);
  const auto passes = [&](const internal::Export& it) {
    return model::PassesGate(machine_.description, it);
  };
  if (candidates.empty() || std::ranges::any_of(candidates, passes)) return std::nullopt;
  const internal::Export& first = std::ranges::min(candidates, {}, &internal::Export::first_driver);
  const std::string name = FactsOf(callee).name;
  return model::Failure{kCallRequiresNewerDriver,
                        first.IsIn(machine_.description.release.version)
                            ? name + " needs " + std::string(first.name) + ", which is hidden"
                            : name + " of " + needs_driver(first.first_driver)};
}

// A process may have a runtime of each major version.
CUresult& RealRuntime::MasksError() const {
  thread_local CUresult errors[2];
  return errors[major_ % 2];
}

void RealRuntime::NoteResult(CUresult result, bool is_the_masks) const {
  if (result == CUDA_SUCCESS || result == CUDA_ERROR_NOT_READY) return;
  MasksError() = is_the_masks ? result : CUDA_SUCCESS;
}

CUresult RealRuntime::PeekAtLastError() const {
  if (is_too_new()) return kInsufficientDriver;
  return MasksError() != CUDA_SUCCESS ? MasksError() : functions_.peek_at_last_error();
}

CUresult RealRuntime::GetLastError() const {
  if (is_too_new()) return kInsufficientDriver;
  const CUresult its_own = functions_.get_last_error();
  const CUresult masks = std::exchange(MasksError(), CUDA_SUCCESS);
  return masks != CUDA_SUCCESS ? masks : its_own;
}

}  // namespace cuseam::passthrough
