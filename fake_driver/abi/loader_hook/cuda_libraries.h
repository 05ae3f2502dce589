// Tells the three libraries that the mask covers, by the name that an object has or asks for.
#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_CUDA_LIBRARIES_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_CUDA_LIBRARIES_H_

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/loader_hook/loaded_object.h"

namespace cuseam::abi {

enum class CudaLibrary { kNone, kDriver, kNvml, kRuntime };

inline CudaLibrary CudaLibraryNamed(const char* path) {
  const char* name = FileName(path);
  if (After(name, kLibcuda.library) != nullptr) return CudaLibrary::kDriver;
  if (After(name, kLibnvml.library) != nullptr) return CudaLibrary::kNvml;
  // Wheels add a hash.
  const bool is_runtime =
      After(name, "libcudart.") != nullptr || After(name, "libcudart-") != nullptr;
  return is_runtime ? CudaLibrary::kRuntime : CudaLibrary::kNone;
}

inline CudaLibrary CudaLibraryOf(const link_map& object) {
  return CudaLibraryNamed(*SonameOf(object) != '\0' ? SonameOf(object) : object.l_name);
}

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_CUDA_LIBRARIES_H_
