// What changed between releases with no word in the headers. profiles/behaviours.inc cites these.

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

using Dated = Conformance;

TEST_F(Dated, ANullPeer) {
  EXPECT_EQ(cu.CtxEnablePeerAccess(nullptr, 0),
            cu.Version() >= 13010 ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Dated, TheAlignmentOfASplit) {
  SKIP_WITHOUT(DevSmResourceSplitByCount);
  CUdevResource whole;
  CUdevResource part;
  unsigned groups = 1;
  Must(cu.DeviceGetDevResource(0, &whole, CU_DEV_RESOURCE_TYPE_SM));
  Must(cu.DevSmResourceSplitByCount(&part, &groups, &whole, nullptr, 0, 16));
  EXPECT_EQ(whole.sm.smCoscheduledAlignment, cu.Version() >= 13000 ? 8 : 0);
  EXPECT_EQ(part.sm.smCoscheduledAlignment, cu.Version() >= 13010 ? 8 : 0);
}

TEST_F(Dated, FreeingOtherMemoryInStreamOrder) {
  const bool takes_any = cu.Version() >= 13020;
  CUstream stream = NewStream();
  void* pinned = AllocatePinned(kPage);
  CUdeviceptr managed = 0;
  Must(cu.MemAllocManaged(&managed, kPage, CU_MEM_ATTACH_GLOBAL));
  EXPECT_EQ(cu.MemFreeAsync(reinterpret_cast<CUdeviceptr>(pinned), stream),
            takes_any ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cu.MemFreeAsync(managed, stream), takes_any ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_OK(cu.StreamSynchronize(stream));
}

TEST_F(Dated, ANullElapsedTime) {
  CUevent event = NewEvent();
  EXPECT_EQ(cu.EventElapsedTime(nullptr, event, event),
            cu.Version() >= 13010 ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(Dated, ANullHostFunction) {
  CUstream stream = NewStream();
  EXPECT_EQ(cu.LaunchHostFunc(stream, nullptr, nullptr),
            cu.Version() >= 13020 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cu.StreamSynchronize(stream));
}

TEST_F(Dated, ACallbackInACapture) {
  CUstream stream = NewStream();
  CUgraph graph = nullptr;
  Must(cu.StreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
  EXPECT_ERROR(cu.StreamAddCallback(
                   stream, [](CUstream, CUresult, void*) {}, nullptr, 0),
               STREAM_CAPTURE_UNSUPPORTED);
  EXPECT_EQ(cu.StreamEndCapture(stream, &graph),
            cu.Version() >= 13020 ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  if (graph != nullptr) Must(cu.GraphDestroy(graph));
}

}  // namespace
}  // namespace cuseam::test
