// What --on-gpu costs. Each figure is the time under the mask, divided by that without it.

#include <cstdio>

#include "cuseam/tests/benchmarks/benchmarks.h"
#include "cuseam/tests/benchmarks/set_up.h"

namespace cuseam {
namespace {

std::vector<std::string> Launcher() {
  return {"tools/cuseam", "run", "--on-gpu", "--driver=12.2", "--any-runtime", "--"};
}

// The command prints microseconds. The two sides take turns, so that drift affects both.
auto MaskedOverBare(std::vector<std::string> bare) {
  std::vector<std::string> masked = Launcher();
  masked.insert(masked.end(), bare.begin(), bare.end());
  return [bare = std::move(bare), masked = std::move(masked)](benchmark::State& state) {
    while (state.KeepRunning()) {
      const double with_mask = std::stod(Output(masked));
      const double without = std::stod(Output(bare));
      std::printf("  %s: %.3f us masked, %.3f us bare\n", bare.back().c_str(), with_mask, without);
      state.counters["figure"] = with_mask / without;
    }
  };
}

}  // namespace

void AddMaskBenchmarks() {
  Add("masked/driver_launch", MaskedOverBare({"tests/mask/client_12", "time_driver_launch"}))
      ->Iterations(1)
      ->Repetitions(5);
  Add("masked/runtime_launch", MaskedOverBare({"tests/mask/client_12", "time_runtime_launch"}))
      ->Iterations(1)
      ->Repetitions(5);
  std::vector<std::string> training = Launcher();
  training.insert(training.begin(), {"python3", "tests/mask/time_training.py"});
  Add("masked/training_step", FigureOf(training))->Iterations(1)->Repetitions(1);
}

}  // namespace cuseam
