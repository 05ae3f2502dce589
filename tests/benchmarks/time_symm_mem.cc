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
    });
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
