// The library's kernels, each with one fence, barrier or scope weakened.
#ifndef CUSEAM_SYMM_MEM_TESTS_MUTANTS_H_
#define CUSEAM_SYMM_MEM_TESTS_MUTANTS_H_

#include <string>
#include <vector>

namespace cuseam::test {

struct Mutant {
  std::string kernel;
  std::string change;   // "ld.acquire.sys to ld.relaxed.sys"
  bool is_for_one_gpu;  // Whether the code runs only when the ranks share a GPU.
  std::string ptx;      // Of all the kernels.
};

// Copies that the compiler has made of one access change together.
std::vector<Mutant> MutantsOf(const std::string& kernel);

}  // namespace cuseam::test

#endif  // CUSEAM_SYMM_MEM_TESTS_MUTANTS_H_
