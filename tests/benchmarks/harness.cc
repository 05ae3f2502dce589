
#include <chrono>
#include <fstream>

#include "cuseam/driver/faulty_driver.h"
#include "cuseam/driver/tracing_driver.h"
#include "cuseam/fake_driver/testing/sweep.h"
#include "cuseam/tests/benchmarks/benchmarks.h"
#include "cuseam/tests/benchmarks/set_up.h"

namespace cuseam {
namespace {

using benchmark::State;
using Clock = std::chrono::steady_clock;

// Five calls.
void UseABuffer(IDriver& driver) {
  const OwnedDeviceMemory memory = ValueOrThrow(AllocateDeviceMemory(driver, 256));
  int word = 0;
  CUSEAM_CALL_OR_THROW(driver, MemsetD32Async, memory.get(), 1, 64, nullptr);
  CUSEAM_CALL_OR_THROW(driver, StreamSynchronize, nullptr);
  CUSEAM_CALL_OR_THROW(driver, MemcpyDtoH, &word, memory.get(), sizeof word);
}

void SweepTwoHundredCalls(State& state) {
  const auto scenario = [](IDriver& driver) {
    ValueOrThrow(Initialize(driver));
    const PrimaryContext primary = ValueOrThrow(PrimaryContext::Retain(driver, 0));
    const ScopedContext scope = ValueOrThrow(ScopedContext::Enter(driver, primary.get()));
    for (int i = 0; i < 39; ++i) UseABuffer(driver);
  };
  while (state.KeepRunning()) {
    testing::internal::CaptureStderr();  // Owners say so when a release fails.
    const Clock::time_point start = Clock::now();
    const SweepResult result = Sweep(scenario);
    state.counters["figure"] =
        std::chrono::duration<double, std::micro>(Clock::now() - start).count();
    testing::internal::GetCapturedStderr();
    if (result.runs != 400) throw std::runtime_error("the scenario does not make 200 calls");
  }
}

// The two sides take turns, so that drift affects both.
void CompareSwitchedOff(State& state) {
  const Ready ready(std::make_unique<FakeDriver>());
  FaultyDriver faulty(*ready.driver, {});
  const auto traced = ValueOrThrow(TracingDriver::Create(faulty, "/dev/null"));
  traced->SetEnabled(false);
  const auto time = [](IDriver& driver) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < 100; ++i) UseABuffer(driver);
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  double bare = 0;
  double decorated = 0;
  while (state.KeepRunning()) {
    bare += time(*ready.driver);
    decorated += time(*traced);
  }
  state.counters["figure"] = decorated / bare;
}

double ResidentPages() {
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident;
}

void TraceTenMillionCalls(State& state) {
  const Ready ready(std::make_unique<FakeDriver>());
  const auto traced = ValueOrThrow(TracingDriver::Create(*ready.driver, "/dev/null"));
  const auto resident_after = [&](int calls) {
    for (int i = 0; i < calls / 5; ++i) UseABuffer(*traced);
    return ResidentPages();
  };
  while (state.KeepRunning()) {
    const double early = resident_after(100'000);
    state.counters["figure"] = resident_after(9'900'000) / early;
  }
}

}  // namespace

void AddHarnessBenchmarks() {
  Add("sweep_us/fake", SweepTwoHundredCalls)->Iterations(1);
  Add("switched_off/ratio", CompareSwitchedOff)->Iterations(100);
  Add("trace_memory/ratio", TraceTenMillionCalls)->Iterations(1)->Repetitions(1);
}

}  // namespace cuseam
