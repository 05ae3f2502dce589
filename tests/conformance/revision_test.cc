#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

// Revisions that IDriver never asks for, as a caller gets them from dlsym.
class Revision : public Conformance {
 protected:
  void SetUp() override { SKIP_IN_PROCESS(); }

  CUcontext context = nullptr;
  unsigned narrow = 0;
};

TEST_F(Revision, ThirtyTwoBitCallsRefuseAModernContext) {
  EXPECT_ERROR(CallExport("cuMemAlloc", &narrow, 16U), INVALID_CONTEXT);
  EXPECT_ERROR(CallExport("cuMemGetInfo", &narrow, &narrow), INVALID_CONTEXT);
  EXPECT_ERROR(CallExport("cuMemFree", 0U), INVALID_CONTEXT);
  EXPECT_ERROR(CallExport("cuCtxPushCurrent", primary), INVALID_CONTEXT);
  EXPECT_OK(CallExport("cuDeviceTotalMem", &narrow, 0));
  EXPECT_EQ(narrow, 0xffffffff);
}

TEST_F(Revision, ModernCallsRefuseAFirstRevisionContext) {
  // A real driver needs low addresses for it, which a process that has done much has used up.
  IN_FRESH_PROCESS("", [&] {
    ASSERT_OK(cu.DevicePrimaryCtxReset(0));
    ASSERT_OK(CallExport("cuCtxCreate", &context, 0U, 0));
    CUdeviceptr address = 0;
    EXPECT_OK(cu.CtxGetApiVersion(context, &narrow));
    EXPECT_EQ(narrow, 3010);
    EXPECT_ERROR(cu.MemAlloc(&address, 16), INVALID_CONTEXT);
    EXPECT_OK(CallExport("cuCtxDestroy", context));
  });
}

TEST_F(Revision, TheFirstStreamMemoryOperationsAreOff) {
  const CUdeviceptr flag = Allocate(8);
  EXPECT_ERROR(CallExport("cuStreamWriteValue32", CUstream{}, flag, 1U, 0U), NOT_SUPPORTED);
  EXPECT_ERROR(CallExport("cuStreamWaitValue64", CUstream{}, flag, cuuint64_t{0}, 0U),
               NOT_SUPPORTED);
  EXPECT_ERROR(CallExport("cuStreamWriteValue64", CUstream{}, flag, cuuint64_t{0}, 0U),
               NOT_SUPPORTED);
  EXPECT_ERROR(CallExport("cuStreamWaitValue32", CUstream{}, flag, 0U, CU_STREAM_WAIT_VALUE_GEQ),
               NOT_SUPPORTED);
}

TEST_F(Revision, TheFirstPrimaryContextCallsHaveOtherRules) {
  EXPECT_ERROR(CallExport("cuDevicePrimaryCtxSetFlags", 0, 1U), PRIMARY_CONTEXT_ACTIVE);
  EXPECT_OK(CallExport("cuDevicePrimaryCtxReset", 0));
  EXPECT_ERROR(cu.DevicePrimaryCtxRelease(0), INVALID_CONTEXT);
  EXPECT_OK(CallExport("cuDevicePrimaryCtxRelease", 0));
}

TEST_F(Revision, LaterContextCallsTakeMoreArguments) {
  CUexecAffinityParam affinity{CU_EXEC_AFFINITY_TYPE_SM_COUNT, {{16}}};
  EXPECT_ERROR(CallExport("cuCtxCreate_v3", &context, &affinity, 1, 0U, 0),
               UNSUPPORTED_EXEC_AFFINITY);
  if (cu.Version() < 13000) GTEST_SKIP() << "the rest needs driver 13.0";
  CUdevice device = -1;
  ASSERT_OK(CallExport("cuCtxCreate_v4", &context, nullptr, 0U, 0));
  EXPECT_OK(CallExport("cuCtxGetDevice_v2", &device, primary));
  EXPECT_EQ(device, 0);
  EXPECT_OK(CallExport("cuCtxSynchronize_v2", primary));
  EXPECT_OK(cu.CtxDestroy(context));
}

}  // namespace
}  // namespace cuseam::test
