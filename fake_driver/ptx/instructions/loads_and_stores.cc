// `ld` and `st`. Each tries a run, then a footprint, and then goes lane by lane.

#include <atomic>
#include <cstring>

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/footprints.h"

namespace cuseam::ptx {
namespace {

Transfer TransferOf(const Spelling& s, Access::Kind kind) {
  const unsigned size = s.vector() * SizeOf(s.type());
  const unsigned element_size = std::min(SizeOf(s.type()), 8U);
  return {{s.space(), kind, size}, size / element_size, element_size};
}

template <class T>
T LoadPlain(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
void StorePlain(std::byte* at, T value) {
  std::memcpy(at, &value, sizeof value);
}

template <class T, class Address>
bool Gather(Warp& warp, const Instruction& instruction, const Transfer& transfer, Mask lanes) {
  const Operand* results = instruction.operands;
  Footprint<Address> from;
  if (!FindFootprint(warp, instruction, transfer, results[transfer.count], lanes, from))
    return false;

  for (unsigned i = 0; i < transfer.count; ++i) {
    WriteLanes<Stored<T>>(warp, results[i], lanes,
                          [&, bytes = from.bytes + i * sizeof(T)](int lane) {
                            return ToBits(LoadPlain<T>(bytes + from.offsets[lane]));
                          });
  }
  return true;
}

template <class T, class Address>
bool Scatter(Warp& warp, const Instruction& instruction, const Transfer& transfer, Mask lanes) {
  Footprint<Address> to;
  if (!FindFootprint(warp, instruction, transfer, instruction.operands[0], lanes, to)) return false;
  for (unsigned i = 0; i < transfer.count; ++i) {
    const Stored<T>* values = warp.Storage<Stored<T>>(instruction.operands[1 + i]);
    for (const int lane : LanesOf(lanes))
      StorePlain<T>(to.bytes + i * sizeof(T) + to.offsets[lane], values[lane]);
  }
  return true;
}

// Also for the accesses that other threads may be making at the same time, which are atomic.
[[gnu::noinline]] void LoadLaneByLane(Warp& warp, const Instruction& instruction,
                                      const Transfer& transfer, Mask lanes, bool is_ordered) {
  const Operand* results = instruction.operands;
  for (const int lane : LanesOf(lanes)) {
    const u64 address = AddressOfLane(warp, instruction, results[transfer.count], lane);
    const std::byte* from = Locate(warp, lane, transfer.access, address);
    for (unsigned i = 0; i < transfer.count; ++i, from += transfer.element_size) {
      const Bits value = LoadAtomically(from, transfer.element_size);
      warp.Write(results[i], lane, value);
      if (is_ordered) warp.signs().NotePoll({address, value, transfer.access.space});
    }
  }
  if (is_ordered) warp.EndOrderedRead();
}

[[gnu::noinline]] void StoreLaneByLane(Warp& warp, const Instruction& instruction,
                                       const Transfer& transfer, Mask lanes, bool is_ordered) {
  const Operand* operands = instruction.operands;
  for (const int lane : LanesOf(lanes)) {
    const u64 address = AddressOfLane(warp, instruction, operands[0], lane);
    std::byte* to = Locate(warp, lane, transfer.access, address);
    const Space space = LocationOf(transfer.access.space, address).space;
    for (unsigned i = 0; i < transfer.count; ++i, to += transfer.element_size) {
      const Bits value = warp.Read(operands[1 + i], lane) & LowBits(8 * transfer.element_size);
      const bool is_seen = space == Space::kGlobal || (is_ordered && space != Space::kLocal);
      if (is_seen && LoadAtomically(to, transfer.element_size) != value) warp.signs().NoteWrite();
      StoreAtomically(to, transfer.element_size, value);
    }
  }
}

// Some modifiers suit only some spaces, and only the newest GPUs move 256 bits.
Action IfValidTransfer(const Spelling& s, Action action) {
  const bool is_global = s.space() == Space::kGlobal || s.space() == Space::kGeneric;
  const unsigned size = s.vector() * SizeOf(s.type());
  const auto is_hint = [](std::string_view word) {
    return word.starts_with("L1::") || word.starts_with("L2::");
  };
  if ((!is_global && (size > 16 || std::ranges::any_of(s.words(), is_hint))) || size > 32 ||
      (s.type() == Type::kB128 && size > 16))
    return {};
  if (s.vector() == 8 && size != 32) return {};
  if (size <= 16 && s.Which({"L2::evict_normal", "L2::evict_first", "L2::evict_last"}) < 3)
    return {};
  if (size > 16) action.needs = {100, 88};
  if (s.Has("volatile") && s.space() == Space::kLocal) action.needs = {0, 91};
  return action;
}

Action Load(const Spelling& s) {
  const auto make = [transfer = TransferOf(s, Access::Kind::kRead)]<class T>(T) {
    return Vectorized([transfer](Warp& warp, const Instruction& instruction, Mask lanes) {
      if (const std::byte* run =
              FindRun<sizeof(T)>(warp, instruction, transfer, instruction.operands[1], lanes)) {
        return WriteLanes<Stored<T>>(warp, instruction.operands[0], lanes, [run](int lane) {
          return ToBits(LoadPlain<T>(run + lane * sizeof(T)));
        });
      }
      const Type type = instruction.operands[transfer.count].type;
      const bool is_done =
          type == Type::kU64
              ? Gather<T, u64>(warp, instruction, transfer, lanes)
              : type == Type::kU32 && Gather<T, u32>(warp, instruction, transfer, lanes);
      if (!is_done) LoadLaneByLane(warp, instruction, transfer, lanes, false);
    });
  };
  const unsigned size = SizeOf(s.type());
  Action action = size >= 4            ? ForWidth(s.type(), make)
                  : IsSigned(s.type()) ? (size == 2 ? make(s16{}) : make(s8{}))
                                       : (size == 2 ? make(u16{}) : make(u8{}));
  return IfValidTransfer(
      s, std::move(action).As(s.space() == Space::kParameter ? Action::Role::kParameterLoad
                                                             : Action::Role::kAccess));
}

Action Store(const Spelling& s) {
  const auto make = [transfer = TransferOf(s, Access::Kind::kWrite)]<class T>(T) {
    return Vectorized([transfer](Warp& warp, const Instruction& instruction, Mask lanes) {
      if (std::byte* run =
              FindRun<sizeof(T)>(warp, instruction, transfer, instruction.operands[0], lanes)) {
        const Stored<T>* values = warp.Storage<Stored<T>>(instruction.operands[1]);
        CUSEAM_FOR_ALL_LANES(lane) StorePlain<T>(run + lane * sizeof(T), values[lane]);
        return;
      }
      const Type type = instruction.operands[0].type;
      const bool is_done =
          type == Type::kU64
              ? Scatter<T, u64>(warp, instruction, transfer, lanes)
              : type == Type::kU32 && Scatter<T, u32>(warp, instruction, transfer, lanes);
      if (!is_done) StoreLaneByLane(warp, instruction, transfer, lanes, false);
    });
  };
  const unsigned size = SizeOf(s.type());
  return IfValidTransfer(s, (size >= 4   ? ForWidth(s.type(), make)
                             : size == 2 ? make(u16{})
                                         : make(u8{}))
                                .As(Action::Role::kAccess));
}

// Two halves that were read apart belong together if the first is still there.
void LoadWhole128(Warp& warp, const Operand* results, Space space, Mask lanes) {
  for (const int lane : LanesOf(lanes)) {
    const u64 address = warp.ReadAddress(results[2], lane);
    const std::byte* from = Locate(warp, lane, {space, Access::Kind::kRead, 16}, address);
    Bits low = 0;
    Bits high = 0;
    do {
      low = LoadAtomically(from, 8);
      high = LoadAtomically(from + 8, 8);
    } while (low != LoadAtomically(from, 8));
    warp.Write(results[0], lane, low);
    warp.Write(results[1], lane, high);
    warp.signs().NotePoll({address, low ^ high, space});
  }
  warp.EndOrderedRead();
}

void StoreWhole128(Warp& warp, const Operand* operands, Space space, Mask lanes) {
  for (const int lane : LanesOf(lanes)) {
    std::byte* to =
        Locate(warp, lane, {space, Access::Kind::kWrite, 16}, warp.ReadAddress(operands[0], lane));
    const auto value = static_cast<unsigned __int128>(warp.Read(operands[2], lane)) << 64 |
                       warp.Read(operands[1], lane);
    for (unsigned __int128 seen = 0; !CompareAndSwap128(to, seen, value);) continue;
  }
  warp.signs().NoteWrite();
}

// CUB publishes a status and a value as one vector of 16 bytes, which a GPU does not tear.
bool IsTwoDoubleWords(const Transfer& transfer) {
  return transfer.count == 2 && transfer.element_size == 8;
}

Action LoadOrdered(const Spelling& s) {
  return IfValidTransfer(s, OnWarp([transfer = TransferOf(s, Access::Kind::kRead)](
                                       Warp& warp, const Instruction& instruction, Mask lanes) {
                           if (IsTwoDoubleWords(transfer))
                             return LoadWhole128(warp, instruction.operands, transfer.access.space,
                                                 lanes);
                           LoadLaneByLane(warp, instruction, transfer, lanes, true);
                         }));
}

Action StoreOrdered(const Spelling& s) {
  return IfValidTransfer(s, OnWarp([transfer = TransferOf(s, Access::Kind::kWrite)](
                                       Warp& warp, const Instruction& instruction, Mask lanes) {
                           if (IsTwoDoubleWords(transfer))
                             return StoreWhole128(warp, instruction.operands, transfer.access.space,
                                                  lanes);
                           StoreLaneByLane(warp, instruction, transfer, lanes, true);
                         }));
}

// The caches that these bypass are what hides other threads' writes, so programs poll with them.
Action LoadPastCaches(const Spelling& s) {
  return s.space() == Space::kGlobal || s.space() == Space::kGeneric ? LoadOrdered(s) : Load(s);
}

Action Fence(const Spelling& /*spelling*/) {
  // An exchange is a full fence too, and one that ThreadSanitizer can follow.
  return OnWarp([](Warp&, const Instruction&, Mask) {
    static std::atomic<int> order;
    order.exchange(0);
  });
}

}  // namespace

void AddLoadAndStoreRows(Rows& rows) {
  constexpr const char* kLoaded = ">0*~ [] b64?L2::cache_hint";
  rows.Add(
      "ld {weak} {global|const|local|$shared|param|param::entry|param::func} {ca|cs|lu|$l1} {$l2} "
      "{L2::cache_hint} {$prefetch} {$vector} $value|b128",
      kLoaded, Load);
  rows.Add(
      "ld {weak} {global|const|local|$shared|param} cg|cv {L2::cache_hint} {$prefetch} {$vector} "
      "$value|b128",
      kLoaded, LoadPastCaches);
  rows.Add("ld global nc {ca|cg|cs|$l1} {$l2} {L2::cache_hint} {$prefetch} {$vector} $value|b128",
           kLoaded, Load);
  rows.Add("ldu {global} {v2|v4} $value|b128", kLoaded, Load);
  rows.Add("ld volatile {global|local|$shared} {$prefetch} {$vector} $value|b128", kLoaded,
           LoadOrdered);
  rows.Add(
      "ld relaxed|acquire $scope {global|$shared} {$l1} {$l2} {L2::cache_hint} {$prefetch} "
      "{$vector} $value|b128",
      kLoaded, LoadOrdered);
  rows.Add("ld mmio relaxed sys {global} $value|b128", kLoaded, LoadOrdered);

  constexpr const char* kStored = "[] 0*~ b64?L2::cache_hint";
  rows.Add(
      "st {weak} {global|local|$shared|param|param::func} {wb|cg|cs|wt|$l1} {$l2} {L2::cache_hint} "
      "{$vector} $value|b128",
      kStored, Store);
  rows.Add("st volatile {global|local|$shared} {$vector} $value|b128", kStored, StoreOrdered);
  rows.Add(
      "st relaxed|release $scope {global|$shared} {$l1} {$l2} {L2::cache_hint} {$vector} "
      "$value|b128",
      kStored, StoreOrdered);
  rows.Add("st mmio relaxed sys {global} $value|b128", kStored, StoreOrdered);

  rows.Add("membar cta|gl|sys", "", Fence);
  rows.Add("fence {sc|acq_rel|acquire|release} $scope", "", Fence, {70, 60});
  rows.Add("fence|membar proxy alias", "", Fence, {70, 75});

  // These order what is done at once here, or only steer caches.
  rows.Add("fence proxy async {global|shared::cta|shared::cluster}", "", Nothing, {90, 80});
  rows.Add("fence mbarrier_init release cluster", "", Nothing, {90, 80});
  for (const char* pattern :
       {"fence acquire sync_restrict::shared::cluster cluster",
        "fence release sync_restrict::shared::cta cluster",
        "fence proxy async::generic acquire sync_restrict::shared::cluster cluster",
        "fence proxy async::generic release sync_restrict::shared::cta cluster"}) {
    rows.Add(pattern, "", Nothing, {90, 86});
  }
  rows.Add("fence proxy tensormap::generic release $scope", "", Fence, {90, 83});
  rows.Add("fence proxy tensormap::generic acquire $scope", "[] u32#", Fence, {90, 83});
  rows.Add("prefetch {global|local} L1|L2", "[]", Nothing);
  rows.Add("prefetch {global} L2::evict_last|L2::evict_normal", "[]", Nothing, {80, 74});
  rows.Add("prefetch {const|param} tensormap", "[]", Nothing, {90, 80});
  rows.Add("prefetchu L1", "[]", Nothing);
  rows.Add("applypriority {global} L2::evict_normal", "[] u32#", Nothing, {80, 74});
  rows.Add("discard {global} L2", "[] u32#", Nothing, {80, 74});
  const auto any_policy = [](const Spelling&) {
    return OnEachLane(
        [](Warp& warp, const Operand* operands, int lane) { warp.Write(operands[0], lane, 0); });
  };
  rows.Add(
      "createpolicy fractional $l2|L2::evict_unchanged {L2::evict_first|L2::evict_unchanged} b64",
      ">0 f32?", any_policy, {80, 74});
  rows.Add(
      "createpolicy range {global} $l2|L2::evict_unchanged {L2::evict_first|L2::evict_unchanged} "
      "b64",
      ">0 [] u32 u32", any_policy, {80, 74});
  rows.Add("createpolicy cvt L2 b64", ">0 0", any_policy, {80, 74});
}

}  // namespace cuseam::ptx
