// The names of CUresult values, which work with no driver and during process exit.
#ifndef CUSEAM_DRIVER_RESULT_CODES_H_
#define CUSEAM_DRIVER_RESULT_CODES_H_

#include <string>

#include "cuseam/driver/array_view.h"
#include "cuseam/driver/cuda_compat.h"

namespace cuseam {

struct ResultCode {
  int code;
  const char* name;
  int first_driver;  // Older drivers do not know the code.
  const char* description;
};

// Every code. Before C++20 it gives a range with data, size and indexing in place of a span.
#if __cplusplus >= 202002L
std::span<const ResultCode> ResultCodes();
#else
inline namespace cxx17 {
internal::ArrayView<ResultCode> ResultCodes();
}  // namespace cxx17
#endif

// Null for a code that no driver knows.
const ResultCode* FindResultCode(CUresult code);

// "CUDA_ERROR_OUT_OF_MEMORY", or "CUresult 12345".
std::string ResultName(CUresult code);

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_RESULT_CODES_H_
