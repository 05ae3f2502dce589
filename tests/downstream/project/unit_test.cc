// With the mock, and with the fake in process.

#include <gmock/gmock.h>

#include "cuseam/driver/mock_driver.h"
#include "cuseam/fake_driver/testing/fixtures.h"
#include "cuseam/fake_driver/testing/matchers.h"
#include "scratch.h"

using Scratch = cuseam::FakeDriverTest;

TEST_F(Scratch, FreesTheMemoryIfItCannotBeCleared) {
  UsePrimaryContext();
  testing::NiceMock<cuseam::MockDriver> mock;
  mock.DelegateTo(driver());
  EXPECT_CALL(mock, MemsetD8).WillOnce(testing::Return(CUDA_ERROR_LAUNCH_FAILED));
  EXPECT_CALL(mock, MemFree);
  EXPECT_THAT(AllocateZeros(mock, 64), cuseam::FailsWith(CUDA_ERROR_LAUNCH_FAILED));
}
