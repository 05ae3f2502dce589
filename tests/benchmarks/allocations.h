#ifndef CUSEAM_TESTS_BENCHMARKS_ALLOCATIONS_H_
#define CUSEAM_TESTS_BENCHMARKS_ALLOCATIONS_H_

#include <cstddef>

namespace cuseam {

// Calls of operator new on this thread.
std::size_t AllocationsSoFar();

}  // namespace cuseam

#endif  // CUSEAM_TESTS_BENCHMARKS_ALLOCATIONS_H_
