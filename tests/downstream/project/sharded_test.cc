#include <gtest/gtest.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/real_driver.h"

TEST(Driver, SeesAGpu) {
  const auto driver = cuseam::ValueOrThrow(cuseam::RealDriver::Open());
  int count = 0;
  ASSERT_TRUE(cuseam::Initialize(*driver));
  EXPECT_EQ(driver->DeviceGetCount(&count), CUDA_SUCCESS);
  EXPECT_GT(count, 0);
}

TEST(Driver, HasGreenContextsFrom12_4) {
  const auto driver = cuseam::ValueOrThrow(cuseam::RealDriver::Open());
  EXPECT_EQ(driver->Supports(cuseam::EntryPoint::kGreenCtxCreate).has_value(),
            driver->Version() >= 12040);
}
