#include <algorithm>
#include <cstring>

#include "cuseam/fake_driver/abi/mask/wrappers.h"
#include "cuseam/fake_driver/harness/lookup.h"
#include "cuseam/fake_driver/model/dispatcher.h"  // For the types in its tables.
#include "cuseam/fake_driver/runtime/types.h"

namespace cuseam::abi {
namespace {

using namespace runtime;  // NOLINT(google-build-using-namespace): its table names its types so.
using passthrough::RealRuntime;

// The driver's export behind each of its methods.
#define CUSEAM_ROW(method, name, version, symbol, ...) \
  [[maybe_unused]] constexpr char kExportOf##method[] = #symbol;
#define CUSEAM_STREAM_ROW(method, name, version, symbol, ...) \
  [[maybe_unused]] constexpr char kExportOf##method[] = #symbol;
#include "cuseam/fake_driver/model/all_entry_points.inc"

// The same, for the later revisions whose rows name no method.
constexpr std::pair<std::string_view, const char*> kLaterRevisions[] = {
    {"cudaEventElapsedTime_v2", "cuEventElapsedTime_v2"},
    {"cudaGraphAddNode_v2", "cuGraphAddNode_v2"}};

// These give no error, or none that anybody reads.
bool NeedsNoDriver(std::string_view symbol) {
  return symbol.starts_with("__cuda") || symbol == "cudaGetErrorName" ||
         symbol == "cudaGetErrorString" || symbol == "cudaCreateChannelDesc";
}

void AdmitLaunchAttributes(passthrough::Mask& mask, const internal::AnyCall& call) {
  const auto* runtimes = passthrough::ValueOf<const LaunchConfig*>(call, "config");
  if (runtimes == nullptr) return;
  const CUlaunchConfig drivers{.attrs = runtimes->attributes,
                               .numAttrs = runtimes->attribute_count};
  const CUlaunchConfig* const config = &drivers;
  mask.Admit({call.callee(), call.symbol(), "(const CUlaunchConfig* config)",
              internal::PackArguments(config)});
}

CUresult RefuseForAge() { return passthrough::kInsufficientDriver; }

// The functions that do more than a wrapper does. A process may have a runtime of each major
// version.
template <int kMajor>
struct Own {
  static inline RealRuntime* runtime = nullptr;
  static inline void** (*register_binary)(void*) = nullptr;
  static inline void (*unregister_binary)(void**) = nullptr;
  static inline void (*register_kernel)(void**, const void*, char*, const char*, int, void*, void*,
                                        void*, void*, int*) = nullptr;
  static inline CUresult (*get_kernel)(const void**, const void*) = nullptr;

  static CUresult PeekAtLastError() { return runtime->PeekAtLastError(); }
  static CUresult GetLastError() { return runtime->GetLastError(); }

  template <StreamMode kMode>
  static CUresult LookUpByVersion(const char* name, void** function, unsigned version,
                                  unsigned long long flags,
                                  CUdriverProcAddressQueryResult* status) {
    if (const CUresult error = runtime->Start(); error != CUDA_SUCCESS) return error;
    void* const* addresses = MaskedDriverAddresses();
    if (addresses == nullptr) return passthrough::kInsufficientDriver;
    if (flags == CU_GET_PROC_ADDRESS_DEFAULT && kMode == StreamMode::kPerThread)
      flags = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
    const CUresult result =
        model::LookUpWithStatus(TheDispatcher().machine(), addresses,
                                {name, function, static_cast<int>(version), flags}, status);
    // Thrown, so that the dispatcher keeps it as the last error.
    model::Require(result == CUDA_SUCCESS, result, "the driver refuses the lookup");
    return result;
  }

  template <StreamMode kMode>
  static CUresult LookUp(const char* name, void** function, unsigned long long flags,
                         CUdriverProcAddressQueryResult* status) {
    return LookUpByVersion<kMode>(name, function, runtime->Release(), flags, status);
  }

  // nvcc's hooks, from the toolkit's crt/host_runtime.h.
  static void** RegisterBinary(void* wrapper) {
    void** binary = register_binary(wrapper);
    model::Attempt([&] { runtime->kernels()->AddBinary(static_cast<void*>(binary), wrapper); });
    return binary;
  }

  static void UnregisterBinary(void** binary) {
    runtime->kernels()->RemoveBinary(static_cast<void*>(binary));
    unregister_binary(binary);
  }

  static void RegisterKernel(void** binary, const void* kernel, char* device_function,
                             const char* name, int thread_limit, void* thread, void* block,
                             void* block_size, void* grid_size, int* warp_size) {
    register_kernel(binary, kernel, device_function, name, thread_limit, thread, block, block_size,
                    grid_size, warp_size);
    model::Attempt(
        [&] { runtime->kernels()->AddKernel(static_cast<void*>(binary), kernel, name); });
  }

  static CUresult GetKernel(const void** handle, const void* kernel) {
    const CUresult result = get_kernel(handle, kernel);
    if (result == CUDA_SUCCESS)
      model::Attempt([&] { runtime->kernels()->AddAlias(kernel, *handle); });
    return result;
  }
};

class Masking {
 public:
  Masking(const Symbols& real, int major) : real_(real), masked_(real) {
    RealRuntime::Functions functions{};
    Find("cudaRuntimeGetVersion", functions.get_version);
    Find("cudaGetDeviceCount", functions.get_device_count);
    Find("cudaGetDevice", functions.get_device);
    Find("cudaPeekAtLastError", functions.peek_at_last_error);
    Find("cudaGetLastError", functions.get_last_error);
    runtime_ =
        new RealRuntime(TheDispatcher().machine(), TheDispatcher().any_runtime(), major, functions);
  }

  // `needs` is as RealRuntime::WhyUnavailable takes it.
  void Wrap(const Wrapper& wrapper, const char* needs) {
    passthrough::RealFunction& function = *wrapper.function;
    if (!real_.contains(function.symbol)) return;
    for (const auto& [symbol, drivers] : kLaterRevisions) {
      if (symbol == function.symbol) needs = drivers;
    }
    function.runtime = runtime_;
    const char* parameters = function.parameters;
    if (const char* kernel = std::strstr(parameters, "const void* kernel"))
      function.kernel_index = std::count(parameters, kernel, ',');
    if (std::strstr(parameters, "const LaunchConfig* config") != nullptr)
      function.admit_converted = AdmitLaunchAttributes;
    if (auto failure = runtime_->WhyUnavailable(function.callee, needs))
      function.unavailable = new model::Failure(*std::move(failure));
    Substitute(masked_, wrapper);
    wrapped_[function.symbol] = &function;
  }

  // A function has one of the two suffixes at most.
  void WrapPerThread(const Wrapper& wrapper, const char* needs, const char* synchronous) {
    if (!real_.contains(wrapper.function->symbol)) wrapper.function->symbol = synchronous;
    Wrap(wrapper, needs);
  }

  template <class Its>
  Symbols Finish() {
    Its::runtime = runtime_;
    for (auto& [symbol, address] : masked_) {
      if (runtime_->is_too_new() && !wrapped_.contains(symbol) && !NeedsNoDriver(symbol))
        address = reinterpret_cast<void*>(RefuseForAge);
    }
    Replace("cudaPeekAtLastError", Its::PeekAtLastError);
    Replace("cudaGetLastError", Its::GetLastError);
    using enum StreamMode;
    Answer("cudaGetDriverEntryPoint", Its::template LookUp<kLegacy>);
    Answer("cudaGetDriverEntryPoint_ptsz", Its::template LookUp<kPerThread>);
    Answer("cudaGetDriverEntryPointByVersion", Its::template LookUpByVersion<kLegacy>);
    Answer("cudaGetDriverEntryPointByVersion_ptsz", Its::template LookUpByVersion<kPerThread>);
    if (runtime_->kernels() != nullptr) {
      Replace("__cudaRegisterFatBinary", Its::RegisterBinary, &Its::register_binary);
      Replace("__cudaUnregisterFatBinary", Its::UnregisterBinary, &Its::unregister_binary);
      Replace("__cudaRegisterFunction", Its::RegisterKernel, &Its::register_kernel);
      Replace("__cudaGetKernel", Its::GetKernel, &Its::get_kernel);
    }
    return std::move(masked_);
  }

 private:
  template <class Function>
  void Find(const char* symbol, Function*& real) const {
    real = reinterpret_cast<Function*>(real_.at(symbol));
  }

  template <class Function>
  void Replace(const char* symbol, Function* own, Function** real = nullptr) {
    if (!real_.contains(symbol)) return;
    if (real != nullptr) Find(symbol, *real);
    masked_[symbol] = reinterpret_cast<void*>(own);
  }

  // Its wrapper stays, and calls `own` in place of the real function.
  template <class Function>
  void Answer(const char* symbol, Function* own) {
    if (wrapped_.contains(symbol)) wrapped_[symbol]->address = reinterpret_cast<void*>(own);
  }

  const Symbols& real_;
  Symbols masked_;
  std::unordered_map<std::string_view, passthrough::RealFunction*> wrapped_;
  RealRuntime* runtime_;
};

}  // namespace

Symbols MaskRuntime12(const Symbols& real) {
  Masking masking(real, 12);
#define CUSEAM_RUNTIME_MAJOR 12
#include "cuseam/fake_driver/abi/mask/runtime_rows.inc"
  return masking.Finish<Own<12>>();
}

Symbols MaskRuntime13(const Symbols& real) {
  Masking masking(real, 13);
#define CUSEAM_RUNTIME_MAJOR 13
#include "cuseam/fake_driver/abi/mask/runtime_rows.inc"
  return masking.Finish<Own<13>>();
}

}  // namespace cuseam::abi
