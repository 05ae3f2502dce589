// Internal: what is behind the three handles.

#ifndef CUSEAM_SYMM_MEM_GROUP_STATE_H_
#define CUSEAM_SYMM_MEM_GROUP_STATE_H_

#include <map>
#include <mutex>

#include "cuseam/symm_mem/launcher.h"
#include "cuseam/symm_mem/shared_region.h"

namespace cuseam::symm {

// Zeros at the same offset of a region on every rank.
struct Slice {
  std::shared_ptr<SharedRegion> region;
  std::vector<CUdeviceptr> addresses;
};

class GroupState {
 public:
  static constexpr std::size_t kScratchOffset = 64 << 10;  // In the workspace.
  static constexpr std::size_t kScratchSize = 1 << 20;

  // Collective. A subgroup gives what its parent knows of the links.
  static Result<std::shared_ptr<GroupState>> Create(
      IDriver& driver, std::unique_ptr<IBootstrap> bootstrap, const GroupOptions& options,
      const std::vector<std::optional<unsigned>>* nvlinks = nullptr);

  GroupState() = default;
  GroupState(const GroupState&) = delete;
  GroupState& operator=(const GroupState&) = delete;
  ~GroupState();

  Agreement& agreement() const { return *agreement_; }
  const GroupOptions& options() const { return options_; }
  const Survey& survey() const { return survey_; }
  const Place& place() const { return survey_.place; }
  const Launcher& launcher() const { return *launcher_; }
  CUdeviceptr scratch() const { return workspace_.addresses[agreement_->rank()] + kScratchOffset; }

  std::uint64_t NumberAllocation() { return ++allocations_; }
  std::uint64_t NumberSubgroup(const std::vector<int>& ranks);

  // Collective. Nothing is handed out twice, because a late peer may still signal an old pad.
  Result<Slice> TakeSlice(std::size_t size);

  Result<> CopyToDevice(CUdeviceptr to, std::span<const std::byte> bytes) const;

  // Calls `queue` in the context. Peers would wait for work that was not queued, so its failure
  // breaks the group.
  template <class Queue>
  Result<> Enqueue(const Queue& queue) const {
    CUSEAM_RETURN_IF_ERROR(agreement_->status());
    const Result<> queued = place().Enter().and_then([&](auto&& /*scope*/) { return queue(); });
    if (queued) return {};
    return agreement_->Break(BlameRank(agreement_->rank(), queued.error()));
  }

  Result<> EnqueueCopy(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream stream) const;

  Result<> Synchronize(CUstream stream) const;
  Result<> Check() const;

 private:
  Result<> Open();
  Result<std::shared_ptr<Physical>> NewZeros(std::size_t size) const;
  Result<> TestMulticast();

  GroupOptions options_;
  std::unique_ptr<Agreement> agreement_;
  Survey survey_;
  OwnedStream stream_;
  std::shared_ptr<SharedRegion> slab_;
  std::size_t slab_used_ = 0;
  Slice workspace_;
  std::unique_ptr<Launcher> launcher_;
  std::atomic<std::uint64_t> allocations_ = 0;
  std::mutex mutex_;
  std::map<std::vector<int>, std::uint64_t> subgroups_;
};

struct MemoryState {
  ~MemoryState();

  std::shared_ptr<GroupState> group;
  std::size_t size = 0;
  std::shared_ptr<SharedRegion> region;
  Slice pad;
  CUdeviceptr device_lists = 0;
  Result<std::unique_ptr<MulticastMapping>> multicast;  // Last, so that it goes first.
  bool may_be_in_use = false;
};

struct BufferState {
  ~BufferState();

  std::shared_ptr<GroupState> group;
  std::uint64_t number = 0;
  std::size_t size = 0;
  std::shared_ptr<Physical> physical;
  std::mutex mutex;
  std::map<const GroupState*, std::shared_ptr<MemoryState>> cache;
};

struct Access {
  static const MemoryState& StateOf(const SymmetricMemory& memory) { return *memory.state_; }

  static Result<CUdeviceptr> Locate(const SymmetricMemory& memory, std::size_t offset,
                                    std::size_t count, std::size_t size) {
    return memory.Locate(Area::kBuffer, memory.rank(), offset, count, size, size);
  }
};

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_GROUP_STATE_H_
