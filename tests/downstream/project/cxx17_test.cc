// The driver, the mock and green contexts, in a project that is still on C++17.

#include <gmock/gmock.h>

#include "cuseam/driver/faulty_driver.h"
#include "cuseam/driver/mock_driver.h"
#include "cuseam/driver/result_codes.h"
#include "cuseam/green_context/partition.h"
#include "scratch.h"

static_assert(__cplusplus == 201703L, "linking cuseam raised the standard");

TEST(Cxx17, AFaultReachesTheCaller) {
  testing::StrictMock<cuseam::MockDriver> mock;
  const auto rule = cuseam::ValueOrThrow(cuseam::FaultRule::Parse("cuMemAlloc=OUT_OF_MEMORY"));
  cuseam::FaultyDriver driver(mock, {rule});
  EXPECT_EQ(AllocateZeros(driver, 64).error().code, CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_NE(rule, cuseam::FaultRule());
  EXPECT_EQ(cuseam::ResultCodes()[0].name, std::string("CUDA_SUCCESS"));
}

TEST(Cxx17, AnOldDriverHasNoGreenContexts) {
  testing::NiceMock<cuseam::MockDriver> mock;
  mock.SetVersion(12020);
  ON_CALL(mock, DeviceGetCount).WillByDefault([](int* count) {
    *count = 1;
    return CUDA_SUCCESS;
  });
  const cuseam::Result<cuseam::Layout> layout = cuseam::PlanEqually({mock, 0}, 2);
  ASSERT_FALSE(layout);
  EXPECT_EQ(layout.error().needed_version, 12040);
}
