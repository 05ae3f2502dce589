#include "cuseam/fake_driver/ptx/execution/observer.h"

#include <cstring>

#include "cuseam/fake_driver/ptx/instructions/footprints.h"

namespace cuseam::ptx {
namespace {

// Shows a plain load or store in as few touches as its lanes allow, if it has a footprint. If not,
// its handler locates each lane, which shows that.
template <class Address>
class TransferShow {
 public:
  TransferShow(Warp& warp, const Instruction& instruction, const Meaning& meaning)
      : warp_(warp),
        instruction_(instruction),
        transfer_{{meaning.space, meaning.stores ? AccessKind::kWrite : AccessKind::kRead,
                   u32{meaning.elements} * meaning.element_size},
                  meaning.elements,
                  meaning.element_size} {}

  void Run(const Operand& address, Mask lanes) {
    if (ShowRun(address, lanes) ||
        !FindFootprint(warp_, instruction_, transfer_, address, lanes, at_))
      return;
    const int leader = FirstLane(lanes);
    const Location first = LocationOfLane(address, leader);
    if (first.space == Space::kLocal) return;
    const bool stores = transfer_.access.kind == AccessKind::kWrite;
    const Mask neighbours = lanes & lanes << 1;
    const Mask follow = neighbours & LanesThatAdvance(transfer_.access.size);
    Mask repeat = neighbours & ~follow;
    if (repeat != 0) repeat &= LanesThatAdvance(0);
    if (stores) repeat = ThatStoreAlike(repeat);

    Touch touches[kLanes];
    std::size_t count = 0;
    Mask unstored = 0;
    u64 highest = 0;
    while (lanes != 0) {
      const int lane = FirstLane(lanes);
      const int repeating = std::countr_one(u64{repeat} >> (lane + 1));
      const Touch touch{
          .bytes = at_.bytes + at_.offsets[lane],
          .address = first.address + at_.offsets[lane] - at_.offsets[leader],
          .size = transfer_.access.size,
          .kind = transfer_.access.kind,
          .is_shared = first.space != Space::kGlobal,
          .first_lane = static_cast<u8>(lane),
          .lanes = static_cast<u8>(1 + repeating + std::countr_one(u64{follow} >> (lane + 1))),
          .is_broadcast = repeating > 0};
      // Observers compare a store with what is there, which may be an earlier lane's.
      if (stores && at_.offsets[lane] < highest) {
        ShowAll({touches, std::exchange(count, 0)});
        Store(std::exchange(unstored, 0));
      }
      touches[count++] = touch;
      highest = std::max<u64>(highest, at_.offsets[lane] + touch.extent());
      const Mask shown = kAllLanes >> (kLanes - touch.lanes) << lane;
      unstored |= shown;
      lanes &= ~shown;
    }
    ShowAll({touches, count});
  }

 private:
  // The commonest kind, which takes no look at each lane.
  bool ShowRun(const Operand& address, Mask lanes) const {
    const u32 size = transfer_.access.size;
    std::byte* const bytes = size == 4 ? FindRun<4>(warp_, instruction_, transfer_, address, lanes)
                             : size == 2
                                 ? FindRun<2>(warp_, instruction_, transfer_, address, lanes)
                                 : nullptr;
    if (bytes == nullptr) return false;
    const Location first = LocationOfLane(address, 0);
    const Touch touch{
        bytes, first.address, size, transfer_.access.kind, first.space != Space::kGlobal,
        0,     kLanes};
    if (first.space != Space::kLocal) ShowAll({&touch, 1});
    return true;
  }

  Location LocationOfLane(const Operand& address, int lane) const {
    return LocationOf(transfer_.access.space, AddressOfLane(warp_, instruction_, address, lane));
  }

  void ShowAll(std::span<const Touch> touches) const {
    for (const auto& observer : warp_.observers) observer->Observe(touches);
  }

  // Those that go so far past the lane before.
  Mask LanesThatAdvance(Address distance) const {
    Address found = 0;
    for (const int first : {1, kLanes / 2}) {  // They overlap, so that each has whole vectors.
      const Address* offsets = at_.offsets + first;
      for (int i = 0; i < kLanes / 2; ++i)
        found |= kLaneBits<Address>[first + i] & -Address{offsets[i] - offsets[i - 1] == distance};
    }
    return found;
  }

  std::span<const Operand> values() const { return {instruction_.operands + 1, transfer_.count}; }

  Mask ThatStoreAlike(Mask lanes) const {
    for (const int lane : LanesOf(lanes)) {
      for (const Operand& value : values()) {
        if (warp_.Read(value, lane) != warp_.Read(value, lane - 1)) lanes &= ~(Mask{1} << lane);
      }
    }
    return lanes;
  }

  void Store(Mask lanes) const {
    for (const int lane : LanesOf(lanes)) {
      std::byte* to = at_.bytes + at_.offsets[lane];
      for (const Operand& value : values()) {
        StoreAtomically(to, transfer_.element_size, warp_.Read(value, lane));
        to += transfer_.element_size;
      }
    }
  }

  Warp& warp_;
  const Instruction& instruction_;
  const Transfer transfer_;
  Footprint<Address> at_;
};

void ShowTransfer(Warp& warp, const Instruction& instruction, const Meaning& meaning, Mask lanes) {
  const Operand& address = instruction.operands[meaning.stores ? 0 : meaning.elements];
  if (address.type == Type::kU64) TransferShow<u64>(warp, instruction, meaning).Run(address, lanes);
  if (address.type == Type::kU32) TransferShow<u32>(warp, instruction, meaning).Run(address, lanes);
}

[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]]
void ShowTransferWithAvx2(Warp& warp, const Instruction& instruction, const Meaning& meaning,
                          Mask lanes) {
  ShowTransfer(warp, instruction, meaning, lanes);
}

void ShowAndRun(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Site& site = warp.sites[instruction.site];
  const std::span observers(warp.block().cluster().observers());
  warp.observers = observers;
  for (const auto& observer : observers) observer->Before(warp, instruction, site, lanes);
  if (site.takes_footprints) {
    static const auto show = detail::UsesAvx2() ? ShowTransferWithAvx2 : ShowTransfer;
    show(warp, instruction, site.meaning, lanes);
  }
  site.run(warp, instruction, lanes);
  warp.observers = {};
  for (const auto& observer : observers) observer->After();
}

}  // namespace

void RunShown(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Site& site = warp.sites[instruction.site];
  const bool is_wanted = site.meaning.order != Meaning::Order::kNone || warp.shows_arithmetic;
  (is_wanted ? ShowAndRun : site.run)(warp, instruction, lanes);
}

}  // namespace cuseam::ptx
