#include "cuseam/symm_mem/group.h"

#include <algorithm>
#include <set>

#include "cuseam/symm_mem/group_state.h"

namespace cuseam {
namespace {

using symm::GroupState;

struct Offer {
  std::uint64_t allocating_group;
  std::uint64_t number;
  std::uint64_t size;
};

Result<Offer> OfferOf(const GroupState& group, const symm::BufferState& buffer) {
  const symm::Survey& theirs = buffer.group->survey();
  if (theirs.place.driver != group.place().driver || theirs.place.device != group.place().device) {
    return BadArgument("the buffer is on another device than the group");
  }
  if (theirs.handle_type != CU_MEM_HANDLE_TYPE_FABRIC && !group.agreement().is_on_one_host()) {
    return BadArgument("the buffer has no fabric handle, which this group needs");
  }
  return Offer{buffer.group->agreement().token(), buffer.number, buffer.size};
}

Result<> CompareOffers(const std::vector<Offer>& offers) {
  for (std::size_t rank = 1; rank < offers.size(); ++rank) {
    const auto differ = [&](const char* noun, std::uint64_t Offer::* field) {
      return BadArgument("rank " + std::to_string(rank) + " brought " + noun +
                         std::to_string(offers[rank].*field) + ", and rank 0 " + noun +
                         std::to_string(offers[0].*field));
    };
    if (offers[rank].size != offers[0].size) return differ("a size of ", &Offer::size);
    if (offers[rank].allocating_group != offers[0].allocating_group) {
      return BadArgument("ranks 0 and " + std::to_string(rank) +
                         " brought allocations of different groups");
    }
    if (offers[rank].number != offers[0].number) return differ("allocation ", &Offer::number);
  }
  return {};
}

Result<std::shared_ptr<symm::MemoryState>> Share(const std::shared_ptr<GroupState>& group,
                                                 const symm::BufferState& buffer) {
  symm::Agreement& agreement = group->agreement();
  CUSEAM_ASSIGN_OR_RETURN(const auto offers,
                          agreement.Gather(symm::Step::kOffer, OfferOf(*group, buffer)));
  CUSEAM_RETURN_IF_ERROR(CompareOffers(offers.values));

  auto memory = std::make_shared<symm::MemoryState>();
  memory->group = group;
  memory->size = buffer.size;
  CUSEAM_ASSIGN_OR_RETURN(memory->region,
                          symm::SharedRegion::Create(group->survey(), agreement, buffer.physical));

  // The two lists are ahead of the pad, where running off its end cannot reach them.
  constexpr std::size_t kRoomForLists = 1536;
  static_assert(2 * sizeof(CUdeviceptr) * symm::kMostRanks <= kRoomForLists);
  CUSEAM_ASSIGN_OR_RETURN(memory->pad, group->TakeSlice(kRoomForLists + group->options().pad_size));
  memory->device_lists = memory->pad.addresses[agreement.rank()];
  std::vector<CUdeviceptr> lists = memory->region->addresses();
  for (CUdeviceptr& pad : memory->pad.addresses) lists.push_back(pad += kRoomForLists);
  CUSEAM_RETURN_IF_ERROR(
      agreement.Agree(group->CopyToDevice(memory->device_lists, std::as_bytes(std::span(lists)))));

  memory->multicast = group->survey().multicast.and_then(
      [&] { return symm::MulticastMapping::Create(group->survey(), agreement, *buffer.physical); });
  if (group->survey().multicast && !memory->multicast) CUSEAM_RETURN_IF_ERROR(agreement.status());
  memory->may_be_in_use = true;
  return memory;
}

}  // namespace

Result<SymmetricGroup> SymmetricGroup::Create(IDriver& driver,
                                              std::unique_ptr<IBootstrap> bootstrap,
                                              const GroupOptions& options) {
  CUSEAM_ASSIGN_OR_RETURN(auto state, GroupState::Create(driver, std::move(bootstrap), options));
  return SymmetricGroup(std::move(state));
}

Result<SymmetricGroup> SymmetricGroup::CreateSubgroup(const std::vector<int>& ranks) const {
  CUSEAM_RETURN_IF_ERROR(status());
  std::string name = std::to_string(state_->agreement().token());
  std::vector<std::optional<unsigned>> nvlinks;
  for (const int member : ranks) {
    CUSEAM_RETURN_IF_ERROR(symm::CheckRankAndSize(member, size()));
    name += "," + std::to_string(member);
    nvlinks.push_back(NvLinksTo(member));
  }
  const auto ours = std::ranges::find(ranks, rank());
  if (ours == ranks.end() || std::set(ranks.begin(), ranks.end()).size() != ranks.size()) {
    return BadArgument("a subgroup lists each of its ranks once, and only they create it");
  }
  if (!state_->agreement().is_on_one_host()) {
    return BadArgument("this group spans hosts: create the subgroup from a bootstrap of its own");
  }

  name += "#" + std::to_string(state_->NumberSubgroup(ranks));
  CUSEAM_ASSIGN_OR_RETURN(auto mesh,
                          symm::Mesh::Listen(name, static_cast<int>(ours - ranks.begin()),
                                             static_cast<int>(ranks.size())));
  const auto members_are_there = [&]() -> Result<> {
    for (const int gone : state_->agreement().CheckPeers()) {
      if (std::ranges::count(ranks, gone) > 0) return RankIsGone(gone);
    }
    return state_->agreement().status();
  };
  CUSEAM_RETURN_IF_ERROR(
      mesh->Connect(members_are_there, Deadline::clock::now() + state_->options().timeout));
  CUSEAM_ASSIGN_OR_RETURN(auto state, GroupState::Create(*state_->place().driver, std::move(mesh),
                                                         state_->options(), &nvlinks));
  return SymmetricGroup(std::move(state));
}

int SymmetricGroup::rank() const { return state_->agreement().rank(); }
int SymmetricGroup::size() const { return state_->agreement().size(); }
bool SymmetricGroup::uses_fabric_handles() const {
  return state_->survey().handle_type == CU_MEM_HANDLE_TYPE_FABRIC;
}

std::optional<unsigned> SymmetricGroup::NvLinksTo(int rank) const {
  return rank >= 0 && rank < size() ? state_->survey().nvlinks[rank] : std::nullopt;
}

Result<> SymmetricGroup::multicast_status() const { return state_->survey().multicast; }

Result<SymmetricBuffer> SymmetricGroup::Allocate(std::size_t size) const {
  constexpr std::size_t kLargest = std::size_t{1} << 46;
  const std::uint64_t number = state_->NumberAllocation();  // Even on failure, to stay in step.
  if (size == 0 || size > kLargest)
    return BadArgument("asked for " + std::to_string(size) + " bytes; a buffer has 1 to 2^46");
  const symm::Survey& survey = state_->survey();
  CUSEAM_ASSIGN_OR_RETURN(symm::Physical physical,
                          symm::Physical::Create(*survey.place.driver, survey.place.device, size,
                                                 survey.granularity, survey.handle_type));
  auto buffer = std::make_shared<symm::BufferState>();
  buffer->group = state_;
  buffer->number = number;
  buffer->size = size;
  buffer->physical = std::make_shared<symm::Physical>(std::move(physical));
  return SymmetricBuffer(std::move(buffer));
}

Result<SymmetricMemory> SymmetricGroup::Rendezvous(const SymmetricBuffer& buffer) const {
  symm::BufferState& shared = *buffer.state_;
  std::unique_lock lock(shared.mutex);
  if (const auto cached = shared.cache.find(state_.get()); cached != shared.cache.end())
    return SymmetricMemory(cached->second);
  lock.unlock();  // Another group's rendezvous of this buffer must not wait for this one.
  CUSEAM_ASSIGN_OR_RETURN(const auto memory, Share(state_, shared));
  lock.lock();
  return SymmetricMemory(shared.cache[state_.get()] = memory);
}

Result<> SymmetricGroup::status() const { return state_->Check(); }
Result<> SymmetricGroup::Synchronize(CUstream stream) const { return state_->Synchronize(stream); }

void SymmetricGroup::Abort(const std::string& reason) const {
  state_->agreement().Break(
      symm::BlameRank(rank(), {ErrorKind::kPeerFailed, CUDA_ERROR_ILLEGAL_STATE, reason}));
}

}  // namespace cuseam
