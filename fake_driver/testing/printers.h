// Makes GoogleTest print CUDA_ERROR_OUT_OF_MEMORY and not 2, and the like for cuseam's types.
// Include it in every file of a test that compares them.

#ifndef CUSEAM_FAKE_DRIVER_TESTING_PRINTERS_H_
#define CUSEAM_FAKE_DRIVER_TESTING_PRINTERS_H_

#include <ostream>

#include <gtest/gtest.h>

#include "cuseam/driver/entry_point.h"
#include "cuseam/driver/result.h"
#include "cuseam/driver/result_codes.h"

inline void PrintTo(CUresult code, std::ostream* out) { *out << cuseam::ResultName(code); }

namespace cuseam {

inline void PrintTo(EntryPoint entry, std::ostream* out) { *out << InfoOf(entry).name; }
void PrintTo(ErrorKind kind, std::ostream* out);

template <class T>
void PrintTo(const Result<T>& result, std::ostream* out) {
  if (!result) {
    *out << "the error \"" << result.error() << '"';
  } else if constexpr (std::is_void_v<T>) {
    *out << "success";
  } else {
    *out << "success with " << ::testing::PrintToString(*result);
  }
}

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_TESTING_PRINTERS_H_
