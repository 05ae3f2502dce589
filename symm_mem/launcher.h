// Internal: queues a rank's kernels and waits, in whichever way suits how the ranks share GPUs.

#ifndef CUSEAM_SYMM_MEM_LAUNCHER_H_
#define CUSEAM_SYMM_MEM_LAUNCHER_H_

#include <span>

#include "cuseam/symm_mem/survey.h"
#include "cuseam/symm_mem/watchdog.h"

namespace cuseam::symm {

// The first five are in the order of DataType.
enum class Kernel {
  kSumFloat32,
  kSumBFloat16,
  kSumFloat16,
  kSumInt32,
  kSumInt64,
  kCopy,
  kExchange,
  kSignal
};

class Batch;

// Every method needs the place's context current.
class Launcher {
 public:
  // Each of `workspaces` starts with a Workspace of zeros.
  static Result<std::unique_ptr<Launcher>> Create(const Survey& survey, Agreement& agreement,
                                                  std::vector<CUdeviceptr> workspaces,
                                                  std::chrono::milliseconds timeout);

  Watchdog& watchdog() const { return *watchdog_; }

  const Waiting& waiting() const { return waiting_; }

  // Between two barriers. `most_bytes`, the largest share of any rank, is the same on all. Of the
  // meeting, the caller gives only the signature.
  Result<> Run(Kernel kernel, Transfer transfer, std::size_t most_bytes, CUstream stream) const;
  Result<> Run(Exchange exchange, std::size_t most_bytes, CUstream stream) const;

  // The array at signal.pads has `pads`.
  Result<> Run(Signal signal, std::span<const CUdeviceptr> pads, CUstream stream) const;

 private:
  explicit Launcher(const Survey& survey) : survey_(survey) {}

  Result<> Launch(Kernel kernel, unsigned blocks, unsigned threads, void* parameters,
                  CUstream stream) const;
  // `meeting` is the first member of the kernel's parameter. `parts` may be null.
  Result<> RunCollective(Kernel kernel, Meeting& meeting, const Part* parts, std::size_t most_bytes,
                         CUstream stream) const;
  Result<> MeetInStream(int turn, Batch batch, CUstream stream) const;

  const Survey& survey_;
  std::vector<CUdeviceptr> workspaces_;
  Waiting waiting_{};
  OwnedModule module_;
  std::vector<CUfunction> functions_;
  std::unique_ptr<Watchdog> watchdog_;
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_LAUNCHER_H_
