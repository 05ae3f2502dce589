// New communicators: from a unique id, and from the ranks of another.

#include <algorithm>
#include <cstring>
#include <numeric>

#include "cuseam/fake_driver/libraries/host.h"
#include "cuseam/fake_driver/nccl/config.h"
#include "cuseam/fake_driver/nccl/group.h"
#include "cuseam/fake_driver/nccl/management.h"

namespace cuseam::nccl {
namespace {

// The contents of a unique id.
struct Invitation {
  static constexpr std::uint64_t kMagic = 0x5ea3'cc10;

  std::uint64_t magic;
  std::uint64_t machine;
  model::SharedId clique;
};

model::SharedId ReadInvitation(Library& library, const ncclUniqueId& id) {
  Invitation invitation{};
  std::memcpy(&invitation, &id, sizeof invitation);
  Require(invitation.magic == Invitation::kMagic, ncclInternalError,
          "the unique id did not come from ncclGetUniqueId");
  Require(invitation.machine == library.presence().arena()->file().id(), ncclRemoteError,
          "the unique id is from another machine. One `cuseam run` must start all the ranks");
  return invitation.clique;
}

void InitRank(Call& call, ncclComm_t* comm, int size, int rank, const ncclUniqueId& id,
              CUdevice device, const ncclConfig_t* config) {
  RequireOutput(comm);
  *comm = nullptr;
  if (rank < 0 || rank >= size) {
    Refuse(ncclInvalidArgument,
           "there is no " + NameOfRank(rank) + " among " + std::to_string(size));
  }
  if (std::cmp_greater(size, kMaxGpus)) {
    Refuse(ncclInvalidUsage,
           "each rank needs a GPU, and a fake machine has at most " + std::to_string(kMaxGpus));
  }
  const std::shared_ptr<Communicator> created =
      Communicator::Create(call, device, ReadBlocking(config));
  *comm = created->handle;
  const auto join = [=, symbol = call.symbol] {
    created->Join(ReadInvitation(created->library, id), rank, size, created->HostWait(symbol));
  };
  Defer({.communicator = created, .body = join, .created = created});
}

// Gives the parent's ranks that are in this one's part, in their new order.
std::vector<int> FindPart(const std::vector<Proposal>& proposals, const Proposal& own) {
  std::vector<int> ranks(proposals.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::erase_if(ranks,
                [&](int rank) { return own.excluded[rank] || proposals[rank].color != own.color; });
  std::ranges::sort(ranks, {}, [&](int rank) { return std::pair(proposals[rank].key, rank); });
  return ranks;
}

// Every rank makes a clique, and each part meets in that of its first rank.
void Divide(Call& call, const std::shared_ptr<Communicator>& parent, Proposal own,
            ncclComm_t* output, const ncclConfig_t* config) {
  call.hides_progress = true;
  *output = nullptr;
  std::shared_ptr<Communicator> child;
  if (own.color != kNoColor)
    child = Communicator::Create(call, parent->device, ReadBlocking(config, parent->is_blocking));
  const auto divide = [=]() mutable {
    const Clique candidate(parent->library.presence());
    own.clique = candidate.id();
    const std::vector<Proposal> proposals = Propose(*parent, own);
    if (child == nullptr) return;
    const std::vector<int> part = FindPart(proposals, own);
    const auto rank = std::ranges::find(part, parent->clique()->rank()) - part.begin();
    child->Join(proposals[part.front()].clique, static_cast<int>(rank),
                static_cast<int>(part.size()), parent->HostWait(NameOf(own.purpose)));
    std::atomic_ref(*output).store(child->handle);
  };
  Defer({.communicator = parent, .body = divide, .created = child});
}

}  // namespace

void GetVersion(Call& /*call*/, int* version) {
  RequireOutput(version);
  *version = kVersion;
}

void GetUniqueId(Call& call, ncclUniqueId* id) {
  RequireOutput(id);
  const Invitation invitation{Invitation::kMagic, call.library.presence().arena()->file().id(),
                              call.library.Offer()};
  *id = {};
  std::memcpy(id, &invitation, sizeof invitation);
}

void CommInitRank(Call& call, ncclComm_t* comm, int size, ncclUniqueId id, int rank) {
  call.cleared_on_failure = comm;
  CommInitRankConfig(call, comm, size, id, rank, nullptr);
}

void CommInitRankConfig(Call& call, ncclComm_t* comm, int size, ncclUniqueId id, int rank,
                        ncclConfig_t* config) {
  CommInitRankScalable(call, comm, size, rank, 1, &id, config);
}

// More ids only spread NCCL's start-up, so the ranks meet at the first.
void CommInitRankScalable(Call& call, ncclComm_t* comm, int size, int rank, int id_count,
                          ncclUniqueId* ids, ncclConfig_t* config) {
  const CUdevice device = libraries::UseContext().device;
  Require(size > 0, "a communicator needs a rank");
  Require(id_count > 0 && id_count <= size, "the count of ids is not from 1 to that of the ranks");
  if (ids == nullptr) call.Misuse(ncclInvalidArgument, "was given a null pointer");
  InitRank(call, comm, size, rank, ids[0], device, config);
}

void CommInitAll(Call& call, ncclComm_t* comms, int size, const int* devices) {
  int count = 0;
  libraries::Check(libraries::Driver().DeviceGetCount(&count));
  RequireOutput(comms);
  Require(size >= 0, "the count of devices is negative");
  for (int rank = 0; devices != nullptr && rank < size; ++rank) {
    Require(devices[rank] >= 0 && devices[rank] < count, "a device does not exist");
    Require(std::count(devices, devices + rank, devices[rank]) == 0, ncclInvalidUsage,
            "a device is listed twice");
  }
  Require(size <= count, ncclUnhandledCudaError, "there are not that many devices");
  ncclUniqueId id;
  GetUniqueId(call, &id);
  for (int rank = 0; rank < size; ++rank)
    InitRank(call, &comms[rank], size, rank, id, devices != nullptr ? devices[rank] : rank,
             nullptr);
}

void CommSplit(Call& call, ncclComm_t comm, int color, int key, ncclComm_t* child,
               ncclConfig_t* config) {
  RequireOutput(child);
  Divide(call, call.FindReady(comm), {.purpose = Proposal::kSplit, .color = color, .key = key},
         child, config);
}

void CommShrink(Call& call, ncclComm_t comm, int* excluded, int count, ncclComm_t* child,
                ncclConfig_t* config, int flags) {
  const std::shared_ptr<Communicator> parent = call.Find(comm);
  RequireOutput(child);
  Require(excluded != nullptr && count > 0, "no rank is excluded");
  const std::shared_ptr<const Clique> clique = parent->clique();
  Proposal own{.purpose = Proposal::kShrink};
  for (const int rank : std::span(excluded, count)) {
    if (rank < 0 || rank >= clique->size() || own.excluded[rank])
      call.Misuse(ncclInvalidArgument, "excludes a rank twice, or one that does not exist");
    own.excluded.set(rank);
  }
  Require(!own.excluded[clique->rank()], "a rank that is excluded must not make the call");
  if ((flags & kShrinkAbort) != 0) {
    parent->StopWorking("is shrinking its communicator");
    parent->timeline.Drain();
    parent->ClearError();
  }
  parent->RequireReady();
  Divide(call, parent, own, child, config);
}

}  // namespace cuseam::nccl
