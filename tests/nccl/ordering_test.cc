// Operations among streams, groups and graphs.

#include <list>

#include "cuseam/tests/nccl/support.h"

namespace cuseam::nccl {
namespace {

CUdeviceptr AddressOf(const int* data) { return reinterpret_cast<CUdeviceptr>(data); }

void Add(Rank& it, int* data, CUstream stream) {
  EXPECT_OK(ncclAllReduce(data, data, 1, ncclInt32, ncclSum, it.comm, stream));
}

CUgraph Capture(CUstream stream, const std::function<void()>& body) {
  CUgraph graph = nullptr;
  EXPECT_OK(Cuda().StreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
  body();
  EXPECT_OK(Cuda().StreamEndCapture(stream, &graph));
  return graph;
}

// A lazy schedule runs only what the last stream is ordered after.
const std::vector<std::string> kLazy = {"--schedule", "lazy", "--flush-after", "20"};

TEST(Order, OfOneCommunicatorHoldsAcrossStreams) {
  OnMachine(kLazy, [] {
    OnProcesses(2, [](Rank& it) {
      int* data = it.Put({0});
      CUstream other = it.NewStream();
      EXPECT_OK(Cuda().MemsetD32Async(AddressOf(data), 5 + it.rank, 1, other));
      Add(it, data, other);
      EXPECT_OK(ncclAllReduce(data, data, 1, ncclInt32, ncclProd, it.comm, it.stream));
      EXPECT_THAT(it.Get(data, 1), ElementsAre(121));
    });
  });
}

TEST(Order, OfAGroupJoinsAllItsStreams) {
  OnMachine(kLazy, [] {
    OnProcesses(2, [](Rank& it) {
      int* data = it.Put({1, 0, 2});
      CUstream first = it.NewStream();
      CUstream second = it.NewStream();
      EXPECT_OK(Cuda().MemsetD32Async(AddressOf(data + 1), 7, 1, second));
      EXPECT_OK(ncclGroupStart());
      Add(it, data, first);
      EXPECT_OK(ncclGroupStart());
      Add(it, data + 1, second);
      EXPECT_OK(ncclGroupEnd());
      Add(it, data + 2, it.stream);
      EXPECT_THAT(it.Get(data, 3), ElementsAre(1, 0, 2));
      EXPECT_OK(ncclGroupEnd());
      EXPECT_THAT(it.Get(data, 3), ElementsAre(2, 14, 4));
    });
  });
}

TEST(Order, OneThreadDrivesEveryGpu) {
  OnMachine({"--schedule", "random:5"}, [] {
    std::list<Gpu> gpus;
    const Ints devices = {3, 1, 0};
    std::vector<int*> data;
    for (const int device : devices) data.push_back(gpus.emplace_back(device).Put({device}));
    ncclComm_t comms[3] = {};
    EXPECT_OK(ncclCommInitAll(comms, 3, devices.data()));
    EXPECT_OK(ncclGroupStart());
    for (int rank = 0; const Gpu& gpu : gpus) {
      EXPECT_OK(
          ncclAllReduce(data[rank], data[rank], 1, ncclInt32, ncclSum, comms[rank], gpu.stream));
      ++rank;
    }
    EXPECT_OK(ncclGroupEnd());
    EXPECT_EQ(ncclBcast(data[0], 1, ncclInt32, 0, comms[0], gpus.back().stream),
              ncclUnhandledCudaError);
    for (int rank = 0; const Gpu& gpu : gpus) {
      int device = -1;
      EXPECT_OK(ncclCommCuDevice(comms[rank], &device));
      EXPECT_EQ(device, devices[rank]);
      EXPECT_THAT(gpu.Get(data[rank], 1), ElementsAre(4));
      EXPECT_OK(ncclCommDestroy(comms[rank++]));
    }
  });
}

TEST(Graphs, ReplayOperationsInOrderWithThoseOutside) {
  OnMachine(kLazy, [] {
    OnProcesses(2, [](Rank& it) {
      int* data = it.Put({1});
      CUstream other = it.NewStream();
      CUgraph graph = Capture(other, [&] {
        Add(it, data, other);
        EXPECT_OK(ncclAllReduce(data, data, 1, ncclInt32, ncclProd, it.comm, other));
      });
      CUgraphExec executable = nullptr;
      EXPECT_OK(Cuda().GraphInstantiateWithFlags(&executable, graph, 0));
      EXPECT_OK(Cuda().GraphDestroy(graph));
      EXPECT_THAT(it.Get(data, 1), ElementsAre(1));
      for (const int wanted : {2 * 4 * 4, 2 * 128 * 128}) {
        Add(it, data, it.stream);
        EXPECT_OK(Cuda().GraphLaunch(executable, other));
        Add(it, data, it.stream);
        EXPECT_THAT(it.Get(data, 1), ElementsAre(wanted));
      }
      EXPECT_OK(Cuda().GraphExecDestroy(executable));
    });
  });
}

TEST(Graphs, KeepTheirCommunicatorFromEnding) {
  const Outcome outcome = WithFindings({"--hang-after", "1"}, [] {
    Rank it(0, 1, NewId());
    float* data = it.Put<float>({1});
    CUgraph graph = Capture(it.stream, [&] {
      EXPECT_OK(ncclAllReduce(data, data, 1, ncclFloat32, ncclAvg, it.comm, it.stream));
    });
    EXPECT_EQ(ncclCommDestroy(it.comm), ncclInvalidUsage);
    EXPECT_OK(Cuda().GraphDestroy(graph));
  });
  EXPECT_THAT(outcome.report, HasSubstr("ncclCommDestroy cannot return: a graph still has"));
}

TEST(Graphs, CannotShareAGroupWithAStreamThatIsNotCaptured) {
  OnMachine({}, [] {
    Rank it(0, 1, NewId());
    int* data = it.Put({1, 2});
    CUstream other = it.NewStream();
    EXPECT_OK(Cuda().GraphDestroy(Capture(it.stream, [&] {
      EXPECT_OK(ncclGroupStart());
      EXPECT_OK(ncclSend(data, 1, ncclInt32, 0, it.comm, it.stream));
      EXPECT_EQ(ncclRecv(data + 1, 1, ncclInt32, 0, it.comm, other), ncclInvalidUsage);
      EXPECT_EQ(ncclGroupEnd(), ncclInvalidUsage);
    })));
  });
}

}  // namespace
}  // namespace cuseam::nccl
