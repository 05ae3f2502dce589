// Internal: the errors of NVIDIA's libraries. Any of them travels as a CUresult.
#ifndef CUSEAM_DRIVER_LIBRARY_ERRORS_H_
#define CUSEAM_DRIVER_LIBRARY_ERRORS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "cuseam/driver/result.h"

namespace cuseam::internal {

enum class ApiLibrary : std::uint8_t { kCuda, kNvml, kRuntime, kNccl };

struct ErrorText {
  int code;
  int first_release;
  const char* name;
  const char* description;
};

// Null for a code that the library, or that release of it, does not know.
const ErrorText* FindRuntimeError(int code, int release);
const ErrorText* FindNvmlError(int code);
const ErrorText* FindNcclError(int code);

// "CUDA_ERROR_OUT_OF_MEMORY", "NVML_ERROR_MEMORY" or "cudaErrorMemoryAllocation".
std::string NameOfError(ApiLibrary library, CUresult code);

// The same as a fault rule has it: "OUT_OF_MEMORY", "MEMORY" or "cudaErrorMemoryAllocation".
std::string ShortNameOfError(ApiLibrary library, CUresult code);

// Takes a number, or a name with or without its prefix, in any case. The runtime also takes the
// driver's name for an error that they share.
Result<CUresult> ParseError(ApiLibrary library, std::string_view text);

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_LIBRARY_ERRORS_H_
