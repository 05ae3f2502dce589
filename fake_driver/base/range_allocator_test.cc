#include "cuseam/fake_driver/base/range_allocator.h"

#include <gmock/gmock.h>

namespace cuseam::model {
namespace {

TEST(RangeAllocator, TakesTheSmallestGapThatFits) {
  RangeAllocator ranges;
  ranges.AddRegion(0, 100);
  ASSERT_TRUE(ranges.AllocateAt(50, 40));
  EXPECT_EQ(ranges.Allocate(10), 90);
  EXPECT_EQ(ranges.Allocate(10), 0);
  EXPECT_EQ(ranges.Allocate(10, 16), 16);
  EXPECT_FALSE(ranges.AllocateAt(49, 2));
}

TEST(RangeAllocator, MergesWhatIsFreedButNeverTwoRegions) {
  RangeAllocator ranges;
  ranges.AddRegion(0, 30);
  ranges.AddRegion(30, 30);
  for (int start = 0; start < 60; start += 10) ASSERT_TRUE(ranges.AllocateAt(start, 10));
  for (const int start : {0, 20, 10, 30}) ranges.Free(start, 10);
  EXPECT_EQ(ranges.Allocate(31), std::nullopt);
  EXPECT_EQ(ranges.RemoveRegionIfFree(35), std::nullopt);
  EXPECT_EQ(ranges.RemoveRegionIfFree(25), 0);
  EXPECT_FALSE(ranges.Covers(25));
}

}  // namespace
}  // namespace cuseam::model
