// How the ranks of a group first find each other.

#ifndef CUSEAM_SYMM_MEM_BOOTSTRAP_H_
#define CUSEAM_SYMM_MEM_BOOTSTRAP_H_

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cuseam/driver/result.h"

namespace cuseam {

using Deadline = std::chrono::steady_clock::time_point;

// Implement it over whatever you have. It is used by one thread at a time.
class IBootstrap {
 public:
  static constexpr std::size_t kLargestMessage = 4000;

  virtual ~IBootstrap() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  // Gives every rank's message, by rank. It must return by the deadline, and an error should name
  // the rank that is missing. After an error it is not used again.
  virtual Result<std::vector<std::string>> AllGather(const std::string& message,
                                                     Deadline deadline) = 0;
};

// One for each of `size` threads. Destroying one releases those that wait for it.
std::vector<std::unique_ptr<IBootstrap>> MakeInProcessBootstraps(int size);

// A key-value store, such as PyTorch's. `get` waits until the key is set.
struct KeyValueStore {
  std::function<Result<>(const std::string& key, const std::string& value)> set;
  std::function<Result<std::string>(const std::string& key, Deadline deadline)> get;
};

// Each group needs a prefix of its own.
std::unique_ptr<IBootstrap> MakeStoreBootstrap(KeyValueStore store, std::string prefix, int rank,
                                               int size);

// For one user's processes or threads on one host. It needs no server and makes no file. It
// returns once all `size` ranks have connected under the same name.
Result<std::unique_ptr<IBootstrap>> ConnectSocketBootstrap(
    const std::string& name, int rank, int size,
    std::chrono::milliseconds timeout = std::chrono::seconds(60));

// The same, with the job, the rank and the size that torchrun, Open MPI or Slurm has set.
Result<std::unique_ptr<IBootstrap>> ConnectSocketBootstrap(
    std::chrono::milliseconds timeout = std::chrono::seconds(60));

// For implementations: "rank 3 did not answer in time" and "rank 3 is gone".
tl::unexpected<Error> RankTimedOut(int rank);
tl::unexpected<Error> RankIsGone(int rank);

}  // namespace cuseam

#endif  // CUSEAM_SYMM_MEM_BOOTSTRAP_H_
