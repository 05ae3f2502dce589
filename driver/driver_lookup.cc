#include "cuseam/driver/driver_lookup.h"

#include <dlfcn.h>

#include <optional>

#include "cuseam/driver/result_codes.h"
#include "cuseam/driver/shared_library.h"
#include "cuseam/driver/version.h"

namespace cuseam::internal {
namespace {

constexpr int kFirstLookupVersion = 11030;
constexpr int kSecondLookupVersion = 12000;
constexpr int kRuntimeInsufficientDriver = 35;
constexpr char kInstallAdvice[] =
    "Install the NVIDIA driver, pass it into the container, or use 'cuseam run' for a fake one.";

tl::unexpected<Error> NotADriver(const std::string& message) {
  return tl::unexpected(Error{.kind = ErrorKind::kNoLibrary,
                              .code = CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND,
                              .message = message});
}

tl::unexpected<Error> CannotStart(const char* entry_point, const std::string& path, CUresult code) {
  Error error{.code = code,
              .message = entry_point + (" in " + path) + " failed with " + ResultName(code),
              .entry_point = entry_point};
  if (code == CUDA_ERROR_DEINITIALIZED) error.kind = ErrorKind::kProcessExiting;
  if (code == CUDA_ERROR_STUB_LIBRARY) {
    error.kind = ErrorKind::kStubLibrary;
    error.message = path +
                    " is the toolkit's link stub, not a driver. Take the 'stubs' directory out "
                    "of LD_LIBRARY_PATH and of the program's RPATH.";
  }
  return tl::unexpected(std::move(error));
}

// Python loads extension modules, and so their runtime, outside the global scope.
std::optional<void*> FindLoadedRuntime() {
  if (FindSymbol(RTLD_DEFAULT, "cudaRuntimeGetVersion") != nullptr) return RTLD_DEFAULT;
  for (const char* name : {"libcudart.so.13", "libcudart.so.12", "libcudart.so.11.0"}) {
    if (void* runtime = dlopen(name, RTLD_NOW | RTLD_NOLOAD)) return runtime;
  }
  return std::nullopt;
}

struct RuntimeAnswer {
  int error = 0;  // A cudaError_t.
  void* function = nullptr;
  int abi_version = kSecondLookupVersion;
};

// The runtime's unversioned call asks for its own version, so the ABI that it returns changes
// when the runtime is upgraded. cuGetProcAddress is the one name whose answer we can predict.
RuntimeAnswer AskForGetProcAddress(void* runtime) {
  using Flags = unsigned long long;
  constexpr char kName[] = "cuGetProcAddress";
  RuntimeAnswer answer;
  int status = 0;
  if (auto* versioned = FindFunction<int(const char*, void**, unsigned, Flags, int*)>(
          runtime, "cudaGetDriverEntryPointByVersion")) {
    answer.error = versioned(kName, &answer.function, kSecondLookupVersion, 0, &status);
  } else if (void* plain = FindSymbol(runtime, "cudaGetDriverEntryPoint")) {
    FindFunction<int(int*)>(runtime, "cudaRuntimeGetVersion")(&answer.abi_version);
    answer.error = answer.abi_version >= kSecondLookupVersion
                       ? reinterpret_cast<int (*)(const char*, void**, Flags, int*)>(plain)(
                             kName, &answer.function, 0, &status)
                       : reinterpret_cast<int (*)(const char*, void**, Flags)>(plain)(
                             kName, &answer.function, 0);
  }
  if (answer.error != 0 || status != 0) answer.function = nullptr;
  return answer;
}

tl::unexpected<Error> RuntimeFailed(int runtime_error) {
  const auto code = static_cast<CUresult>(runtime_error);  // The two enumerations share numbers.
  if (code == CUDA_ERROR_STUB_LIBRARY) {
    return CannotStart("cuGetProcAddress", "the libcuda that the CUDA runtime loaded", code);
  }
  if (runtime_error == 0) return NotADriver("the CUDA runtime does not offer cuGetProcAddress");
  const bool too_old = runtime_error == kRuntimeInsufficientDriver;
  return tl::unexpected(
      Error{.kind = too_old ? ErrorKind::kDriverTooOld : ErrorKind::kCallFailed,
            .code = code,
            .message = "the CUDA runtime could not reach the driver: " +
                       (too_old ? "it is missing, or of an older major version than the runtime"
                                : ResultName(code)),
            .entry_point = "cudaGetDriverEntryPoint"});
}

}  // namespace

Result<DriverLookup> DriverLookup::FromLibrary(const std::string& path) {
  CUSEAM_ASSIGN_OR_RETURN(void* library, LoadLibrary(path, kInstallAdvice));
  auto* get_version = FindFunction<CUresult(int*)>(library, "cuDriverGetVersion");
  if (get_version == nullptr) {
    return NotADriver(path + " is not a CUDA driver: it has no cuDriverGetVersion");
  }

  DriverLookup lookup;
  lookup.path_ = PathOfCode(reinterpret_cast<void*>(get_version));
  if (const CUresult code = get_version(&lookup.version_); code != CUDA_SUCCESS) {
    return CannotStart("cuDriverGetVersion", lookup.path_, code);
  }
  lookup.second_ = FindFunction<SecondRevision>(library, "cuGetProcAddress_v2");
  if (lookup.second_ != nullptr) return lookup;
  lookup.first_ = FindFunction<FirstRevision>(library, "cuGetProcAddress");
  if (lookup.first_ != nullptr) return lookup;
  if (lookup.version_ >= kFirstLookupVersion) {
    return NotADriver(lookup.path_ + " is not a complete driver: it has no cuGetProcAddress");
  }
  return tl::unexpected(Error{.kind = ErrorKind::kDriverTooOld,
                              .code = CUDA_ERROR_NOT_SUPPORTED,
                              .message = "cuGetProcAddress needs driver 11.3 (465); this is " +
                                         FormatVersion(lookup.version_),
                              .entry_point = "cuGetProcAddress",
                              .needed_version = kFirstLookupVersion,
                              .actual_version = lookup.version_});
}

Result<DriverLookup> DriverLookup::FromRuntime() {
  const std::optional<void*> runtime = FindLoadedRuntime();
  if (!runtime) {
    return NotADriver(
        "this process has no shared CUDA runtime loaded. RealDriver::Open needs none, and also "
        "works beside a static one.");
  }
  const RuntimeAnswer answer = AskForGetProcAddress(*runtime);
  if (answer.function == nullptr) return RuntimeFailed(answer.error);

  DriverLookup lookup;
  if (answer.abi_version >= kSecondLookupVersion) {
    lookup.second_ = reinterpret_cast<SecondRevision*>(answer.function);
  } else {
    lookup.first_ = reinterpret_cast<FirstRevision*>(answer.function);
  }
  lookup.path_ = PathOfCode(answer.function);
  lookup.version_ = kFirstLookupVersion;  // Until the driver can be asked.
  void* get_version = lookup.Find("cuDriverGetVersion", 2020, CU_GET_PROC_ADDRESS_DEFAULT);
  const CUresult code = get_version == nullptr
                            ? CUDA_ERROR_NOT_FOUND
                            : reinterpret_cast<CUresult (*)(int*)>(get_version)(&lookup.version_);
  if (code != CUDA_SUCCESS) return CannotStart("cuDriverGetVersion", lookup.path_, code);
  return lookup;
}

void* DriverLookup::Find(const char* name, int abi_version, cuuint64_t flags) const {
  // Asked for a version above its own, a 12.x driver gives an older ABI and a 13.x driver fails.
  if (abi_version > version_) return nullptr;
  void* function = nullptr;
  CUdriverProcAddressQueryResult status = CU_GET_PROC_ADDRESS_SUCCESS;
  const CUresult code = second_ != nullptr ? second_(name, &function, abi_version, flags, &status)
                                           : first_(name, &function, abi_version, flags);
  return code == CUDA_SUCCESS && status == CU_GET_PROC_ADDRESS_SUCCESS ? function : nullptr;
}

}  // namespace cuseam::internal
