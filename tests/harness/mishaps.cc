// A user's GoogleTest suite that fails on every release.

#include <cstdlib>

#include <cuda.h>
#include <gtest/gtest.h>

namespace {

TEST(Mixed, Dies) { EXPECT_DEATH((cuInit(0), std::abort()), ""); }

TEST(Mixed, Fails) { EXPECT_EQ(2 + 2, 5); }

struct Fixture : testing::Test {
  static void SetUpTestSuite() { FAIL() << "no device"; }
};

TEST_F(Fixture, NeverRuns) { EXPECT_EQ(cuInit(0), CUDA_SUCCESS); }

}  // namespace
