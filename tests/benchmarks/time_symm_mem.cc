// Times symm_mem, and prints "name microseconds" for each figure. It is a program of its own
// because it forks.
//
//   time_symm_mem processes|partitions BYTES...

#include <algorithm>
#include <barrier>
#include <cstdio>

#include "cuseam/symm_mem/tests/world.h"

namespace cuseam::test {
namespace {

using Clock = std::chrono::steady_clock;

template <class Body>
double Median(int samples, const Body& timed) {
  std::vector<double> times(samples);
  std::ranges::generate(times, timed);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double Since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

void Print(const Rank& self, const std::string& name, double figure) {
  if (self.rank == 0) std::printf("%s %f\n", name.c_str(), figure);
}

// Each of many that are queued back to back, with all ranks starting together.
double TimeEach(const Rank& self, const SymmetricMemory& memory, int repeats,
                const std::function<void()>& queue) {
  return Median(9, [&] {
    ValueOrThrow(memory.Barrier(0, self.stream));
    self.Finish();
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < repeats; ++i) queue();
    CUSEAM_CALL_OR_THROW(self.driver, StreamSynchronize, self.stream);
    return Since(start) / repeats;
  });
}

void TimeAllReduce(const Rank& self, const std::vector<std::size_t>& sizes, int repeats) {
  const SymmetricMemory memory = self.Share(std::ranges::max(sizes));
  ValueOrThrow(memory.Memset32(Area::kBuffer, self.rank, 0, 0, memory.size() / 4, self.stream));
  for (const std::size_t size : sizes) {
    Print(self, std::to_string(size), TimeEach(self, memory, repeats, [&] {
            ValueOrThrow(AllReduce(memory, memory, size / 4, DataType::kFloat32, self.stream));
          }));
  }
  self.Finish();
}

// In each, a rank reads `size` bytes and writes as many, beside any staging.
void TimeOtherCollectives(const Rank& self, std::size_t size) {
  const SymmetricMemory from = self.Share(size);
  const SymmetricMemory to = self.Share(size);
  const OwnedDeviceMemory own = ValueOrThrow(AllocateDeviceMemory(self.driver, size));
  const Region ordinary = Region::Ordinary(own.get(), to);
  const std::size_t part = size / self.size;
  std::vector<ByteRange> sent;
  std::vector<ByteRange> received;
  const auto add = [&](std::vector<ByteRange>& to_ranges, int sender, int receiver) {
    const std::size_t offset =
        to_ranges.empty() ? 0 : to_ranges.back().offset + to_ranges.back().size;
    to_ranges.push_back({offset, part / 2 * (1 + 2 * ((sender + receiver) % 2))});
  };
  for (int peer = 0; peer < self.size; ++peer) {
    add(sent, self.rank, peer);
    add(received, peer, self.rank);
  }
  const auto time = [&](const char* name, const auto& queue) {
    Print(self, name, TimeEach(self, from, 50, [&] { ValueOrThrow(queue()); }));
  };
  const auto reduce = [&](DataType type, std::size_t element, ReduceOp op) {
    return [&, type, element, op] {
      return AllReduceWith(from, from, size / element, type, op, self.stream);
    };
  };
  time("all_to_all", [&] { return AllToAll(from, to, part, self.stream); });
  time("all_to_all_varying",
       [&] { return AllToAllVarying(from, sent, to, received, self.stream); });
  time("all_to_all_into_ordinary", [&] { return AllToAll(from, ordinary, part, self.stream); });
  time("put_with_signal", [&]() -> Result<> {
    const int next = (self.rank + 1) % self.size;
    CUSEAM_RETURN_IF_ERROR(to.PutWithSignal(next, 0, own.get(), size, 1, self.stream));
    return to.WaitSignal((self.rank + self.size - 1) % self.size, 1, self.stream);
  });
  time("max", reduce(DataType::kFloat32, 4, ReduceOp::kMax));
  time("min", reduce(DataType::kBFloat16, 2, ReduceOp::kMin));
  time("average", reduce(DataType::kFloat32, 4, ReduceOp::kAverage));
  time("bfloat16", reduce(DataType::kBFloat16, 2, ReduceOp::kSum));
  time("int32", reduce(DataType::kInt32, 4, ReduceOp::kSum));
  time("int64", reduce(DataType::kInt64, 8, ReduceOp::kSum));
  time("all_reduce_of_ordinary",
       [&] { return AllReduce(ordinary, ordinary, size / 4, DataType::kFloat32, self.stream); });
  ValueOrThrow(from.Barrier(0, self.stream));
  self.Finish();
}

void TimeRendezvous(const Rank& self) {
  const SymmetricMemory first = self.Share(4);
  std::vector<SymmetricBuffer> kept;
  Print(self, "rendezvous", Median(21, [&] {
          kept.push_back(ValueOrThrow(self.group.Allocate(2 << 20)));
          ValueOrThrow(first.Barrier(0, self.stream));
          self.Finish();
          const Clock::time_point start = Clock::now();
          ValueOrThrow(self.group.Rendezvous(kept.back()));
          return Since(start);
        }));
}

// Rank 0 alone, from the same stream.
void TimeEmptyKernel(const Rank& self) {
  const SymmetricMemory memory = self.Share(4);
  CUmodule module = nullptr;
  CUfunction nothing = nullptr;
  CUSEAM_CALL_OR_THROW(
      self.driver, ModuleLoadData, &module,
      ".version 7.8 .target sm_80 .address_size 64 .visible .entry nothing() { ret; }");
  CUSEAM_CALL_OR_THROW(self.driver, ModuleGetFunction, &nothing, module, "nothing");
  static std::barrier loaded(4);
  loaded.arrive_and_wait();
  Print(self, "empty", TimeEach(self, memory, 200, [&] {
          if (self.rank == 0)
            CUSEAM_CALL_OR_THROW(self.driver, LaunchKernel, nothing, 1, 1, 1, 32, 1, 1, 0,
                                 self.stream, nullptr, nullptr);
        }));
}

}  // namespace
}  // namespace cuseam::test

int main(int argc, char** argv) try {
  namespace test = cuseam::test;
  if (argc < 3) return 2;
  std::vector<std::size_t> sizes(argc - 2);
  std::transform(argv + 2, argv + argc, sizes.begin(),
                 [](const char* word) { return std::stoul(word); });
  if (argv[1] == std::string("processes")) {
    test::RunWorld({2, cuseam::RanksAs::kProcesses}, [&](test::Rank& self) {
      test::TimeRendezvous(self);
      test::TimeAllReduce(self, sizes, 10);
    });
  } else {
    test::RunWorld({4, cuseam::RanksAs::kThreads}, [&](test::Rank& self) {
      test::TimeEmptyKernel(self);
      test::TimeAllReduce(self, sizes, 200);
      test::TimeOtherCollectives(self, std::ranges::max(sizes));
    });
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
