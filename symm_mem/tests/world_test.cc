// One body of tests for the fake library and for a GPU. A world is slow to start on a GPU, so each
// test does several things.

#include "cuseam/symm_mem/tests/world.h"

#include <unistd.h>

#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/symm_mem/tests/comparison.h"

namespace cuseam::test {
namespace {

using std::chrono_literals::operator""ms;
using testing::Each;
using testing::ElementsAre;

constexpr std::size_t kHalf = Comparison::kHalf;

void CheckEachTypeAndOperation(const Comparison& comparison) {
  for (const Format& format : kFormats) {
    const Comparison::Place unaligned{64 + format.size};
    comparison.CheckReductions(format, ReduceOp::kSum, 1027, unaligned, unaligned);
    for (const ReduceOp op : {ReduceOp::kSum, ReduceOp::kMax, ReduceOp::kMin, ReduceOp::kAverage})
      comparison.CheckScatter(format, op, format.size == 4 ? 64 : 37, {64}, {kHalf});
  }
  comparison.CheckReductions(kFormats[1], ReduceOp::kAverage, 99, {64}, {kHalf});
}

void CheckOrdinaryMemory(const Comparison& comparison) {
  for (const int sides : {1, 2, 3}) {
    const Comparison::Place from{68, (sides & 1) != 0};
    const Comparison::Place to{kHalf + 4, (sides & 2) != 0};
    comparison.CheckReductions(kFormats[0], ReduceOp::kSum, 901, from, sides == 3 ? from : to);
    comparison.CheckScatter(kFormats[3], ReduceOp::kMax, 201, from, to);
    comparison.CheckCopies(sides == 3 ? 3001 : 500, from, to);
    comparison.CheckVaryingSizes(from, to);
  }
}

OwnedGraphExec Capture(const Rank& self, const std::function<void()>& queue) {
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  CUSEAM_CALL_OR_THROW(self.driver, StreamBeginCapture, self.stream,
                       CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
  queue();
  CUSEAM_CALL_OR_THROW(self.driver, StreamEndCapture, self.stream, &graph);
  const OwnedGraph owned(self.driver, graph);
  CUSEAM_CALL_OR_THROW(self.driver, GraphInstantiateWithFlags, &executable, graph, 0);
  return {self.driver, executable};
}

void CheckReplay(const Rank& self, const SymmetricMemory& memory) {
  const OwnedGraphExec graph = Capture(self, [&] {
    ValueOrThrow(AllReduce(memory, memory, 100, DataType::kFloat32, self.stream));
    ValueOrThrow(memory.Barrier(0, self.stream));
  });
  self.Write(memory.buffers()[self.rank], std::vector(100, 1.0F));
  for (int i = 0; i < 3; ++i)
    CUSEAM_CALL_OR_THROW(self.driver, GraphLaunch, graph.get(), self.stream);
  EXPECT_THAT(self.Read<float>(memory.buffers()[self.rank], 100),
              Each(self.size * self.size * self.size));
}

// Each rank passes values to the next, with no context current.
void CheckSignals(const Rank& self, const SymmetricMemory& memory) {
  const int next = (self.rank + 1) % self.size;
  const int previous = (self.rank + self.size - 1) % self.size;
  const CUdeviceptr ours = memory.buffers()[self.rank];
  const unsigned channel = memory.channels() - 1;
  CUcontext context = nullptr;
  CUcontext left_current = nullptr;
  self.driver.CtxPopCurrent(&context);
  for (std::uint32_t round = 0; round < 2; ++round) {
    ValueOrThrow(memory.Barrier(1, self.stream));
    ValueOrThrow(memory.Memset32(Area::kBuffer, self.rank, 64, self.rank + round, 2, self.stream));
    ValueOrThrow(memory.Put(next, 0, ours + 64, 4, self.stream));
    ValueOrThrow(memory.StreamWriteValue32(Area::kBuffer, next, 8, 7, self.stream));
    ValueOrThrow(memory.PutWithSignal(next, 4, ours + 68, 4, channel, self.stream));
    ValueOrThrow(memory.WaitSignal(previous, channel, self.stream));
    ValueOrThrow(memory.Get(ours + 12, previous, 64, 4, self.stream));
  }
  self.driver.CtxGetCurrent(&left_current);
  self.driver.CtxPushCurrent(context);
  EXPECT_EQ(left_current, nullptr);
  EXPECT_THAT(self.Read<std::uint32_t>(ours, 4),
              ElementsAre(previous + 1, previous + 1, 7, previous + 1));
  EXPECT_THAT(self.Read<std::uint32_t>(memory.pads()[self.rank], memory.pad_size() / 4), Each(0));
  EXPECT_THAT(self.Read<CUdeviceptr>(memory.device_buffers(), self.size),
              testing::ElementsAreArray(memory.buffers()));
  EXPECT_THAT(self.Read<CUdeviceptr>(memory.device_pads(), self.size),
              testing::ElementsAreArray(memory.pads()));
}

std::string NameOfWorld(const testing::TestParamInfo<World>& info) {
  return std::to_string(info.param.ranks) +
         (info.param.as == RanksAs::kThreads ? "_threads" : "_processes");
}

using Worlds = testing::TestWithParam<World>;
INSTANTIATE_TEST_SUITE_P(Of, Worlds,
                         testing::Values(World{1, RanksAs::kProcesses}, World{2, RanksAs::kThreads},
                                         World{2, RanksAs::kProcesses}, World{3, RanksAs::kThreads},
                                         World{3, RanksAs::kProcesses}, World{8, RanksAs::kThreads},
                                         World{8, RanksAs::kProcesses}),
                         NameOfWorld);

TEST_P(Worlds, MatchTheReference) {
  RunWorld(GetParam(), [](Rank& self) {
    const Comparison comparison(self);
    const SymmetricMemory& memory = comparison.memory();
    // A wrong answer to the group's own test of multimem would turn it off in silence.
    if (std::getenv("CUSEAM_TEST_MULTICAST") != nullptr && self.size > 1) {
      EXPECT_TRUE(memory.multicast_address());
    }
    CheckEachTypeAndOperation(comparison);
    CheckOrdinaryMemory(comparison);
    comparison.CheckReductions(kFormats[1], ReduceOp::kSum, 1, {64}, {kHalf});
    comparison.CheckReductions(kFormats[2], ReduceOp::kSum, 77, {64}, {kHalf + 2});
    comparison.CheckReductions(kFormats[0], ReduceOp::kSum, 4100, {64}, {kHalf});
    comparison.CheckCopies(256, {64}, {kHalf});
    comparison.CheckCopies(74, {67}, {kHalf});
    comparison.CheckVaryingSizes({64}, {kHalf});
    CheckReplay(self, memory);
    CheckSignals(self, memory);
  });
}

using Pairs = testing::TestWithParam<World>;
INSTANTIATE_TEST_SUITE_P(Of, Pairs,
                         testing::Values(World{2, RanksAs::kThreads},
                                         World{2, RanksAs::kProcesses}),
                         NameOfWorld);

TEST_P(Pairs, SumMoreThanTheGridOrTheScratchSpaceHolds) {
  const auto body = [](Rank& self) {
    constexpr std::size_t kCount = 700'001;
    const SymmetricMemory memory = self.Share(4 * kCount);
    self.Write(memory.buffers()[self.rank], std::vector(kCount, static_cast<float>(self.rank + 1)));
    ValueOrThrow(
        AllReduce(memory, memory, kCount, DataType::kFloat32, self.stream, Algorithm::kOneShot));
    ValueOrThrow(AllReduce(memory, memory, kCount, DataType::kFloat32, self.stream));
    ValueOrThrow(AllReduce(memory, memory, 0, DataType::kFloat32, self.stream));
    EXPECT_EQ(std::ranges::count(self.Read<float>(memory.buffers()[self.rank], kCount), 6.0F),
              kCount);
  };
  RunWorld(GetParam(), body, {.multicast = false});
}

TEST_P(Pairs, ANanIsTheGreatestAndTheLeast) {
  RunWorld(GetParam(), [](Rank& self) {
    const SymmetricMemory memory = self.Share(64);
    std::vector values = {1.0F, 2.0F};
    values[self.rank] = NAN;
    self.Write(memory.buffers()[self.rank], values);
    ValueOrThrow(
        AllReduceWith(memory, {memory, 8}, 2, DataType::kFloat32, ReduceOp::kMax, self.stream));
    ValueOrThrow(
        AllReduceWith(memory, {memory, 16}, 2, DataType::kFloat32, ReduceOp::kMin, self.stream));
    EXPECT_THAT(self.Read<float>(memory.buffers()[self.rank] + 8, 4), Each(testing::IsNan()));
  });
}

TEST_P(Pairs, RanksThatDisagreeAreBothToldHow) {
  using Call = std::function<void(const SymmetricMemory&, int rank, CUstream)>;
  const std::pair<Call, const char*> cases[] = {
      {[](const SymmetricMemory& memory, int rank, CUstream stream) {
         std::ignore = rank == 0 ? AllReduce(memory, memory, 8, DataType::kFloat32, stream)
                                 : AllGather(memory, {memory, 512}, 8, stream);
       },
       "rank 0 called AllReduce for the sum of 8 float32 by two_shot, and rank 1 called AllGather"},
      {[](const SymmetricMemory& memory, int rank, CUstream stream) {
         std::ignore = AllReduce(memory, memory, rank == 0 ? 8 : 50'000, DataType::kInt32, stream);
       },
       "8 int32 by two_shot, and rank 1 called AllReduce for the sum of 50000 int32"},
      {[](const SymmetricMemory& memory, int rank, CUstream stream) {
         const DataType type = rank == 0 ? DataType::kFloat16 : DataType::kBFloat16;
         std::ignore = AllReduce(memory, memory, 8, type, stream);
       },
       "8 float16 by two_shot, and rank 1 called AllReduce for the sum of 8 bfloat16"},
      {[](const SymmetricMemory& memory, int rank, CUstream stream) {
         const ByteRange sent[] = {{0, 8}, {8, rank == 0 ? 9U : 8U}};
         const ByteRange received[] = {{0, 8}, {8, 8}};
         std::ignore = AllToAllVarying(memory, sent, {memory, 512}, received, stream);
       },
       "rank 0 sends 9 bytes to rank 1, which expects 8"}};
  for (const auto& one : cases) {
    const auto body = [&](Rank& self) {
      const SymmetricMemory memory = self.Share(200'000);
      one.first(memory, self.rank, self.stream);
      // A sender's own output is right, and it hears of a wrong size a little later.
      while (&one == &cases[3] && self.rank == 0 && self.group.status()) usleep(1000);
      EXPECT_THAT(self.group.Synchronize(self.stream), FailsSaying(one.second));
      EXPECT_THAT(self.driver.CtxSynchronize(), Succeeds());
    };
    RunWorld(GetParam(), body, {.multicast = false});
  }
}

// Rank 1 is alive, and never comes. It waits on the host until the group breaks.
TEST_P(Pairs, ATimeoutInAReplayNamesTheRankAndSparesTheContext) {
  const auto body = [](Rank& self) {
    const SymmetricMemory memory = self.Share(1024);
    if (self.rank == 0) {
      const OwnedGraphExec graph = Capture(self, [&] {
        ValueOrThrow(AllReduce(memory, memory, 8, DataType::kFloat32, self.stream));
      });
      self.Write(memory.buffers()[0], std::vector(8, 1.0F));
      for (int i = 0; i < 3; ++i)
        CUSEAM_CALL_OR_THROW(self.driver, GraphLaunch, graph.get(), self.stream);
      EXPECT_THAT(self.group.Synchronize(self.stream), FailsWith(ErrorKind::kTimedOut));
      float first = 0;
      EXPECT_THAT(self.driver.MemcpyDtoH(&first, memory.buffers()[0], 4), Succeeds());
      EXPECT_EQ(first, 1) << "no kernel ran after the timeout";
    }
    while (self.group.status()) usleep(1000);
    EXPECT_THAT(
        memory.Barrier(0, self.stream),
        FailsSaying(self.rank == 0 ? "rank 1 did not answer in time" : "a peer gave up waiting"));
  };
  RunWorld(GetParam(), body, {.timeout = 2000ms, .multicast = false});
}

// The deadline is an hour away, so only the peer's going can end these.
TEST_P(Pairs, ARankThatLeavesOrAbortsReleasesItsPeer) {
  for (const bool aborts : {false, true}) {
    const auto body = [&](Rank& self) {
      const SymmetricMemory memory = self.Share(1024);
      if (self.rank == 1) return aborts ? self.group.Abort("out of data") : void();
      const Result<> waited = memory.WaitSignal(1, 0, self.stream).and_then([&] {
        return self.group.Synchronize(self.stream);
      });
      EXPECT_THAT(waited, FailsSaying(aborts ? "rank 1: out of data" : "rank 1 is gone"));
      EXPECT_THAT(self.driver.CtxSynchronize(), Succeeds());
    };
    RunWorld(GetParam(), body, {.timeout = std::chrono::hours(1)});
  }
}

}  // namespace
}  // namespace cuseam::test
