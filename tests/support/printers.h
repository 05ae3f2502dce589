#ifndef CUSEAM_TESTS_SUPPORT_PRINTERS_H_
#define CUSEAM_TESTS_SUPPORT_PRINTERS_H_

#include "cuseam/fake_driver/testing/printers.h"

#define EXPECT_OK(call) EXPECT_EQ(call, CUDA_SUCCESS)
#define ASSERT_OK(call) ASSERT_EQ(call, CUDA_SUCCESS)

// EXPECT_ERROR(driver.MemFree(1), INVALID_VALUE)
#define EXPECT_ERROR(call, name) EXPECT_EQ(call, CUDA_ERROR_##name)

#endif  // CUSEAM_TESTS_SUPPORT_PRINTERS_H_
