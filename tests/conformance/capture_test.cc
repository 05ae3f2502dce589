#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

constexpr auto kGlobal = CU_STREAM_CAPTURE_MODE_GLOBAL;
constexpr auto kRelaxed = CU_STREAM_CAPTURE_MODE_RELAXED;
constexpr auto kUnsupported = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
constexpr auto kInvalidated = CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;

class Capture : public Conformance {
 protected:
  using Results = std::pair<CUresult, CUresult>;

  // What a call gives during a capture, and what ending the capture then gives.
  Results During(const std::function<CUresult()>& call, CUstreamCaptureMode mode = kGlobal) {
    Must(cu.StreamBeginCapture(stream, mode));
    const CUresult result = call();
    return {result, cu.StreamEndCapture(stream, &graph)};
  }

  CUresult Order(CUstream first, CUstream second) {
    Must(cu.EventRecord(event, first));
    return cu.StreamWaitEvent(second, event, 0);
  }

  void Replay() {
    CUgraphExec executable = nullptr;
    Must(cu.GraphInstantiateWithFlags(&executable, graph, 0));
    Must(cu.GraphDestroy(graph));
    Must(cu.GraphUpload(executable, stream));
    Must(cu.GraphLaunch(executable, stream));
    Must(cu.GraphExecDestroy(executable));
    Must(cu.StreamSynchronize(stream));
  }

  CUstream stream = NewStream();
  CUstream side = NewStream();
  CUevent event = NewEvent();
  CUdeviceptr memory = Allocate(64);
  CUgraph graph = nullptr;
  std::size_t count = 0;
};

const std::pair kFine(CUDA_SUCCESS, CUDA_SUCCESS);
const std::pair kRefused(kUnsupported, kInvalidated);

TEST_F(Capture, WorkRunsOnlyWhenTheGraphIsLaunched) {
  int calls = 0;
  Write(memory, 0);
  ASSERT_EQ(During([&] {
              Must(cu.MemsetD32Async(memory, 9, 1, stream));
              return cu.LaunchHostFunc(
                  stream, [](void* data) { ++*static_cast<int*>(data); }, &calls);
            }),
            kFine);
  EXPECT_EQ(Read(memory), 0);
  CUgraphExec executable = nullptr;
  ASSERT_OK(cu.GraphInstantiateWithFlags(&executable, graph, 0));
  for (CUstream each : {stream, side, stream}) EXPECT_OK(cu.GraphLaunch(executable, each));
  ASSERT_OK(cu.CtxSynchronize());
  EXPECT_EQ(Read(memory), 9);
  EXPECT_EQ(calls, 3);
  EXPECT_EQ(During([&] { return cu.GraphLaunch(executable, stream); }), kRefused);
}

TEST_F(Capture, ForksAndJoinsBecomeEdges) {
  ASSERT_EQ(During([&] {
              Must(cu.MemsetD32Async(memory, 1, 1, stream));
              Must(Order(stream, side));
              Must(cu.MemcpyDtoDAsync(memory + 4, memory, 4, side));
              Must(cu.MemsetD32Async(memory + 8, 2, 1, stream));
              return Order(side, stream);
            }),
            kFine);
  CUgraphNode root = nullptr;
  CUgraphNodeType type{};
  EXPECT_OK(cu.GraphGetNodes(graph, nullptr, &count));
  EXPECT_EQ(count, 3);
  EXPECT_OK(cu.GraphGetEdges(graph, nullptr, nullptr, &count));
  EXPECT_EQ(count, 2);
  count = 1;
  ASSERT_OK(cu.GraphGetRootNodes(graph, &root, &count));
  EXPECT_OK(cu.GraphNodeGetType(root, &type));
  EXPECT_EQ(type, CU_GRAPH_NODE_TYPE_MEMSET);
  EXPECT_OK(cu.GraphNodeGetDependentNodes(root, nullptr, &count));
  EXPECT_EQ(count, 2);
  EXPECT_OK(cu.GraphNodeGetDependencies(root, nullptr, &count));
  EXPECT_EQ(count, 0);
  Replay();
  EXPECT_EQ(Read(memory + 4), 1);
}

TEST_F(Capture, ReportsAndTakesItsFrontier) {
  CUstreamCaptureStatus status{};
  const CUgraphNode* frontier = nullptr;
  CUgraph building = nullptr;
  ASSERT_OK(cu.StreamBeginCapture(stream, kGlobal));
  ASSERT_OK(cu.MemsetD8Async(memory, 0, 1, stream));
  EXPECT_OK(cu.StreamGetCaptureInfo(stream, &status, nullptr, &building, &frontier, &count));
  EXPECT_EQ(status, CU_STREAM_CAPTURE_STATUS_ACTIVE);
  EXPECT_EQ(count, 1);
  CUgraphNode first = frontier[0];
  EXPECT_ERROR(cu.GraphDestroy(building), ILLEGAL_STATE);
  EXPECT_OK(
      cu.StreamUpdateCaptureDependencies(stream, nullptr, 0, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
  ASSERT_OK(cu.MemsetD8Async(memory + 1, 0, 1, stream));
  EXPECT_OK(
      cu.StreamUpdateCaptureDependencies(stream, &first, 1, CU_STREAM_ADD_CAPTURE_DEPENDENCIES));
  ASSERT_OK(cu.StreamEndCapture(stream, &graph));
  EXPECT_EQ(graph, building);
  EXPECT_OK(cu.GraphGetRootNodes(graph, nullptr, &count));
  EXPECT_EQ(count, 2);
  EXPECT_OK(cu.StreamIsCapturing(stream, &status));
  EXPECT_EQ(status, CU_STREAM_CAPTURE_STATUS_NONE);
}

TEST_F(Capture, SynchronisingSpoilsIt) {
  EXPECT_EQ(During([&] { return cu.StreamQuery(stream); }, kRelaxed), kRefused);
  EXPECT_EQ(During([&] { return cu.CtxSynchronize(); }, kRelaxed), kRefused);
  EXPECT_EQ(During([&] { return cu.StreamSynchronize(side); }), kRefused);
  EXPECT_EQ(During([&] { return cu.StreamSynchronize(side); }, kRelaxed), kFine);
  EXPECT_EQ(During([&] {
              cu.StreamQuery(stream);
              return cu.MemsetD8Async(memory, 0, 4, stream);
            }),
            Results(kInvalidated, kInvalidated));
}

TEST_F(Capture, TheModesDecideWhoMayAllocate) {
  const auto allocate = [&] { return cu.MemAlloc(&memory, 4); };
  const auto allocate_elsewhere = [&] { return OnAnotherThread(allocate); };
  EXPECT_EQ(During(allocate), kRefused);
  EXPECT_EQ(During(allocate, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL), kRefused);
  EXPECT_EQ(During(allocate, kRelaxed), kFine);
  EXPECT_EQ(During(allocate_elsewhere), kRefused);
  EXPECT_EQ(During(allocate_elsewhere, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL), kFine);
  CUstreamCaptureMode mode = kRelaxed;
  ASSERT_OK(cu.ThreadExchangeStreamCaptureMode(&mode));
  EXPECT_EQ(During(allocate), kFine);
  ASSERT_OK(cu.ThreadExchangeStreamCaptureMode(&mode));
}

TEST_F(Capture, TheLegacyStreamCannotTakePart) {
  const Results implicit(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, kInvalidated);
  EXPECT_EQ(cu.StreamBeginCapture(nullptr, kGlobal), kUnsupported);
  EXPECT_EQ(During([&] { return Order(stream, nullptr); }), implicit);
  EXPECT_EQ(During([&] { return cu.MemsetD8(memory, 0, 4); }), kFine);
  stream = NewStream(0);
  EXPECT_EQ(During([&] { return cu.MemsetD8(memory, 0, 4); }), implicit);
}

TEST_F(Capture, MustEndWhereItBeganWithAllJoined) {
  EXPECT_ERROR(cu.StreamEndCapture(stream, &graph), ILLEGAL_STATE);
  EXPECT_EQ(During([&] {
              Must(Order(stream, side));
              return cu.MemsetD8Async(memory, 0, 4, side);
            }),
            Results(CUDA_SUCCESS, CUDA_ERROR_STREAM_CAPTURE_UNJOINED));
  EXPECT_EQ(During([&] {
              Must(Order(stream, side));
              return cu.StreamEndCapture(side, &graph);
            }),
            Results(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, kInvalidated));
  EXPECT_EQ(
      During([&] { return OnAnotherThread([&] { return cu.StreamEndCapture(stream, &graph); }); }),
      Results(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, CUDA_ERROR_ILLEGAL_STATE));
}

TEST_F(Capture, EventsDoNotCrossItsBorder) {
  EXPECT_EQ(During([&] { return Order(side, stream); }),
            Results(CUDA_ERROR_STREAM_CAPTURE_ISOLATION, kInvalidated));
  EXPECT_EQ(During([&] {
              Must(cu.EventRecord(event, stream));
              return cu.EventQuery(event);
            }),
            Results(CUDA_ERROR_CAPTURED_EVENT, kInvalidated));
  EXPECT_ERROR(cu.EventQuery(event), INVALID_VALUE);
  ASSERT_OK(cu.StreamBeginCapture(side, kGlobal));
  EXPECT_EQ(During([&] { return Order(side, stream); }),
            Results(CUDA_ERROR_STREAM_CAPTURE_MERGE, kInvalidated));
  EXPECT_EQ(cu.StreamEndCapture(side, &graph), kInvalidated);
}

TEST_F(Capture, ExternalEventsAndAllocationsBecomeNodes) {
  CUevent finished = NewEvent();
  ASSERT_OK(cu.EventRecord(event, side));
  ASSERT_EQ(During([&] {
              CUdeviceptr scratch = 0;
              Must(cu.StreamWaitEvent(stream, event, CU_EVENT_WAIT_EXTERNAL));
              Must(cu.MemAllocAsync(&scratch, 4, stream));
              Must(cu.MemsetD32Async(scratch, 6, 1, stream));
              Must(cu.MemcpyDtoDAsync(memory, scratch, 4, stream));
              Must(cu.MemFreeAsync(scratch, stream));
              return cu.EventRecordWithFlags(finished, stream, CU_EVENT_RECORD_EXTERNAL);
            }),
            kFine);
  EXPECT_OK(cu.GraphGetNodes(graph, nullptr, &count));
  EXPECT_EQ(count, 6);
  Replay();
  float milliseconds = -1;
  EXPECT_OK(cu.EventElapsedTime(&milliseconds, event, finished));
  EXPECT_EQ(Read(memory), 6);
}

TEST_F(Capture, WhatAGraphAllocatesIsLiveFromALaunchUntilItIsFreed) {
  CUdeviceptr made = 0;
  ASSERT_EQ(During([&] {
              Must(cu.MemAllocAsync(&made, kMiB, stream));
              return cu.MemsetD32Async(made, 5, 1, stream);
            }),
            kFine);
  EXPECT_ERROR(cu.MemFreeAsync(made, stream), INVALID_VALUE);
  CUgraphExec executable = nullptr, second = nullptr;
  ASSERT_OK(cu.GraphInstantiateWithFlags(&executable, graph, 0));
  EXPECT_ERROR(cu.GraphInstantiateWithFlags(&second, graph, 0), NOT_SUPPORTED);
  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_OK(cu.GraphLaunch(executable, stream));
    EXPECT_ERROR(cu.GraphLaunch(executable, stream), INVALID_VALUE);
    EXPECT_OK(cu.MemFreeAsync(made, stream));
    EXPECT_ERROR(cu.MemFreeAsync(made, stream), INVALID_VALUE);
    EXPECT_OK(cu.StreamSynchronize(stream));
  }
  EXPECT_OK(cu.GraphExecDestroy(executable));
  ASSERT_OK(cu.GraphInstantiateWithFlags(&executable, graph,
                                         CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH));
  for (int turn = 0; turn < 2; ++turn) EXPECT_OK(cu.GraphLaunch(executable, stream));
  EXPECT_OK(cu.StreamSynchronize(stream));
  EXPECT_OK(cu.GraphExecDestroy(executable));
  EXPECT_OK(cu.GraphDestroy(graph));
  EXPECT_EQ(Read(made), 5);
  EXPECT_OK(cu.MemFree(made));
}

TEST_F(Capture, AGraphReusesWhatItFreesAndThePoolCountsNoneOfIt) {
  CUmemoryPool pool = nullptr;
  std::uint64_t before = 0, after = 0;
  Must(cu.DeviceGetDefaultMemPool(&pool, 0));
  Must(cu.MemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &before));
  ASSERT_EQ(During(
                [&] {
                  for (int turn = 0; turn < 200; ++turn) {
                    CUdeviceptr scratch = 0;
                    Must(cu.MemAllocAsync(&scratch, 1024 * kMiB, stream));
                    Must(cu.MemFreeAsync(scratch, stream));
                  }
                  return cu.MemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &after);
                },
                kRelaxed),
            kFine);
  EXPECT_EQ(after, before);
  Replay();
}

TEST_F(Capture, ADroppedDependencyNeedNotBeJoined) {
  EXPECT_EQ(During([&] {
              Must(Order(stream, side));
              Must(cu.MemsetD8Async(memory, 0, 4, side));
              Must(Order(side, stream));
              return cu.StreamUpdateCaptureDependencies(stream, nullptr, 0,
                                                        CU_STREAM_SET_CAPTURE_DEPENDENCIES);
            }),
            kFine);
  SKIP_WITHOUT(CtxWaitEvent);
  EXPECT_ERROR(cu.CtxWaitEvent(primary, event), INVALID_VALUE);
}

TEST_F(Capture, NodesAndEdgesAddedByHandOrderTheWork) {
  SKIP_WITHOUT(StreamWaitValue32);
  ASSERT_EQ(During([&] { return cu.MemsetD32Async(memory, 6, 1, stream); }), kFine);
  CUgraphNode memset = nullptr, record = nullptr, wait = nullptr, empty = nullptr;
  ASSERT_OK(cu.GraphGetNodes(graph, &memset, &(count = 1)));
  CUevent released = NewEvent();
  ASSERT_OK(cu.GraphAddEventRecordNode(&record, graph, &memset, 1, event));
  ASSERT_OK(cu.GraphAddEventWaitNode(&wait, graph, nullptr, 0, released));
  ASSERT_OK(cu.GraphAddEmptyNode(&empty, graph, &wait, 1));
  ASSERT_OK(cu.GraphAddDependencies(graph, &empty, &memset, 1));
  EXPECT_ERROR(cu.GraphAddDependencies(graph, &empty, &memset, 1), INVALID_VALUE);
  const std::string drawing = WriteTemporary("graph.dot", "");
  EXPECT_OK(cu.GraphDebugDotPrint(graph, drawing.c_str(), 0));
  EXPECT_THAT(ReadFile(drawing), testing::ContainsRegex("^digraph(.*->){3}"));

  CUgraphExec executable = nullptr;
  ASSERT_OK(cu.GraphInstantiateWithFlags(&executable, graph, 0));
  ASSERT_OK(cu.GraphUpload(executable, stream));
  Block(side);
  ASSERT_OK(cu.EventRecord(released, side));
  EXPECT_OK(cu.GraphLaunch(executable, stream));
  EXPECT_ERROR(cu.EventQuery(event), NOT_READY);
  Unblock();
  EXPECT_OK(cu.EventSynchronize(event));
  EXPECT_EQ(Read(memory), 6);
  EXPECT_OK(cu.GraphExecDestroy(executable));
}

TEST_F(Capture, AUserObjectLivesAsLongAsItsLastReference) {
  static std::atomic<bool> destroyed;
  destroyed = false;
  const auto destroy = [](void* /*data*/) {
    destroyed = true;
    destroyed.notify_all();
  };
  CUuserObject object = nullptr;
  ASSERT_OK(cu.GraphCreate(&graph, 0));
  ASSERT_OK(cu.UserObjectCreate(&object, nullptr, destroy, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  EXPECT_OK(cu.UserObjectRetain(object, 1));
  EXPECT_OK(cu.GraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
  EXPECT_OK(cu.UserObjectRelease(object, 1));
  EXPECT_FALSE(destroyed);
  EXPECT_OK(cu.GraphReleaseUserObject(graph, object, 1));
  destroyed.wait(false);
}

TEST_F(Capture, AnEmptyGraphLaunches) {
  EXPECT_ERROR(cu.GraphCreate(&graph, 1), INVALID_VALUE);
  ASSERT_OK(cu.GraphCreate(&graph, 0));
  EXPECT_NO_THROW(Replay());
}

TEST_F(Capture, AMemsetsNodeHasItsParameters) {
  SKIP_IN_PROCESS();
  const CUdeviceptr rows = Allocate(1024);
  During([&] { return cu.MemsetD2D16Async(rows + 2, 64, 7, 4, 3, stream); });
  CUgraphNode node = nullptr;
  count = 1;
  ASSERT_OK(cu.GraphGetNodes(graph, &node, &count));
  CUDA_MEMSET_NODE_PARAMS got{};
  ASSERT_OK(CallExport("cuGraphMemsetNodeGetParams", node, &got));
  EXPECT_EQ(std::tie(got.dst, got.pitch, got.value, got.elementSize, got.width, got.height),
            std::tuple(rows + 2, 64U, 7U, 2U, 4U, 3U));
  EXPECT_ERROR(CallExport("cuGraphMemsetNodeGetParams", node, nullptr), INVALID_VALUE);
  ASSERT_OK(cu.GraphAddEmptyNode(&node, graph, nullptr, 0));
  EXPECT_ERROR(CallExport("cuGraphMemsetNodeGetParams", node, &got), INVALID_VALUE);
}

TEST_F(Capture, AMemsetThatIsAddedByHandIsCheckedAtOnceAndRuns) {
  SKIP_IN_PROCESS();
  const CUdeviceptr words = Allocate(1024);
  ASSERT_OK(cu.GraphCreate(&graph, 0));
  const auto add = [&](CUDA_MEMSET_NODE_PARAMS parameters, CUcontext context) {
    CUgraphNode node = nullptr;
    return CallExport("cuGraphAddMemsetNode", &node, graph, nullptr, 0UL, &parameters, context);
  };
  const CUDA_MEMSET_NODE_PARAMS invalid[] = {
      {words, 0, 7, 3, 4, 1},   {words, 0, 7, 4, 0, 1},   {words, 0, 7, 4, 4, 0},
      {words, 8, 7, 4, 4, 2},   {words, 18, 7, 4, 4, 2},  {words + 1, 0, 7, 4, 4, 1},
      {words, 0, 7, 4, 257, 1}, {words, 512, 7, 4, 4, 3}, {0, 0, 7, 4, 4, 1}};
  for (const auto& parameters : invalid)
    EXPECT_ERROR(add(parameters, primary), INVALID_VALUE) << &parameters - invalid;
  EXPECT_OK(add({words, 32, 7, 4, 4, 2}, primary));
  EXPECT_OK(add({words + 64, 3, UINT32_MAX, 1, 4, 1}, nullptr));
  Replay();
  EXPECT_EQ(Read(words + 44), 7);
  EXPECT_EQ(Read(words + 64), UINT32_MAX);
}

}  // namespace
}  // namespace cuseam::test
