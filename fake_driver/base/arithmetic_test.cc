#include "cuseam/fake_driver/base/arithmetic.h"

#include <gmock/gmock.h>

namespace cuseam::model {
namespace {

TEST(Arithmetic, ARangeThatWrapsDoesNotFit) {
  EXPECT_TRUE(Fits(8, 0, 8));
  EXPECT_FALSE(Fits(8, 1, 8));
  EXPECT_FALSE(Fits(2, SIZE_MAX, 8));
}

TEST(Arithmetic, AnOverflowIsAnInvalidValue) {
  EXPECT_EQ(CheckedSize(3, 4, 5), 17);
  EXPECT_EQ(Attempt([] { CheckedSize(SIZE_MAX, 2); }).value().code, CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(Attempt([] { CheckedSize(SIZE_MAX, 1, 1); }).value().code, CUDA_ERROR_INVALID_VALUE);
}

}  // namespace
}  // namespace cuseam::model
