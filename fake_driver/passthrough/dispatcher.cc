#include "cuseam/fake_driver/passthrough/dispatcher.h"

#include "cuseam/driver/library_errors.h"
#include "cuseam/driver/result_codes.h"
#include "cuseam/fake_driver/harness/runtime_twins.h"

namespace cuseam::passthrough {

Shortcut ShortcutOf(const RealFunction& function) {
  if (function.unavailable != nullptr) return Shortcut::kNone;
  switch (function.callee) {
    case Callee::k_cudaGetDevice:
    case Callee::k_cudaStreamGetCaptureInfo:
    case Callee::k_cudaStreamIsCapturing:
    case Callee::k_cuCtxGetCurrent:
    case Callee::k_cuCtxGetDevice:
    case Callee::k_cuDevicePrimaryCtxGetState:
      return Shortcut::kQuestion;
    case Callee::k_cuLaunchKernel:
      return Shortcut::kLaunch;
    case Callee::k_cudaLaunchKernel:
      return function.runtime->kernels() == nullptr ? Shortcut::kLaunch : Shortcut::kNone;
    default:
      return Shortcut::kNone;
  }
}

Dispatcher::OverDriver::OverDriver(std::unique_ptr<IDriver> opened, Dispatcher& of)
    : real(std::move(opened)),
      mask(*real, of.machine_.description.release, of.any_runtime_),
      handles(*real, of.watcher_.ledger()) {}

Dispatcher::Dispatcher(model::LiveMachine machine, bool any_runtime, OpenDriver open_driver)
    : machine_(std::move(machine)), any_runtime_(any_runtime), open_driver_(open_driver) {}

// Under no lock, since opening takes the loader's, which a caller in a constructor holds.
Dispatcher::OverDriver& Dispatcher::Driver() {
  if (OverDriver* known = driver_.load(std::memory_order_acquire)) return *known;
  Result<std::unique_ptr<IDriver>> real = open_driver_();
  if (!real) model::Fail(real.error().code, real.error().message);
  const int release = machine_.description.release.version;
  if ((*real)->Version() < release) {
    notices_.Tell(model::NoteKind::kIncomplete,
                  (*real)->Origin() + " is older than the release that it is to look like", "");
  }
  auto made = std::make_unique<OverDriver>(*std::move(real), *this);
  OverDriver* first = nullptr;
  return driver_.compare_exchange_strong(first, made.get()) ? *made.release() : *first;
}

std::optional<CUdevice> Dispatcher::DeviceOf(const RealFunction& function, const AnyCall& call) {
  if (function.index_of != nullptr) {
    void* gpu = ValueOf<void*>(call.DeviceArgument());
    unsigned index = 0;
    if (gpu == nullptr || function.index_of(gpu, &index) != CUDA_SUCCESS) return std::nullopt;
    return index;
  }
  if (function.runtime != nullptr) return function.runtime->CurrentDevice();
  CUdevice device = 0;
  if (Driver().real->CtxGetDevice(&device) != CUDA_SUCCESS) return std::nullopt;
  return device;
}

void Dispatcher::Admit(const RealFunction& function, const AnyCall& call,
                       internal::ArrayView<internal::Argument> arguments) {
  if (const model::Failure* unavailable = function.unavailable) {
    machine_.journal.Append(model::NoteKind::kRuntimeTooNew, unavailable->reason);
    model::Fail(unavailable->code, unavailable->reason);
  }
  Mask& mask = Driver().mask;
  // Its flags are not the driver's, which the runtime chooses to suit the release.
  if (function.callee != Callee::k_cudaGreenCtxCreate) mask.Admit(call);
  if (function.admit_converted != nullptr) function.admit_converted(mask, call);
  if (!function.kernel_index || !mask.images().are_tighter()) return;
  if (RegisteredKernels* kernels = function.runtime->kernels()) {
    kernels->Admit(ValueOf<const void*>(&arguments[*function.kernel_index]), call, mask.images(),
                   [&] { function.runtime->Start(); });
  }
}

void Dispatcher::Tell(const RealFunction& function, const model::Failure& refusal) {
  model::Attempt([&] {
    notices_.Refused(function.symbol, NameOfError(FactsOf(function.callee).library, refusal.code),
                     refusal.reason);
  });
}

CUresult Dispatcher::Call(const RealFunction& function,
                          internal::ArrayView<internal::Argument> arguments,
                          model::FunctionRef<void(CUresult&)> proceed) {
  const Callee callee = function.callee;
  const AnyCall call(callee, function.symbol, function.parameters, arguments);
  std::optional<model::WatchedCall> watched;
  CUresult result = CUDA_SUCCESS;
  const bool is_nvmls = FactsOf(callee).library == internal::ApiLibrary::kNvml;
  const std::optional<model::Failure> refusal = model::Attempt([&] {
    watched.emplace(is_nvmls ? nvml_watcher_ : watcher_, call,
                    callee == Callee::k_cuInit || callee == Callee::k_nvmlInit);
    const auto fault = watched->FindFault([&] { return DeviceOf(function, call); });
    if (fault) model::Fail(fault->code, fault->reason);
    if (is_nvmls) {
      proceed(result);
      const MachineDescription& description = machine_.description;
      if (result == CUDA_SUCCESS) AmendNvml(description.nvml.value_or(description.release), call);
      return;
    }
    const AnyCall as_twin(model::TwinOf(callee), function.symbol, function.parameters, arguments);
    Admit(function, as_twin, arguments);
    if (Handles::Concerns(callee)) {
      Driver().handles.Follow(call, arguments.empty() ? nullptr : arguments.data(),
                              watched->origin(), [&] { return proceed(result), result; });
    } else {
      proceed(result);
    }
    if (result == CUDA_SUCCESS) return Driver().mask.Amend(as_twin);
    if (callee == Callee::k_cuInit)
      machine_.journal.Append(model::NoteKind::kInitFailed, ResultName(result));
  });
  if (refusal) {
    result = refusal->code;
    Tell(function, *refusal);
  }
  if (function.runtime != nullptr) function.runtime->NoteResult(result, refusal.has_value());
  if (watched)
    model::Attempt([&] { watched->End(result, refusal ? std::string_view(refusal->reason) : ""); });
  return result;
}

}  // namespace cuseam::passthrough
