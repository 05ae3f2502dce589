#ifndef CUSEAM_TESTS_BENCHMARKS_BENCHMARKS_H_
#define CUSEAM_TESTS_BENCHMARKS_BENCHMARKS_H_

namespace cuseam {

// Registers them with Google Benchmark. One with a counter named "figure" measures that, not time.
void AddBenchmarks();

// Those of the sweep, the faults and the trace.
void AddHarnessBenchmarks();

void AddMaskBenchmarks();

void AddKernelBenchmarks();

void AddGreenContextBenchmarks();

void AddSymmMemBenchmarks();

}  // namespace cuseam

#endif  // CUSEAM_TESTS_BENCHMARKS_BENCHMARKS_H_
