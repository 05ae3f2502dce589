#include <sstream>

#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

constexpr auto kSm = CU_DEV_RESOURCE_TYPE_SM;

class Green : public Conformance {
 protected:
  void SetUp() override {
    SKIP_WITHOUT(GreenCtxCreate);
    ASSERT_OK(cu.DeviceGetDevResource(0, &all, kSm));
    if (all.sm.smCount != 132) GTEST_SKIP() << "the figures are those of a 132-SM Hopper";
  }

  void TearDown() override {
    Unblock();
    for (CUgreenCtx green : made) EXPECT_OK(cu.GreenCtxDestroy(green));
  }

  // "<groups>x<SMs in each>+<remainder>", or the error.
  std::string Split(const CUdevResource input, unsigned count, unsigned size, unsigned flags = 0) {
    const CUresult result =
        cu.DevSmResourceSplitByCount(parts.data(), &count, &input, &rest, flags, size);
    if (result != CUDA_SUCCESS) return ResultName(result);
    return std::to_string(count) + "x" + std::to_string(parts[0].sm.smCount) + "+" +
           std::to_string(rest.sm.smCount);
  }

  CUgreenCtx Make(CUdevResource* resources, unsigned count = 1) {
    CUdevResourceDesc description = nullptr;
    CUgreenCtx green = nullptr;
    Must(cu.DevResourceGenerateDesc(&description, resources, count));
    Must(cu.GreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    return made.emplace_back(green);
  }

  CUgreenCtx MakeSmall() {
    Split(all, 1, 16);
    return Make(parts.data());
  }

  CUdevResource ResourceOf(CUgreenCtx green, CUdevResourceType type = kSm) {
    CUdevResource resource{};
    Must(cu.GreenCtxGetDevResource(green, &resource, type));
    return resource;
  }

  CUstream StreamIn(CUgreenCtx green) {
    Must(cu.CtxFromGreenCtx(&context, green));
    Must(cu.CtxPushCurrent(context));
    CUstream stream = NewStream(0);
    Must(cu.CtxPopCurrent(nullptr));
    return stream;
  }

  std::vector<CUgreenCtx> made;
  CUdevResource all{};
  CUdevResource rest{};
  std::vector<CUdevResource> parts = std::vector<CUdevResource>(132);
  CUcontext context = nullptr;
};

TEST_F(Green, SplitsAsRecorded) {
  std::istringstream recording(ReadFile("tests/conformance/recordings/splits-h100.tsv"));
  int cases = 0;
  unsigned count = 0;
  unsigned flags = 0;
  unsigned size = 0;
  for (std::string expected; recording >> count >> flags >> size >> expected; ++cases) {
    if (flags != 0 && cu.Version() < 12050) expected = "CUDA_ERROR_INVALID_VALUE";
    EXPECT_EQ(Split(all, count, size, flags), expected) << count << " " << flags << " " << size;
  }
  EXPECT_EQ(cases, 120);
  EXPECT_EQ(Split(all, 1, 8, 3), "CUDA_ERROR_INVALID_VALUE");
  if (cu.Version() >= 12050) {
    EXPECT_EQ(Split(parts[0], 1, 8, 3), "CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION");
  }
  EXPECT_EQ(Split({}, 1, 8), "CUDA_ERROR_INVALID_RESOURCE_TYPE");
  count = 0;
  EXPECT_OK(cu.DevSmResourceSplitByCount(nullptr, &count, &all, nullptr, 0, 8));
  EXPECT_EQ(count, 15);
}

TEST_F(Green, APartIsSplitAgainOnlyThroughAContext) {
  ASSERT_EQ(Split(all, 4, 16), "4x16+68");
  CUdevResource remainder = rest;
  const bool merges = cu.Version() >= 12050;
  CUgreenCtx of_parts = Make(parts.data(), merges ? 2 : 1);
  EXPECT_EQ(Split(parts[0], 2, 8), "CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION");
  EXPECT_EQ(Split(remainder, 2, 8), "CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION");
  EXPECT_EQ(Split(ResourceOf(of_parts), 9, 8), merges ? "4x8+0" : "2x8+0");
  EXPECT_EQ(Split(ResourceOf(Make(&remainder)), 1, 24), "1x24+44");
}

TEST_F(Green, GroupsOfARemainderComeOutSmallerWhenGpcsRunShort) {
  ASSERT_EQ(Split(all, 1, 8), "1x8+124");
  const CUdevResource remainder = ResourceOf(Make(&rest));
  EXPECT_EQ(Split(remainder, 4, 16), "4x16+60");
  EXPECT_EQ(Split(remainder, 4, 20), "4x18+52");
  EXPECT_EQ(Split(remainder, 8, 8), "8x2+108");
  EXPECT_EQ(Split(remainder, 32, 2), "11x2+102");
  EXPECT_EQ(Split(remainder, 4, 20, CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING),
            cu.Version() >= 12050 ? "4x20+44" : "CUDA_ERROR_INVALID_VALUE");
}

TEST_F(Green, HasStreamsOfItsOwnAndSharesTheRest) {
  CUgreenCtx green = MakeSmall();
  CUgreenCtx owner = nullptr;
  CUcontext seen = nullptr;
  unsigned flags = 0;
  EXPECT_ERROR(cu.CtxPushCurrent(reinterpret_cast<CUcontext>(green)), INVALID_CONTEXT);
  CUstream stream = StreamIn(green);
  EXPECT_OK(cu.StreamGetGreenCtx(stream, &owner));
  EXPECT_EQ(owner, green);
  EXPECT_OK(cu.StreamGetCtx(stream, &seen));
  EXPECT_EQ(seen, context);
  EXPECT_OK(cu.StreamGetFlags(stream, &flags));
  EXPECT_EQ(flags, CU_STREAM_NON_BLOCKING);
  EXPECT_OK(cu.CtxGetDevResource(context, &rest, kSm));
  EXPECT_EQ(rest.sm.smCount, 16);
  EXPECT_ERROR(cu.CtxDestroy(context), INVALID_CONTEXT);

  ASSERT_OK(cu.CtxPushCurrent(context));
  const CUdeviceptr memory = Allocate(4);
  ASSERT_OK(cu.CtxPopCurrent(nullptr));
  ASSERT_OK(cu.GreenCtxDestroy(green));
  made.clear();
  EXPECT_OK(cu.MemsetD32(memory, 0, 1));
  const bool detaches = cu.Version() >= 13010;
  EXPECT_EQ(cu.StreamQuery(stream),
            detaches ? CUDA_ERROR_STREAM_DETACHED : CUDA_ERROR_CONTEXT_IS_DESTROYED);
  EXPECT_EQ(cu.StreamDestroy(stream), detaches ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED);
}

TEST_F(Green, KeepsThePrimaryContextAlive) {
  MakeSmall();
  EXPECT_ERROR(cu.DevicePrimaryCtxReset(0), NOT_PERMITTED);
  EXPECT_OK(cu.DevicePrimaryCtxRelease(0));
  EXPECT_ERROR(cu.DevicePrimaryCtxRelease(0), NOT_PERMITTED);
  EXPECT_OK(cu.CtxSynchronize());
}

TEST_F(Green, ItsStreamsAreNonBlocking) {
  SKIP_WITHOUT(GreenCtxStreamCreate);
  CUgreenCtx green = MakeSmall();
  CUstream stream = nullptr;
  EXPECT_ERROR(cu.GreenCtxStreamCreate(&stream, green, 0, 0), INVALID_VALUE);
  EXPECT_OK(cu.GreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0));
  EXPECT_TRUE(WaitsFor(stream, [&] { return cu.CtxSynchronize(); }));
  EXPECT_EQ(cu.StreamGetCtx(stream, &context),
            cu.Version() >= 13000 ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED);
  SKIP_WITHOUT(GreenCtxGetId);
  unsigned long long id = 0;
  EXPECT_OK(cu.GreenCtxGetId(green, &id));
  EXPECT_ERROR(cu.GreenCtxGetId(nullptr, &id), INVALID_CONTEXT);
}

TEST_F(Green, RecordsAndWaitsAsAWhole) {
  CUgreenCtx first = MakeSmall();
  CUgreenCtx second = MakeSmall();
  CUstream waiter = StreamIn(second);
  CUevent event = NewEvent();
  const CUdeviceptr memory = Allocate(4);
  Block(StreamIn(first));
  EXPECT_OK(cu.GreenCtxRecordEvent(first, event));
  EXPECT_OK(cu.GreenCtxWaitEvent(second, event));
  EXPECT_OK(cu.StreamWriteValue32(waiter, memory, 1, 0));
  EXPECT_ERROR(cu.StreamQuery(waiter), NOT_READY);
}

TEST_F(Green, TheStructuredSplitFollowsTheGpcs) {
  SKIP_WITHOUT(DevSmResourceSplit);
  const auto split = [&](std::vector<CU_DEV_SM_RESOURCE_GROUP_PARAMS> requests) {
    const CUresult result =
        cu.DevSmResourceSplit(parts.data(), requests.size(), &all, &rest, 0, requests.data());
    if (result != CUDA_SUCCESS) return ResultName(result);
    std::string counts;
    for (const auto& request : requests) counts += std::to_string(request.smCount) + "+";
    return counts + std::to_string(rest.sm.smCount);
  };
  const std::string infeasible = "CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION";
  EXPECT_EQ(split({{0}}), "120+12");
  EXPECT_EQ(split({{0, 16}}), "112+20");
  EXPECT_EQ(split({{16}, {24}}), "16+24+92");
  EXPECT_EQ(split({{8, 4}, {0, 2, 0, CU_DEV_SM_RESOURCE_GROUP_BACKFILL}}), "8+124+0");
  EXPECT_EQ(split({{10, 0, 0, CU_DEV_SM_RESOURCE_GROUP_BACKFILL}}), "10+122");
  EXPECT_EQ(split({{10}}), infeasible);
  EXPECT_EQ(split({{64}, {64}}), infeasible);
  EXPECT_EQ(split({{0}, {0}}), infeasible);
}

TEST_F(Green, WorkqueuesArriveWith13_1) {
  CUdevResource resources[2] = {};
  const CUresult result =
      cu.DeviceGetDevResource(0, resources, CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG);
  ASSERT_EQ(result, cu.Version() >= 13010 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_RESOURCE_TYPE);
  if (result != CUDA_SUCCESS) return;
  constexpr std::size_t kLimit = 4;  // The offset of wqConcurrencyLimit, which older toolkits lack.
  EXPECT_EQ(resources[0]._oversize[kLimit], 8);
  resources[0]._oversize[kLimit] = 3;
  Split(all, 1, 16);
  resources[1] = parts[0];
  CUgreenCtx green = Make(resources, 2);
  EXPECT_EQ(ResourceOf(green, CU_DEV_RESOURCE_TYPE_WORKQUEUE_CONFIG)._oversize[kLimit], 3);
  EXPECT_OK(cu.StreamGetDevResource(StreamIn(green), &rest, kSm));
  EXPECT_EQ(rest.sm.smCount, 16);
}

TEST_F(Green, HoldsClustersOnlyAsLargeAsItsSplitPromised) {
  SKIP_WITHOUT(GreenCtxStreamCreate);
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  Must(cu.ModuleLoad(&module, "tests/kernels/kernels.ptx"));
  Must(cu.ModuleGetFunction(&function, module, "nothing"));
  Must(cu.FuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
  for (const auto& [flags, largest] : {std::pair(1U, 2U), {0, 8}, {2, 16}}) {
    Split(all, 1, 16, flags);
    CUstream stream = StreamIn(Make(parts.data()));
    for (const unsigned size : {largest, 2 * largest}) {
      CUlaunchAttribute cluster{CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
      cluster.value.clusterDim = {size, 1, 1};
      const CUlaunchConfig config = {size, 1, 1, 1, 1, 1, 0, stream, &cluster, 1};
      EXPECT_EQ(cu.LaunchKernelEx(&config, function, nullptr, nullptr),
                size == largest ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CLUSTER_SIZE)
          << flags;
    }
    EXPECT_OK(cu.StreamDestroy(stream));
  }
}

TEST_F(Green, HasNoStreamForEachThread) {
  StreamIn(MakeSmall());
  Session per_thread(OpenDriver(StreamMode::kPerThread));
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  Must(per_thread.cu.DevResourceGenerateDesc(&description, parts.data(), 1));
  Must(per_thread.cu.GreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
  Must(per_thread.cu.CtxFromGreenCtx(&context, green));
  Must(per_thread.cu.CtxPushCurrent(context));
  EXPECT_ERROR(per_thread.cu.StreamQuery(CU_STREAM_PER_THREAD), INVALID_HANDLE);
  EXPECT_ERROR(per_thread.cu.StreamQuery(nullptr), INVALID_HANDLE);
  Must(per_thread.cu.CtxPopCurrent(nullptr));
  Must(per_thread.cu.GreenCtxDestroy(green));
}

TEST_F(Green, RecordsAfterWhatItWaitsFor) {
  CUgreenCtx green = MakeSmall();
  CUstream held = NewStream();
  CUevent first = NewEvent(), second = NewEvent();
  Block(held);
  Must(cu.EventRecord(first, held));
  Must(cu.GreenCtxWaitEvent(green, first));
  Must(cu.GreenCtxRecordEvent(green, second));
  EXPECT_TRUE(WaitsFor(held, [&] { return cu.EventSynchronize(second); }));
}

TEST_F(Green, From13_1DestroyingOneInvalidatesACaptureThatItJoined) {
  CUstream origin = NewStream(), joined = StreamIn(MakeSmall());
  CUevent event = NewEvent();
  CUgraph graph = nullptr;
  Must(cu.StreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_RELAXED));
  Must(cu.EventRecord(event, origin));
  Must(cu.StreamWaitEvent(joined, event, 0));
  EXPECT_OK(cu.GreenCtxDestroy(std::exchange(made, {}).front()));
  EXPECT_EQ(cu.StreamEndCapture(origin, &graph),
            cu.Version() >= 13010 ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS);
}

}  // namespace
}  // namespace cuseam::test
