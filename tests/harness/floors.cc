// A user's GoogleTest suite, in which tests need different releases.

#include <cstdio>
#include <cstdlib>

#include <cuda.h>
#include <gtest/gtest.h>

namespace {

int Version() {
  int version = 0;
  cuDriverGetVersion(&version);
  return version;
}

TEST(Floors, Any) { EXPECT_EQ(cuInit(0), CUDA_SUCCESS); }

TEST(Floors, Markup) {
  std::puts("<script>alert(1)</script>");
  EXPECT_GE(Version(), 12040) << "<b>é</b> | `x` ]]>";
}

TEST(Floors, Skips) {
  if (Version() < 13000) GTEST_SKIP() << "too old";
}

TEST(Floors, Aborts) {
  if (Version() < 12020) std::abort();
}

TEST(Floors, Newer) { EXPECT_GE(Version(), 12080); }

}  // namespace
