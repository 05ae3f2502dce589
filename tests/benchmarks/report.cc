// Runs the benchmarks, and compares their medians with the targets.

#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "cuseam/tests/benchmarks/benchmarks.h"

namespace {

struct Target {
  const char* numerator;
  const char* denominator;  // Null for a figure that stands alone.
  bool at_most;
  double bound;
};

constexpr Target kTargets[] = {
    {"call/interface", "call/direct", true, 1.15},
    {"client/matrix", "client/real", true, 0.1},
    {"start_up_us/real", "start_up_us/fake", false, 50},
    {"virtual_memory/fake", "virtual_memory/real", true, 1},
    {"copy/memcpy", "copy/fake", false, 0.8},
    {"live/100000", "live/10000", true, 1.25},
    {"resident_mib/fake", nullptr, true, 64},
    {"sweep_us/fake", "start_up_us/real", true, 1},
    {"switched_off/ratio", nullptr, true, 1.05},
    {"trace_memory/ratio", nullptr, true, 1.05},
    {"masked/driver_launch", nullptr, true, 1.1},
    {"masked/runtime_launch", nullptr, true, 1.1},
    {"masked/training_step", nullptr, true, 1.02},
    {"scaling_ms/captured/4000", "scaling_ms/captured/400", true, 15},
    {"scaling_ms/graph_build/100000", "scaling_ms/graph_build/10000", true, 12},
    {"scaling_ms/graph_instantiate/100000", "scaling_ms/graph_instantiate/10000", true, 12},
    {"scaling_ms/graph_update/100000", "scaling_ms/graph_update/10000", true, 12},
    {"scaling_ms/graph_launch/100000", "scaling_ms/graph_launch/10000", true, 12},
    {"scaling_ms/one_flag/5000", "scaling_ms/one_flag/500", true, 15},
    {"scaling_ms/own_flags/5000", "scaling_ms/own_flags/500", true, 15},
    {"scaling_ms/streams/20000", "scaling_ms/streams/2000", true, 15},
    {"saxpy_ms/fake", "saxpy_ms/plain", true, 6},
    {"product_ms/tiled", "product_ms/plain", true, 12},
    {"saxpy_ms/oclgrind", "saxpy_ms/fake", false, 300},
    {"product_ms/oclgrind", "product_ms/tiled", false, 300},
    {"product_ms/mma", "product_ms/tiled", true, 1},
    {"cores_wall_ms/1", "cores_wall_ms/16", false, 10},
    {"empty_launch_us/queued", nullptr, true, 10},
    {"empty_launch_us/awaited", nullptr, true, 10},
    {"checked_per_us", nullptr, false, 1},
    {"decoded_per_us", nullptr, false, 1},
    {"first_launch_ms/of_8", "first_launch_ms/of_1", true, 1.5},
    {"grid_peak_mib/1000000", "grid_peak_mib/1000", true, 1.1},
    {"check_time/saxpy/races", nullptr, true, 5},
    {"check_time/tiled/races", nullptr, true, 5},
    {"check_time/mma/races", nullptr, true, 5},
    {"check_time/transpose/races", nullptr, true, 5},
    {"check_time/saxpy/uninitialized", nullptr, true, 5},
    {"check_time/tiled/uninitialized", nullptr, true, 5},
    {"check_time/mma/uninitialized", nullptr, true, 5},
    {"check_time/transpose/uninitialized", nullptr, true, 5},
    {"check_time/saxpy/races,uninitialized", nullptr, true, 5},
    {"check_time/tiled/races,uninitialized", nullptr, true, 5},
    {"check_time/mma/races,uninitialized", nullptr, true, 5},
    {"check_time/transpose/races,uninitialized", nullptr, true, 5},
    {"check_memory/saxpy", nullptr, true, 8},
    {"check_memory/transpose", nullptr, true, 8},
    {"green_p99_us/beside", "green_p99_us/idle", true, 1.2},
    {"green_create_us/ours", "green_create_us/pytorch", true, 1},
    {"pool_calls_and_news", nullptr, true, 0},
    {"symm_us/pytorch/2KiB", "symm_us/processes/2KiB", false, 20},
    {"symm_us/pytorch/2MiB", "symm_us/processes/2MiB", false, 20},
    {"symm_us/pytorch/64MiB", "symm_us/processes/64MiB", false, 15},
    {"symm_us/processes/rendezvous", "symm_us/pytorch/rendezvous", true, 1},
    {"symm_us/copy", "symm_us/partitions/64MiB", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/all_to_all", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/all_to_all_varying", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/all_to_all_into_ordinary", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/put_with_signal", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/max", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/min", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/average", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/bfloat16", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/int32", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/int64", false, 0.85},
    {"symm_us/copy", "symm_us/partitions/all_reduce_of_ordinary", false, 0.85},
    {"symm_us/partitions/2KiB", "symm_us/partitions/empty", true, 3},
};

class MedianReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetOutputStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string& name = run.run_name.function_name;
      if (!run.skip_message.empty() && run.repetition_index == 0) {
        std::printf("%-30s skipped: %s\n", name.c_str(), run.skip_message.c_str());
      }
      const bool ran_once = run.repetitions == 1 && run.skip_message.empty();
      if (run.aggregate_name != "median" && !ran_once) continue;
      const auto figure = run.counters.find("figure");
      const bool is_time = figure == run.counters.end();
      medians_[name] = is_time ? run.GetAdjustedRealTime() : figure->second.value;
      std::printf("%-30s %14.3f%s\n", name.c_str(), medians_[name], is_time ? " ns" : "");
    }
  }

  // Gives the exit status.
  int PrintTargets() {
    constexpr int kSomeSkipped = 77;
    std::size_t missed = 0;
    std::size_t skipped = 0;
    for (const auto& [numerator, denominator, at_most, bound] : kTargets) {
      const std::string name = numerator + (denominator ? std::string(" : ") + denominator : "");
      if (!medians_.contains(numerator) || (denominator && !medians_.contains(denominator))) {
        std::printf("%-58s skipped\n", name.c_str());
        ++skipped;
        continue;
      }
      const double figure = medians_[numerator] / (denominator ? medians_[denominator] : 1);
      const bool met = at_most ? figure <= bound : figure >= bound;
      std::printf("%-58s %8.3f  %s %-5g %s\n", name.c_str(), figure, at_most ? "<=" : ">=", bound,
                  met ? "met" : "MISSED");
      if (!met) ++missed;
    }
    std::printf("%zu met, %zu missed, %zu skipped\n", std::size(kTargets) - missed - skipped,
                missed, skipped);
    return missed > 0 ? 1 : skipped > 0 ? kSomeSkipped : 0;
  }

 private:
  std::map<std::string, double> medians_;
};

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  cuseam::AddBenchmarks();
  cuseam::AddHarnessBenchmarks();
  cuseam::AddMaskBenchmarks();
  cuseam::AddKernelBenchmarks();
  cuseam::AddGreenContextBenchmarks();
  cuseam::AddSymmMemBenchmarks();
  MedianReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  std::printf("\n");
  return reporter.PrintTargets();
}
