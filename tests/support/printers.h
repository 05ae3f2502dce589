// Makes GoogleTest print CUDA_ERROR_OUT_OF_MEMORY and not 2.
#ifndef CUSEAM_TESTS_SUPPORT_PRINTERS_H_
#define CUSEAM_TESTS_SUPPORT_PRINTERS_H_

#include <ostream>

#include "cuseam/driver/result_codes.h"

inline void PrintTo(CUresult code, std::ostream* out) { *out << cuseam::ResultName(code); }

#define EXPECT_OK(call) EXPECT_EQ(call, CUDA_SUCCESS)
#define ASSERT_OK(call) ASSERT_EQ(call, CUDA_SUCCESS)

// EXPECT_ERROR(driver.MemFree(1), INVALID_VALUE)
#define EXPECT_ERROR(call, name) EXPECT_EQ(call, CUDA_ERROR_##name)

#endif  // CUSEAM_TESTS_SUPPORT_PRINTERS_H_
