#include "cuseam/fake_driver/checks/races/kernel_races.h"

#include <cstring>
#include <map>

#include "cuseam/fake_driver/ptx/execution/block.h"

namespace cuseam::checks {
namespace {

using Order = ptx::Meaning::Order;
using ptx::Queue;

class RaceObserver final : public ptx::Observer {
 public:
  explicit RaceObserver(RaceFinder& finder)
      : finder_(finder),
        warps_of_block_(finder.operation().actor.warps_of_block()),
        strands_(finder.operation().actor.warps_of_cluster()),
        teams_(strands_.size() / warps_of_block_) {}

  ~RaceObserver() override { Leave(); }

  void Start(std::uint64_t cluster) override {
    Leave();
    finder_.residents().insert(cluster_.emplace(cluster));
    const Operation& operation = finder_.operation();
    const std::uint64_t first = cluster * strands_.size();
    std::size_t next = 0;
    for (Team& team : teams_) {
      team.Start(first + next, first, operation.start);
      for (const std::size_t end = next + warps_of_block_; next < end; ++next)
        strands_[next].Start(operation, team, first + next);
    }
    phases_.clear();
    arrivals_.clear();
  }

  void Before(ptx::Warp& warp, const ptx::Instruction& instruction, const ptx::Site& site,
              Mask lanes) override {
    site_ = &site;
    if (site.meaning.order == Order::kNone) return;
    warp_ = &warp;
    instruction_ = &instruction;
    strand_ = &strands_[NumberInCluster(warp)];
    lanes_ = lanes;
    segment_ = 0;
    if (site.meaning.order != Order::kAccess || site.meaning.queue == Queue::kByMbarrier)
      Synchronize(instruction);
  }

  void Observe(std::span<const ptx::Touch> touches) override {
    if (segment_ == 0) segment_ = finder_.StartInstruction(*strand_);
    if (segment_ == 0) return;
    const ptx::Meaning& meaning = site_->meaning;
    const ptx::Touch& first = touches.front();
    if (meaning.elements > 0 && !meaning.is_strong && site_->is_all_used() &&
        !site_->may_write_back) [[likely]]
      return finder_.CheckWeak(CommonAccess(first), touches);
    for (const ptx::Touch& touch : touches) {
      if (meaning.elements > 0) {
        ObserveEachLane(touch);
      } else if (IsOfMbarrier(touch)) {
        UseMbarrier(touch);
      } else {
        Check(touch,
              meaning.is_strong || (meaning.modifies && touch.kind != ptx::AccessKind::kRead));
      }
    }
  }

  void After() override {
    if (site_->meaning.order == Order::kNone) return;
    finder_.verdicts().Settle();
    if (site_->meaning.order == Order::kAccessOfWarp) strand_->SyncLanes(lanes_, warp_->alive());
    if (site_->meaning.queue == Queue::kByMbarrier) strand_->EndEpoch();
  }

  void PassBarrier(ptx::Block& block, unsigned barrier, std::uint32_t waiting) override {
    const std::span<Strand> warps =
        std::span(strands_).subspan(block.first_warp(), warps_of_block_);
    auto passing = arrivals_.extract({&block, barrier});
    if (passing.empty() && std::cmp_equal(std::popcount(waiting), block.live_warps()))
      return Strand::SyncBlock(teams_[block.first_warp() / warps_of_block_], warps);
    Clock told = passing.empty() ? Clock() : std::move(passing.mapped());
    for (const int warp : ptx::LanesOf(waiting)) {
      warps[warp].SyncLanes(ptx::kAllLanes, ptx::kAllLanes);
      told.Join(warps[warp].Tell(ptx::kAllLanes, ptx::kAllLanes));
    }
    for (const int warp : ptx::LanesOf(waiting)) warps[warp].Learn(ptx::kAllLanes, told);
  }

  void EndPhase(const std::byte* barrier) override {
    Phases& phases = phases_[barrier];
    phases.ended = phases.arrived;
  }

  void SeePhase(const std::byte* barrier) override {
    if (std::exchange(seen_barrier_, barrier) == barrier && barrier != nullptr) return;
    const Clock& ended = phases_[barrier].ended;
    site_->meaning.acquires ? strand_->Learn(lanes_, ended) : strand_->See(Scope::kBlock, ended);
  }

 private:
  // Of an mbarrier, or the cluster's barrier.
  struct Phases {
    Clock arrived;
    Clock ended;
  };

  void Leave() {
    if (cluster_) finder_.residents().erase(*cluster_);
  }

  Clock Tell() { return strand_->Tell(lanes_, warp_->alive()); }

  // What an arrival at a barrier of phases brings.
  Clock Arrival() { return site_->meaning.releases ? Tell() : strand_->Released(Scope::kBlock); }

  void Synchronize(const ptx::Instruction& instruction) {
    const ptx::Meaning& meaning = site_->meaning;
    seen_barrier_ = arrived_at_ = nullptr;
    switch (meaning.order) {
      case Order::kAccess:  // A copy that ends at an mbarrier has a segment to itself.
        strand_->EndEpoch();
        return;
      case Order::kAccessOfWarp:
        return strand_->SyncLanes(lanes_, warp_->alive());
      case Order::kWarpBarrier:
        return SyncPartners(instruction);
      case Order::kFence:
        if (meaning.acquires) strand_->AcquireSeen(meaning.scope, lanes_);
        if (meaning.releases) strand_->Release(meaning.scope, Tell());
        return;
      case Order::kAliasFence: {
        Clock fenced = Tell();
        fenced.FenceAliases();
        return strand_->Learn(lanes_, fenced);
      }
      case Order::kBlockArrival:
        return arrivals_[{&warp_->block(), FirstOperandOf(instruction)}].Join(Tell());
      case Order::kClusterArrival:
        return phases_[nullptr].arrived.Join(Arrival());
      case Order::kCommit:
        return strand_->Commit(meaning.queue);
      case Order::kWaitForGroups:
        return strand_->WaitForGroups(meaning.queue, FirstOperandOf(instruction), lanes_);
      case Order::kWaitForAll:
        strand_->Commit(meaning.queue);
        return strand_->WaitForGroups(meaning.queue, 0, lanes_);
      default:
        return;
    }
  }

  unsigned FirstOperandOf(const ptx::Instruction& instruction) const {
    return warp_->Read(instruction.operands[0], ptx::FirstLane(lanes_));
  }

  // Lanes that run it together may name different partners.
  void SyncPartners(const ptx::Instruction& instruction) {
    if (instruction.members == ptx::kWholeWarp) return strand_->SyncLanes(lanes_, warp_->alive());
    for (Mask left = lanes_; left != 0;) {
      const int lane = ptx::FirstLane(left);
      const Mask partners =
          left & (warp_->Read(instruction.operands[instruction.members], lane) | Mask{1} << lane);
      strand_->SyncLanes(partners, warp_->alive());
      left &= ~partners;
    }
  }

  // All but the bytes and the lanes.
  Access CommonAccess(const ptx::Touch& touch) const {
    const ptx::Meaning& meaning = site_->meaning;
    const bool reads = touch.kind == ptx::AccessKind::kRead;
    return {
        .stamp = Stamp(segment_, site_->access)
                     .With(Stamp::kWrites, !reads)
                     .With(Stamp::kIsMulticast, meaning.is_multicast),
        .running = lanes_,
        .alive = warp_->alive(),
        .meaning = &meaning,
        .queue = meaning.queue == Queue::kBulkWrites && reads ? Queue::kBulkReads : meaning.queue,
        .is_shared = touch.is_shared};
  }

  void Check(ptx::Touch touch, bool is_strong) {
    const ptx::Meaning& meaning = site_->meaning;
    if (meaning.order == Order::kAccessOfWarp) touch.first_lane = 0;
    Access access = CommonAccess(touch);
    access.Take(access.stamp.With(Stamp::kIsStrong, is_strong), touch);
    access.observes = is_strong && !site_->is_dead() && meaning.order < Order::kMbarrierUse;
    access.is_seen_by_host = is_strong && !touch.is_shared && meaning.scope == Scope::kSystem &&
                             warp_->memory().Find(touch.address)->is_seen_by_host;
    finder_.Check(*strand_, access);
  }

  // A compiler may keep a load that nothing uses, widen one over a neighbour's data, or store what
  // is there in place of a branch. None of that is an access.
  void ObserveEachLane(const ptx::Touch& touch) {
    const ptx::Meaning& meaning = site_->meaning;
    if (site_->is_all_used()) return ObservePart(touch, 0, touch.size);
    for (unsigned element = 0; element < meaning.elements; ++element) {
      if ((site_->used_elements >> element & 1) != 0)
        ObservePart(touch, element * meaning.element_size, meaning.element_size);
    }
  }

  // Those bytes of each lane's.
  void ObservePart(const ptx::Touch& touch, unsigned begin, unsigned size) {
    for (unsigned i = 0; i < touch.lanes; ++i) {
      const std::size_t offset = (touch.is_broadcast ? 0 : i * touch.size) + begin;
      const auto lane = static_cast<std::uint8_t>(touch.first_lane + i);
      if (site_->may_write_back) {
        const ptx::Bits value = warp_->Read(instruction_->operands[1], lane);
        if (std::memcmp(touch.bytes + offset, &value, size) == 0) continue;
      }
      Check({touch.bytes + offset, touch.address + offset, size, touch.kind, touch.is_shared, lane,
             1},
            site_->meaning.is_strong);
    }
  }

  bool IsOfMbarrier(const ptx::Touch& touch) const {
    const ptx::Meaning& meaning = site_->meaning;
    return meaning.queue == Queue::kByMbarrier ? touch.kind == ptx::AccessKind::kAtomic
                                               : meaning.order >= Order::kMbarrierUse;
  }

  // Its uses race only with plain writes, such as its initialisation, so they count as reads.
  void UseMbarrier(ptx::Touch touch) {
    if (std::exchange(arrived_at_, touch.bytes) == touch.bytes) return;
    touch.kind = ptx::AccessKind::kRead;
    Check(touch, true);
    const ptx::Meaning& meaning = site_->meaning;
    if (meaning.order == Order::kMbarrierUse) return;
    Clock& arrived = phases_[touch.bytes].arrived;
    if (meaning.order == Order::kMbarrierArrival) {
      arrived.Join(Arrival());
    } else if (meaning.order == Order::kCopiesArrival) {
      arrived.Raise(strand_->KeyOfQueue(Queue::kCopies), strand_->EndEpoch());
    } else {
      arrived.Raise(KeyOf(segment_, Part::kQueues, static_cast<int>(Queue::kByMbarrier)), 1);
    }
  }

  RaceFinder& finder_;
  const std::size_t warps_of_block_;
  std::optional<std::uint64_t> cluster_;
  std::vector<Strand> strands_;
  std::vector<Team> teams_;
  std::map<const std::byte*, Phases> phases_;
  std::map<std::pair<const ptx::Block*, unsigned>, Clock> arrivals_;  // Of warps that did not wait.

  // Of the running instruction.
  const ptx::Site* site_ = nullptr;
  const ptx::Instruction* instruction_ = nullptr;
  ptx::Warp* warp_ = nullptr;
  Strand* strand_ = nullptr;
  Mask lanes_ = 0;
  Segment segment_ = 0;                    // 0 until its first access.
  const std::byte* arrived_at_ = nullptr;  // The mbarriers that an earlier lane has dealt with.
  const std::byte* seen_barrier_ = nullptr;
};

}  // namespace

std::unique_ptr<ptx::Observer> ObserveRaces(RaceFinder& finder) {
  return std::make_unique<RaceObserver>(finder);
}

}  // namespace cuseam::checks
