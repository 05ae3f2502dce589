#include "cuseam/docs/examples/caching_allocator/caching_allocator.h"
#include "cuseam/driver/mock_driver.h"
#include "cuseam/fake_driver/testing/matchers.h"

using testing::DoAll;
using testing::Return;
using testing::SetArgPointee;

TEST(CachingAllocator, AsksTheDriverOnceForABlockThatItReuses) {
  testing::StrictMock<cuseam::MockDriver> driver;
  EXPECT_CALL(driver, MemAlloc(testing::_, 256))
      .WillOnce(DoAll(SetArgPointee<0>(0x1000), Return(CUDA_SUCCESS)));
  EXPECT_CALL(driver, MemFree(0x1000));

  CachingAllocator allocator(driver);
  allocator.Free(allocator.Allocate(256).value());
  EXPECT_THAT(allocator.Allocate(256), cuseam::SucceedsWith(0x1000));
}
