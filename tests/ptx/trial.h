// A kernel whose results must be the same on the fake and on a GPU.
#ifndef CUSEAM_TESTS_PTX_TRIAL_H_
#define CUSEAM_TESTS_PTX_TRIAL_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cuseam/tests/conformance/conformance.h"
#include "cuseam/tests/ptx/spellings.h"

namespace cuseam::test {

// Its kernel takes the address of the input and then that of the output.
struct Trial {
  // A range of the output, and the spelling that it is of.
  struct Part {
    std::string name;
    std::size_t size;
    std::function<void(std::span<std::byte>)> blur;    // Hides what the ISA leaves open.
    std::function<std::string(std::size_t)> describe;  // The operands behind the byte there.
  };

  std::string body;  // Of the kernel, whose parameters are in the registers `in` and `out`.
  std::string declarations;
  unsigned blocks = 1;
  unsigned threads = 1;
  unsigned cluster = 1;
  unsigned dynamic_shared = 0;
  std::vector<std::byte> input;
  std::vector<Part> parts;

  // Called with the input's copy on the GPU, and the output, which starts as zeros.
  std::function<void(Session&, CUdeviceptr in, CUdeviceptr out)> prepare;

  std::string Text() const;
};

// Each gives none for a row that is not of its kind.
std::vector<Trial> LaneTrials(const std::vector<Spelt>& spellings);
std::vector<Trial> BlockTrials(const std::vector<Spelt>& spellings);

// The kernel that BlockTrials builds on: two blocks of 128 threads in a cluster, each with
//
//   t, rank   the thread's index and the block's
//   tile      16 KiB of shared memory at the address `s`, filled with elements of the type
//   from, to  16 KiB more of them in global memory, and as much again that is part of the results
//   mine      512 bytes of results for each thread
//   bar       an mbarrier, which expects one arrival
Trial InBlocks(const std::string& name, const std::string& body,
               ptx::Type elements = ptx::Type::kB32);

std::optional<Trial> CopyTrial(const Spelt& spelt);
std::optional<Trial> TensorTrial(const Spelt& spelt, unsigned variant);
std::optional<Trial> MatrixTrial(const Spelt& spelt, unsigned variant);

// Gives each part's bytes, blurred.
std::vector<std::vector<std::byte>> RunTrial(Session& gpu, const Trial& trial);

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_PTX_TRIAL_H_
