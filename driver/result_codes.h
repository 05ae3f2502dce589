// The names of CUresult values, which work with no driver and during process exit.
#ifndef CUSEAM_DRIVER_RESULT_CODES_H_
#define CUSEAM_DRIVER_RESULT_CODES_H_

#include <span>
#include <string>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam {

struct ResultCode {
  int code;
  const char* name;
  int first_driver;  // Older drivers do not know the code.
  const char* description;
};

std::span<const ResultCode> ResultCodes();

// Null for a code that no driver knows.
const ResultCode* FindResultCode(CUresult code);

// "CUDA_ERROR_OUT_OF_MEMORY", or "CUresult 12345".
std::string ResultName(CUresult code);

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_RESULT_CODES_H_
