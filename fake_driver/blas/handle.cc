// Handles, their settings, and the libraries' versions.

#include "cuseam/fake_driver/blas/handle.h"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/blas/numbers.h"

namespace cuseam::blas {
namespace {

using libraries::Check;
using libraries::Driver;

// Of the library that was loaded last: 120901 is 12.9.1.
std::atomic<int> library_version = 0;

struct Handles {
  std::mutex mutex;
  std::map<Handle*, std::unique_ptr<Handle>> live;
};

Handles& AllHandles() {
  static Handles& handles = *new Handles;
  return handles;
}

int AttributeOf(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  Check(Driver().DeviceGetAttribute(&value, attribute, device));
  return value;
}

// The documented workspace comes out of the GPU's memory, so a capture refuses it as on a GPU.
template <bool kHasWorkspace>
void Create(const Call& call, Handle** result) {
  call.RequireNotNull(result);
  auto handle = std::make_unique<Handle>();
  const std::optional<model::Failure> failure = model::Attempt([&] {
    model::Require(Driver().Version() / 1000 >= library_version / 10000,
                   "the driver's major version is below the library's");
    handle->device = libraries::UseContext().device;
    handle->architecture =
        AttributeOf(handle->device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
        AttributeOf(handle->device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    const std::size_t size = (handle->architecture >= 90 ? 32 : 4) * model::kMiB;
    if (kHasWorkspace) Check(Driver().MemAlloc(&handle->workspace, size));
  });
  if (failure) {
    const bool lacks_memory = failure->code == CUDA_ERROR_OUT_OF_MEMORY;
    Refuse(lacks_memory ? Status::kAllocFailed : Status::kNotInitialized, failure->reason);
  }
  const std::lock_guard lock(AllHandles().mutex);
  *result = handle.get();
  AllHandles().live.emplace(*result, std::move(handle));
}

void Destroy(const Call& call, Handle* handle) {
  // Freeing waits for the device. It fails only once the context or the driver has gone.
  if (const CUdeviceptr workspace = Find(call, handle).workspace)
    model::Attempt([&] { Check(Driver().MemFree(workspace)); });
  const std::lock_guard lock(AllHandles().mutex);
  AllHandles().live.erase(handle);
}

template <auto kMember, class T>
void Get(const Call& call, Handle* handle, T* value) {
  const Handle& found = Find(call, handle);
  Require(value != nullptr, "the pointer for the result is null");
  *value = found.*kMember;
}

template <int Handle::* kMember, int kLast>
void SetMode(const Call& call, Handle* handle, int mode) {
  Handle& found = Find(call, handle);
  Require(mode >= 0 && mode <= kLast, "the mode is unknown");
  found.*kMember = mode;
}

void SetMathMode(const Call& call, Handle* handle, int mode) {
  constexpr int kAllFlags = 31;
  Handle& found = Find(call, handle);
  Require((mode & ~kAllFlags) == 0, "the mode is unknown");
  found.math_mode = mode;
}

void SetSmCountTarget(const Call& call, Handle* handle, int count) {
  Handle& found = Find(call, handle);
  Require(
      count >= 0 && count <= AttributeOf(found.device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      "the count is negative, or more than the GPU has");
  found.sm_count_target = count;
}

void SetStream(const Call& call, Handle* handle, CUstream stream) {
  Find(call, handle).stream = stream;
}

// No kernel here needs one.
void SetWorkspace(const Call& call, Handle* handle, void* workspace, std::size_t /*size*/) {
  Find(call, handle);
  if (model::AddressOf(workspace) % 256 == 0) return;
  libraries::TellMisuse(
      call.name + std::string(" was given memory that is not aligned to 256 bytes"),
      "(cuBLAS documents that limit, and does not check it)");
}

void GetVersion(const Call& /*call*/, Handle* /*handle*/, int* version) {
  Require(version != nullptr, "the pointer for the result is null");
  *version = library_version;
}

void GetProperty(const Call& /*call*/, unsigned property, int* value) {
  const int parts[] = {library_version / 10000, library_version / 100 % 100, library_version % 100};
  Require(property < std::size(parts), "the property is unknown");
  Require(value != nullptr, "the pointer for the result is null");
  *value = parts[property];
}

}  // namespace

Handle& Find(const Call& call, Handle* handle) {
  if (handle == nullptr) Refuse(Status::kNotInitialized, "the handle is null");
  if (const std::lock_guard lock(AllHandles().mutex); AllHandles().live.contains(handle))
    return *handle;
  call.Misuse(Status::kNotInitialized, "was given a handle that is stale or is not its kind");
}

Scalar Handle::ScalarAt(const Call& call, const void* pointer, DataType type) const {
  call.RequireNotNull(pointer);
  if (pointer_mode == 0) return {Load(type, pointer)};
  return {.on_device = Matrix::Vector(pointer, type, 1, 1)};
}

void Handle::RequireItsDevice(const Call& call) const {
  if (libraries::UseContext().device == device) return;
  libraries::TellMisuse(call.name + std::string(" was given the handle of another device"),
                        "(on a GPU, some sizes then fault)");
}

extern "C" {
// Each shell calls it as it loads.
void CuseamAttachBlas(int version) { library_version = version; }

std::size_t cublasLtGetVersion() { return library_version; }
std::size_t cublasGetCudartVersion() { return library_version / 10000 * 1000UL; }
std::size_t cublasLtGetCudartVersion() { return cublasGetCudartVersion(); }
}

// clang-format off
CUSEAM_BLAS_EXPORT(cublasCreate_v2, Create<true>)
CUSEAM_BLAS_EXPORT(cublasLtCreate, Create<false>)
CUSEAM_BLAS_EXPORT(cublasDestroy_v2, Destroy)
CUSEAM_BLAS_EXPORT(cublasLtDestroy, Destroy)
CUSEAM_BLAS_EXPORT(cublasGetVersion_v2, GetVersion)
CUSEAM_BLAS_EXPORT(cublasGetProperty, GetProperty)
CUSEAM_BLAS_EXPORT(cublasLtGetProperty, GetProperty)
CUSEAM_BLAS_EXPORT(cublasSetWorkspace_v2, SetWorkspace)
CUSEAM_BLAS_EXPORT(cublasGetStream_v2, (Get<&Handle::stream, CUstream>))
CUSEAM_BLAS_EXPORT(cublasSetStream_v2, SetStream)
CUSEAM_BLAS_EXPORT(cublasGetPointerMode_v2, (Get<&Handle::pointer_mode, int>))
CUSEAM_BLAS_EXPORT(cublasSetPointerMode_v2, (SetMode<&Handle::pointer_mode, 1>))
CUSEAM_BLAS_EXPORT(cublasGetAtomicsMode, (Get<&Handle::atomics_mode, int>))
CUSEAM_BLAS_EXPORT(cublasSetAtomicsMode, (SetMode<&Handle::atomics_mode, 1>))
CUSEAM_BLAS_EXPORT(cublasGetEmulationStrategy, (Get<&Handle::emulation_strategy, int>))
CUSEAM_BLAS_EXPORT(cublasSetEmulationStrategy, (SetMode<&Handle::emulation_strategy, 2>))
CUSEAM_BLAS_EXPORT(cublasGetMathMode, (Get<&Handle::math_mode, int>))
CUSEAM_BLAS_EXPORT(cublasSetMathMode, SetMathMode)
CUSEAM_BLAS_EXPORT(cublasGetSmCountTarget, (Get<&Handle::sm_count_target, int>))
CUSEAM_BLAS_EXPORT(cublasSetSmCountTarget, SetSmCountTarget)
// clang-format on

}  // namespace cuseam::blas
