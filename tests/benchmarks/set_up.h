// What the benchmarks share.

#ifndef CUSEAM_TESTS_BENCHMARKS_SET_UP_H_
#define CUSEAM_TESTS_BENCHMARKS_SET_UP_H_

#include <algorithm>
#include <chrono>
#include <memory>

#include <benchmark/benchmark.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam {

// A driver with device 0's primary context current.
struct Ready {
  explicit Ready(std::unique_ptr<IDriver> opened) : driver(std::move(opened)) {}

  std::unique_ptr<IDriver> driver;
  PrimaryContext primary = ValueOrThrow(
      Initialize(*driver).and_then([&] { return PrimaryContext::Retain(*driver, 0); }));
  ScopedContext scope = ValueOrThrow(ScopedContext::Enter(*driver, primary.get()));
};

// Opened before any fake library, which would otherwise answer to the same name.
inline const Result<std::unique_ptr<RealDriver>> kRealDriver = RealDriver::Open();

inline Ready Real() {
  if (!kRealDriver) throw DriverException(kRealDriver.error());
  return Ready(ValueOrThrow(RealDriver::Open((*kRealDriver)->Origin())));
}

inline Ready Fake() { return Ready(ValueOrThrow(RealDriver::Open(test::FakeLibcuda("13.0")))); }

inline std::string Output(const std::vector<std::string>& command) {
  const test::Finished finished = test::Execute(command);
  if (finished.exit_code != 0) throw std::runtime_error(finished.errors + finished.output);
  return finished.output;
}

// A benchmark whose figure is what a command prints.
inline auto FigureOf(std::vector<std::string> command) {
  return [command = std::move(command)](benchmark::State& state) {
    while (state.KeepRunning()) state.counters["figure"] = std::stod(Output(command));
  };
}

// Of the microseconds that `body` takes. Destroying its result is not timed.
template <class Body>
double Percentile(double fraction, std::size_t samples, const Body& body) {
  std::vector<double> times(samples);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    const auto stop = [&] {
      time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                 .count();
    };
    body(), stop();
  }
  std::ranges::sort(times);
  return times[static_cast<std::size_t>(fraction * static_cast<double>(samples))];
}

// A benchmark whose driver cannot start is skipped, with the reason.
template <class Body>
auto* Add(const char* name, const Body& body) {
  const auto guarded = [body](benchmark::State& state) {
    try {
      body(state);
    } catch (const std::exception& error) {
      state.SkipWithMessage(error.what());
    }
  };
  return benchmark::RegisterBenchmark(name, guarded)->Repetitions(9)->UseRealTime();
}

}  // namespace cuseam

#endif  // CUSEAM_TESTS_BENCHMARKS_SET_UP_H_
