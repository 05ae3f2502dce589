// One body of tests for the fake library and for a GPU. A world is slow to start on a GPU, so each
// test does several things.

#include "cuseam/symm_mem/tests/world.h"

#include <unistd.h>

#include <bit>
#include <cmath>
#include <random>

#include "cuseam/fake_driver/testing/matchers.h"

namespace cuseam::test {
namespace {

using std::chrono_literals::operator""ms;
using testing::Each;
using testing::ElementsAre;
using Bytes = std::vector<unsigned char>;

constexpr std::size_t kHalf = 2 << 20;  // Inputs are below this, and outputs above.

// The reference shares nothing with the kernels.
struct Format {
  DataType type;
  std::size_t size;
  int precision;

  float Round(float value) const {
    return value == 0
               ? 0
               : std::ldexp(std::nearbyint(std::ldexp(value, precision - 1 - std::ilogb(value))),
                            std::ilogb(value) + 1 - precision);
  }

  Bytes Encode(const std::vector<float>& values) const {
    Bytes bytes;
    for (const float value : values) {
      auto bits = std::bit_cast<std::uint32_t>(Round(value));
      if (type == DataType::kBFloat16) bits >>= 16;
      if (type == DataType::kFloat16 && value != 0)
        bits = (bits >> 16 & 0x8000) | (((bits & 0x7fffffff) >> 13) - (112 << 10));
      for (std::size_t i = 0; i < size; ++i) bytes.push_back(bits >> 8 * i);
    }
    return bytes;
  }

  // Multiples of 1/64 below 512, so that fp32 sums are exact in any order, and narrow ones are not.
  std::vector<float> Input(int rank, std::size_t count) const {
    std::minstd_rand random(1000 * count + rank + 1);
    std::vector<float> values(count);
    for (float& value : values)
      value = Round(static_cast<float>(static_cast<int>(random() % 65536) - 32768) / 64);
    return values;
  }

  Bytes Total(int ranks, std::size_t count) const {
    std::vector<float> total(count);
    for (int rank = 0; rank < ranks; ++rank)
      std::ranges::transform(total, Input(rank, count), total.begin(), std::plus());
    return Encode(total);
  }
};

constexpr Format kFormats[] = {
    {DataType::kFloat32, 4, 24}, {DataType::kBFloat16, 2, 8}, {DataType::kFloat16, 2, 11}};

// Runs a collective with guard bytes around its output, and compares.
void Expect(const Rank& self, const SymmetricMemory& memory, std::size_t from, const Bytes& input,
            std::size_t to, const Bytes& expected,
            const std::function<void(Region, Region)>& collective) {
  constexpr std::size_t kGuard = 16;
  const CUdeviceptr base = memory.buffers()[self.rank];
  self.Write(base + to - kGuard, Bytes(expected.size() + 2 * kGuard, 0xee));
  self.Write(base + from, input);
  collective({memory, from}, {memory, to});
  Bytes guarded(kGuard, 0xee);
  guarded.insert(guarded.end(), expected.begin(), expected.end());
  guarded.resize(guarded.size() + kGuard, 0xee);
  EXPECT_TRUE(self.Read<unsigned char>(base + to - kGuard, guarded.size()) == guarded)
      << input.size() << " bytes from " << from << " to " << to;
}

std::vector<Algorithm> AlgorithmsOf(const SymmetricMemory& memory, std::vector<Algorithm> always) {
  if (memory.multicast_address()) always.push_back(Algorithm::kMultimem);
  return always;
}

void CheckSums(const Rank& self, const SymmetricMemory& memory, const Format& format,
               std::size_t count, std::size_t from, std::size_t to) {
  const Bytes input = format.Encode(format.Input(self.rank, count));
  const Bytes total = format.Total(self.size, count);
  for (const Algorithm algorithm :
       AlgorithmsOf(memory, {Algorithm::kOneShot, Algorithm::kTwoShot})) {
    SCOPED_TRACE(NameOf(algorithm));
    Expect(self, memory, from, input, to, total, [&](Region in, Region out) {
      EXPECT_THAT(AllReduce(in, out, count, format.type, self.stream, algorithm),
                  SucceedsWith(algorithm));
    });
    if (algorithm == Algorithm::kTwoShot) continue;
    const int root = self.size - 1;
    const Bytes untouched = from == to ? input : Bytes(total.size(), 0xee);
    Expect(self, memory, from, input, to, self.rank == root ? total : untouched,
           [&](Region in, Region out) {
             ValueOrThrow(Reduce(in, out, count, format.type, root, self.stream, algorithm));
           });
  }
}

void CheckScatterAndCopies(const Rank& self, const SymmetricMemory& memory, const Format& format,
                           std::size_t count) {
  const std::size_t bytes = count * format.size;
  const Bytes total = format.Total(self.size, count * self.size);
  Expect(self, memory, 64, format.Encode(format.Input(self.rank, count * self.size)), kHalf,
         Bytes(total.data() + self.rank * bytes, total.data() + (self.rank + 1) * bytes),
         [&](Region in, Region out) {
           ValueOrThrow(ReduceScatter(in, out, count, format.type, self.stream));
         });

  Bytes all;
  for (int rank = 0; rank < self.size; ++rank)
    std::ranges::copy(format.Encode(format.Input(rank, count)), std::back_inserter(all));
  const Bytes ours = format.Encode(format.Input(self.rank, count));
  for (const Algorithm algorithm : AlgorithmsOf(memory, {Algorithm::kOneShot})) {
    Expect(self, memory, algorithm == Algorithm::kOneShot ? 64 : kHalf + self.rank * bytes, ours,
           kHalf, all, [&](Region in, Region out) {
             ValueOrThrow(AllGather(in, out, bytes, self.stream, algorithm));
           });
  }
  Expect(self, memory, 67, ours, 67, Bytes(all.data(), all.data() + bytes),
         [&](Region in, Region) { ValueOrThrow(Broadcast(in, bytes, 0, self.stream)); });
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
    ValueOrThrow(memory.Put(next, 0, ours + 64, 8, self.stream));
    ValueOrThrow(memory.StreamWriteValue32(Area::kBuffer, next, 8, 7, self.stream));
    ValueOrThrow(memory.PutSignal(next, channel, self.stream));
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
    const SymmetricMemory memory = self.Share(2 * kHalf);
    // A wrong answer to the group's own test of multimem would turn it off in silence.
    if (std::getenv("CUSEAM_TEST_MULTICAST") != nullptr && self.size > 1) {
      EXPECT_TRUE(memory.multicast_address());
    }
    for (const Format& format : kFormats) {
      CheckSums(self, memory, format, 1027, 64 + format.size, 64 + format.size);
      CheckScatterAndCopies(self, memory, format, format.size == 4 ? 64 : 37);
    }
    CheckSums(self, memory, kFormats[1], 1, 64, kHalf);
    CheckSums(self, memory, kFormats[2], 77, 64, kHalf + 2);
    CheckSums(self, memory, kFormats[0], 4100, 64, kHalf);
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
    EXPECT_THAT(memory.Barrier(0, self.stream), FailsSaying("rank 1 did not answer in time"));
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
