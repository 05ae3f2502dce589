// The ranks of one NVLink domain, which can share memory. docs/symmetric-memory.md has the rules.

#ifndef CUSEAM_SYMM_MEM_GROUP_H_
#define CUSEAM_SYMM_MEM_GROUP_H_

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cuseam/driver/driver.h"
#include "cuseam/symm_mem/bootstrap.h"
#include "cuseam/symm_mem/memory.h"

namespace cuseam {

class INvml;

struct GroupOptions {
  static constexpr std::size_t kLargestPad = 16 << 20;
  static constexpr std::chrono::hours kLongestTimeout{24};

  CUcontext context = nullptr;  // By default, the current one. It must outlive the group.
  INvml* nvml = nullptr;        // For the topology. It is used only during creation.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);  // Of each wait, on host or device.
  std::size_t pad_size = 9216;
  bool multicast = true;
};

// A handle: copies are the same group, which lasts as long as one of them or any of its memory.
// The driver must outlive it. Every rank makes a collective call, in the same order and from one
// thread at a time, and all get the same error. The rest is thread-safe.
class SymmetricGroup {
 public:
  // Collective.
  static Result<SymmetricGroup> Create(IDriver& driver, std::unique_ptr<IBootstrap> bootstrap,
                                       const GroupOptions& options = {});

  // Collective among `ranks` alone, which are on one host and become ranks 0, 1 and so on.
  Result<SymmetricGroup> CreateSubgroup(const std::vector<int>& ranks) const;

  int rank() const;
  int size() const;
  bool uses_fabric_handles() const;

  // Empty if NVML did not say.
  std::optional<unsigned> NvLinksTo(int rank) const;

  // Succeeds if multicast was set up and passed its self-test on all ranks, or says why not.
  Result<> multicast_status() const;

  // Uninitialised memory. A group numbers its allocations, and only equal numbers are paired.
  Result<SymmetricBuffer> Allocate(std::size_t size) const;

  // Collective the first time for each buffer, and cached from then on. The buffer may be from
  // another group on the same device.
  Result<SymmetricMemory> Rendezvous(const SymmetricBuffer& buffer) const;

  // Once a wait has timed out or a rank has failed, this is why. Queued work then ends early and
  // its results mean nothing. The context stays usable; the group does not.
  Result<> status() const;

  // Waits for the stream, and gives the status.
  Result<> Synchronize(CUstream stream) const;

  // Breaks the group, on every rank.
  void Abort(const std::string& reason) const;

  // There is no move, so that a handle is never empty.
  SymmetricGroup(const SymmetricGroup&) = default;
  SymmetricGroup& operator=(const SymmetricGroup&) = default;
  ~SymmetricGroup() = default;

 private:
  explicit SymmetricGroup(std::shared_ptr<symm::GroupState> state) : state_(std::move(state)) {}

  std::shared_ptr<symm::GroupState> state_;
};

}  // namespace cuseam

#endif  // CUSEAM_SYMM_MEM_GROUP_H_
