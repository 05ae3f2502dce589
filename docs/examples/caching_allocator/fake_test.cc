#include "cuseam/docs/examples/caching_allocator/caching_allocator.h"
#include "cuseam/driver/check.h"
#include "cuseam/fake_driver/testing/fixtures.h"
#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/fake_driver/testing/sweep.h"

using cuseam::ValueOrThrow;

using OnAnH100 = cuseam::FakeDriverTest;

TEST_F(OnAnH100, EmptiesItsCacheWhenMemoryRunsOut) {
  constexpr std::size_t kGiB = 1 << 30;
  UsePrimaryContext();
  CachingAllocator allocator(driver());
  allocator.Free(allocator.Allocate(50 * kGiB).value());
  EXPECT_THAT(allocator.Allocate(60 * kGiB), cuseam::Succeeds());
  EXPECT_THAT(allocator.Allocate(30 * kGiB), cuseam::FailsWith(CUDA_ERROR_OUT_OF_MEMORY));
}

TEST(CachingAllocator, SurvivesEveryFailure) {
  const auto scenario = [](cuseam::IDriver& driver) {
    ValueOrThrow(cuseam::Initialize(driver));
    auto primary = ValueOrThrow(cuseam::PrimaryContext::Retain(driver, 0));
    const auto scope = ValueOrThrow(cuseam::ScopedContext::Enter(driver, primary.get()));
    CachingAllocator allocator(driver);
    allocator.Free(ValueOrThrow(allocator.Allocate(256)));
    ValueOrThrow(allocator.Allocate(512));
  };
  EXPECT_TRUE(cuseam::FoundNothing(cuseam::Sweep(scenario)));
}

using OnEachRelease = cuseam::EachRelease;
CUSEAM_INSTANTIATE_FOR_RELEASES(OnEachRelease);

TEST_P(OnEachRelease, ReusesABlock) {
  UsePrimaryContext();
  CachingAllocator allocator(driver());
  const CUdeviceptr block = allocator.Allocate(256).value();
  allocator.Free(block);
  EXPECT_THAT(allocator.Allocate(256), cuseam::SucceedsWith(block));
}
