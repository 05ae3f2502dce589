// IDriver::LookUp, on every back end.

#include <cudaTypedefs.h>

#include "cuseam/driver/check.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

TEST_F(Conformance, ALookUpGivesTheRevisionThatItsVersionSelects) {
  CUcontext context = nullptr;
  const auto first = ValueOrThrow(cu.LookUp<PFN_cuStreamGetCtx_v9020>("cuStreamGetCtx", 9020));
  EXPECT_OK(first(NewStream(), &context));
  EXPECT_EQ(context, primary);

  const auto second = cu.LookUp<PFN_cuStreamGetCtx_v12050>("cuStreamGetCtx", 12050);
  ASSERT_EQ(second.has_value(), cu.Version() >= 12050);
  if (!second) {
    EXPECT_EQ(second.error().kind, ErrorKind::kDriverTooOld);
    return;
  }
  auto* green = reinterpret_cast<CUgreenCtx>(&context);
  EXPECT_OK((*second)(NewStream(), &context, &green));
  EXPECT_EQ(green, nullptr);
}

TEST_F(Conformance, ALookUpOfNoFunctionSaysSo) {
  const auto missing = cu.LookUp<CUresult()>("cuNoSuchFunction", 11000);
  ASSERT_FALSE(missing);
  EXPECT_EQ(missing.error().kind, ErrorKind::kMissingEntryPoint);
  EXPECT_THAT(missing.error().message, testing::StartsWith("cuNoSuchFunction at version 11.0"));
}

}  // namespace
}  // namespace cuseam::test
