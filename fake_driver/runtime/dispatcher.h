// The door to the fake runtime. Its header is light, so that the C shells can include it.

#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_DISPATCHER_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_DISPATCHER_H_

#include "cuseam/fake_driver/model/dispatcher.h"
#include "cuseam/fake_driver/runtime/types.h"

namespace cuseam::runtime {

struct Binary;

// The runtime behind one loaded libcudart. It is never destroyed, and throws nothing.
class IRuntime {
 public:
#define CUSEAM_PREPEND_MODE(...) (StreamMode stream_mode __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_RUNTIME_ROW(symbol, function, parameters, arguments) \
  virtual CUresult symbol CUSEAM_PREPEND_MODE parameters = 0;
#include "cuseam/fake_driver/runtime/entry_points.inc"

  // For an export with no row.
  virtual CUresult Unlisted(const char* symbol) = 0;

  virtual CUresult PeekAtLastError() = 0;
  virtual CUresult GetLastError() = 0;
  virtual const char* ErrorName(CUresult error) = 0;
  virtual const char* ErrorString(CUresult error) = 0;

  // What nvcc's host code calls. Registering loads nothing, not even the driver.
  virtual Binary* RegisterBinary(const void* wrapper) noexcept = 0;
  virtual void RegisterKernel(Binary* binary, const void* host, const char* name) noexcept = 0;
  virtual void RegisterVariable(Binary* binary, const void* host, const char* name) noexcept = 0;
  virtual void RegisterManaged(Binary* binary, CUdeviceptr* pointer, const char* name) noexcept = 0;
  virtual void UnregisterBinary(Binary* binary) noexcept = 0;
  virtual CUresult SetManagedPointers(Binary* binary) = 0;
  virtual CUresult PushConfiguration(const LaunchConfig& config) = 0;
  virtual CUresult PopConfiguration(Extent* grid, Extent* block, size_t* shared,
                                    CUstream* stream) = 0;

 protected:
  ~IRuntime() = default;
};

struct LoadedDriver {
  model::ILibcuda* library = nullptr;
  CUresult error = CUDA_SUCCESS;  // Why there is none.
};

// `find_machine` is called at the first call, and `load` at the first that needs a driver.
IRuntime* NewRuntime(int release, LoadedDriver (*load)(), model::LiveMachine (*find_machine)());

}  // namespace cuseam::runtime

#endif  // CUSEAM_FAKE_DRIVER_RUNTIME_DISPATCHER_H_
