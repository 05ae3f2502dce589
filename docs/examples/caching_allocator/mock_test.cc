#include "cuseam/docs/examples/caching_allocator/caching_allocator.h"
#include "cuseam/driver/check.h"
#include "cuseam/driver/mock_driver.h"
#include "cuseam/fake_driver/fake_driver.h"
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

TEST(CachingAllocator, RetriesOnceItsCacheIsEmpty) {
  const auto fake = cuseam::ValueOrThrow(cuseam::FakeDriver::Create("12.8"));
  testing::NiceMock<cuseam::MockDriver> driver;
  driver.DelegateTo(*fake);
  cuseam::ValueOrThrow(cuseam::Initialize(driver));
  auto primary = cuseam::ValueOrThrow(cuseam::PrimaryContext::Retain(driver, 0));
  const auto scope = cuseam::ValueOrThrow(cuseam::ScopedContext::Enter(driver, primary.get()));

  CachingAllocator allocator(driver);
  allocator.Free(allocator.Allocate(256).value());
  EXPECT_CALL(driver, MemAlloc(testing::_, 512))
      .WillOnce(Return(CUDA_ERROR_OUT_OF_MEMORY))
      .WillOnce(testing::DoDefault());
  EXPECT_THAT(allocator.Allocate(512), cuseam::Succeeds());
}
