
#include "cuseam/fake_driver/testing/matchers.h"
#include "cuseam/green_context/partition.h"
#include "cuseam/tests/benchmarks/allocations.h"
#include "cuseam/tests/benchmarks/benchmarks.h"
#include "cuseam/tests/benchmarks/set_up.h"

namespace cuseam {
namespace {

using benchmark::State;

enum class Neighbour { kNone, kInTheRemainder, kAtLowPriority };

// From the launch of one small block until the host knows that it is done.
void MeasureLatency(State& state, Neighbour neighbour) {
  const Ready ready = Real();
  IDriver& driver = *ready.driver;
  CUmodule module = nullptr;
  CUfunction spin = nullptr;
  CUSEAM_CALL_OR_THROW(driver, ModuleLoad, &module, "tests/benchmarks/spin.ptx");
  CUSEAM_CALL_OR_THROW(driver, ModuleGetFunction, &spin, module, "spin");
  const auto launch = [&](CUstream stream, unsigned blocks, unsigned threads,
                          std::uint64_t cycles) {
    void* arguments[] = {&cycles};
    CUSEAM_CALL_OR_THROW(driver, LaunchKernel, spin, blocks, 1, 1, threads, 1, 1, 0, stream,
                         arguments, nullptr);
  };

  const Partition partition = ValueOrThrow(PartitionBySizes({driver, 0}, {16}));
  const OwnedStream urgent = ValueOrThrow(
      CreateStream(driver, CU_STREAM_NON_BLOCKING, partition.remainder.greatest_priority()));
  const OwnedStream usual = ValueOrThrow(CreateStream(driver));
  const bool by_priority = neighbour == Neighbour::kAtLowPriority;
  CUstream small = by_priority ? urgent.get() : ValueOrThrow(partition.parts[0].NextStream());
  CUstream large = by_priority ? usual.get() : ValueOrThrow(partition.remainder.NextStream());

  const auto round_trip = [&] {
    launch(small, 1, 128, 10'000);
    CUSEAM_CALL_OR_THROW(driver, StreamSynchronize, small);
  };
  round_trip();
  while (state.KeepRunning()) {
    // Blocks of about 100 us that fill every SM, for over half a second.
    if (neighbour != Neighbour::kNone) launch(large, 1'500'000, 1024, 200'000);
    state.counters["figure"] = Percentile(0.99, 2000, round_trip);
    if (neighbour != Neighbour::kNone && driver.StreamQuery(large) != CUDA_ERROR_NOT_READY) {
      throw std::runtime_error("the neighbour finished early");
    }
    CUSEAM_CALL_OR_THROW(driver, CtxSynchronize);
  }
}

void CreateOurs(State& state) {
  const Ready ready = Real();
  while (state.KeepRunning()) {
    state.counters["figure"] = Percentile(
        0.5, 50, [&] { return ValueOrThrow(GreenContext::Create(*ready.driver, 0, 16)); });
  }
}

void TakePooledStreams(State& state) {
  const Ready ready = Fake();
  RecordingDriver recording(*ready.driver);
  const GreenContext green = ValueOrThrow(GreenContext::Create(recording, 0, 16));
  for (unsigned i = 0; i < GreenOptions().streams_per_priority; ++i)
    ValueOrThrow(green.NextStream());
  recording.TakeCalls();
  while (state.KeepRunning()) {
    const std::size_t before = AllocationsSoFar();
    for (int i = 0; i < 1'000'000; ++i) benchmark::DoNotOptimize(ValueOrThrow(green.NextStream()));
    const std::size_t allocations = AllocationsSoFar() - before;
    state.counters["figure"] = static_cast<double>(allocations + recording.TakeCalls().size());
  }
}

}  // namespace

void AddGreenContextBenchmarks() {
  Add("green_p99_us/idle", [](State& state) {
    MeasureLatency(state, Neighbour::kNone);
  })->Iterations(1);
  Add("green_p99_us/beside", [](State& state) {
    MeasureLatency(state, Neighbour::kInTheRemainder);
  })->Iterations(1);
  Add("green_p99_us/priority", [](State& state) {
    MeasureLatency(state, Neighbour::kAtLowPriority);
  })->Iterations(1);
  Add("green_create_us/ours", CreateOurs)->Iterations(1);
  Add("green_create_us/pytorch", FigureOf({"python3", "tests/benchmarks/pytorch_green.py"}))
      ->Iterations(1)
      ->Repetitions(3);
  Add("pool_calls_and_news", TakePooledStreams)->Iterations(1);
}

}  // namespace cuseam
