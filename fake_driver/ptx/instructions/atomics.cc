// `atom`, `red` and `multimem`, as atomics of the host, which work between processes too.

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/formats.h"
#include "cuseam/fake_driver/ptx/instructions/reduction.h"

namespace cuseam::ptx {
namespace {

// One that changes nothing is a poll, as a failed attempt at a lock is.
void NoteAtomic(Warp& warp, const Signs::Poll& poll, bool has_changed) {
  if (has_changed) warp.signs().NoteWrite();
  warp.signs().NotePoll(poll);
}

bool HintsOutsideGlobalMemory(const Spelling& s) {
  return s.Has("L2::cache_hint") && s.space() != Space::kGlobal && s.space() != Space::kGeneric;
}

// An `atom` has its results before the address.
Action Atomic(const Spelling& s) {
  const Access access{s.space(), Access::Kind::kAtomic, s.vector() * SizeOf(s.type())};
  if (access.size > 16 || HintsOutsideGlobalMemory(s)) return {};
  return OnWarp([access, reduction = Reduction(s, s.type()), count = s.vector(),
                 results = s.opcode() == "atom" ? s.vector() : 0](
                    Warp& warp, const Instruction& instruction, Mask lanes) {
    const Operand* operands = instruction.operands;
    for (const int lane : LanesOf(lanes)) {
      const u64 address = warp.ReadAddress(operands[results], lane);
      std::byte* at = Locate(warp, lane, access, address);
      const bool flushes = LocationOf(access.space, address).space == Space::kGlobal;
      Bits olds[8];
      for (unsigned i = 0; i < count; ++i) {
        const Bits value = warp.Read(operands[results + 1 + i], lane);
        olds[i] = reduction.ApplyAtomically(at + i * SizeOf(reduction.type()), value, flushes);
        NoteAtomic(warp, {address, olds[i], access.space},
                   reduction(olds[i], value, flushes) != olds[i]);
      }
      for (unsigned i = 0; i < results; ++i) warp.Write(operands[i], lane, olds[i]);
    }
    warp.EndOrderedRead();
  });
}

Action AtomicSwapIfEqual(const Spelling& s) {
  return OnWarp([access = Access{s.space(), Access::Kind::kAtomic, SizeOf(s.type())}](
                    Warp& warp, const Instruction& instruction, Mask lanes) {
    const Operand* operands = instruction.operands;
    for (const int lane : LanesOf(lanes)) {
      const u64 address = warp.ReadAddress(operands[1], lane);
      Bits old = warp.Read(operands[2], lane);
      const Bits value = warp.Read(operands[3], lane);
      const bool has_swapped =
          CompareAndSwap(Locate(warp, lane, access, address), access.size, old, value);
      NoteAtomic(warp, {address, old, access.space}, has_swapped && old != value);
      warp.Write(operands[0], lane, old);
    }
    warp.EndOrderedRead();
  });
}

// Each value is two operands.
Action Atomic128(const Spelling& s) {
  if (HintsOutsideGlobalMemory(s)) return {};
  return OnWarp([access = Access{s.space(), Access::Kind::kAtomic, 16}, compares = s.Has("cas")](
                    Warp& warp, const Instruction& instruction, Mask lanes) {
    const Operand* operands = instruction.operands;
    for (const int lane : LanesOf(lanes)) {
      const auto read = [&](int place) {
        return static_cast<unsigned __int128>(warp.Read(operands[place + 1], lane)) << 64 |
               warp.Read(operands[place], lane);
      };
      const u64 address = warp.ReadAddress(operands[2], lane);
      std::byte* at = Locate(warp, lane, access, address);
      unsigned __int128 old = read(3);
      const unsigned __int128 value = read(compares ? 5 : 3);
      bool has_swapped = CompareAndSwap128(at, old, value);
      while (!has_swapped && !compares) has_swapped = CompareAndSwap128(at, old, value);
      NoteAtomic(warp, {address, static_cast<Bits>(old ^ old >> 64), access.space},
                 has_swapped && old != value);
      warp.Write(operands[0], lane, static_cast<Bits>(old));
      warp.Write(operands[1], lane, static_cast<Bits>(old >> 64));
    }
    warp.EndOrderedRead();
  });
}

// Empty for a size that the instruction does not have.
std::optional<Access> MulticastAccess(const Spelling& s, Access::Kind kind) {
  const unsigned size = s.vector() * SizeOf(s.type());
  if (size < 4 || size > 16 || (s.vector() > 1 && s.type() == Type::kF64)) return std::nullopt;
  return Access{Space::kGlobal, kind, size};
}

// With .acc::f32, only the whole sum of halves is rounded.
Bits SumInSinglePrecision(std::span<std::byte* const> replicas, std::size_t offset, Type type) {
  const Type element = ElementOf(type);
  Bits result = 0;
  for (unsigned shift = 0; shift < BitsOf(type); shift += 16) {
    float sum = -0.0F;
    for (const std::byte* replica : replicas)
      sum += static_cast<float>(Widen(LoadAtomically(replica + offset + shift / 8, 2), element));
    result |= Narrow(sum, element) << shift;
  }
  return result;
}

Action MulticastLoad(const Spelling& s) {
  const std::optional<Access> access = MulticastAccess(s, Access::Kind::kRead);
  if (!access || !s.PairsOrderWithScope()) return {};
  return OnWarp([access = *access, reduction = Reduction(s, s.type()), count = s.vector(),
                 widens = s.Has("acc::f32") && s.Has("add"),
                 is_ordered = s.Has("relaxed") || s.Has("acquire")](
                    Warp& warp, const Instruction& instruction, Mask lanes) {
    const unsigned size = SizeOf(reduction.type());
    for (const int lane : LanesOf(lanes)) {
      const u64 address = warp.ReadAddress(instruction.operands[count], lane);
      const std::vector<std::byte*> replicas = LocateReplicas(warp, lane, access, address);
      for (unsigned i = 0; i < count; ++i) {
        Bits total = widens ? SumInSinglePrecision(replicas, i * size, reduction.type())
                            : LoadAtomically(replicas[0] + i * size, size);
        for (std::size_t member = 1; member < replicas.size() && !widens; ++member)
          total = reduction(total, LoadAtomically(replicas[member] + i * size, size));
        warp.Write(instruction.operands[i], lane, total);
        if (is_ordered) warp.signs().NotePoll({address, total});
      }
    }
    if (is_ordered) warp.EndOrderedRead();
  });
}

// A store is the reduction that keeps the new value.
Action MulticastWrite(const Spelling& s) {
  const std::optional<Access> access = MulticastAccess(s, Access::Kind::kWrite);
  if (!access) return {};
  return OnEachLane([access = *access, reduction = Reduction(s, s.type()), count = s.vector(),
                     stores = s.Has("st")](Warp& warp, const Operand* operands, int lane) {
    const unsigned size = SizeOf(reduction.type());
    for (std::byte* replica :
         LocateReplicas(warp, lane, access, warp.ReadAddress(operands[0], lane))) {
      for (unsigned i = 0; i < count; ++i) {
        const Bits value = warp.Read(operands[1 + i], lane);
        stores ? StoreAtomically(replica + i * size, size, value)
               : void(reduction.ApplyAtomically(replica + i * size, value, true));
      }
    }
    warp.signs().NoteWrite();
  });
}

}  // namespace

void AddAtomicRows(Rows& rows) {
  struct Family {
    const char* atom;
    const char* red;
    Dialect needs;
  };
#define CUSEAM_BOTH(rest)                                                   \
  "atom {relaxed|acquire|release|acq_rel} {$scope} {L2::cache_hint} " rest, \
      "red {relaxed|release} {$scope} {L2::cache_hint} " rest
  for (const auto& [atom, red, needs] :
       {Family{CUSEAM_BOTH("{global|$shared} $logic b32|b64")},
        {CUSEAM_BOTH("{global|$shared} add u32|s32|u64|f32")},
        {CUSEAM_BOTH("{global|$shared} add f64"), {60, 50}},
        {CUSEAM_BOTH("{global|$shared} inc|dec u32")},
        {CUSEAM_BOTH("{global|$shared} min|max u32|s32|u64|s64")},
        {CUSEAM_BOTH("{global|$shared} add noftz $half"), {60, 62}},
        {CUSEAM_BOTH("{global|$shared} add noftz $brain"), {90, 78}},
        {CUSEAM_BOTH("{global} add v2|v4 f32"), {90, 81}},
        {CUSEAM_BOTH("{global} add|min|max noftz $vector $half|$brain"), {90, 81}}}) {
    rows.Add(atom, ">0*_ [] 0* b64?L2::cache_hint", Atomic, needs);
    rows.Add(red, "[] 0* b64?L2::cache_hint", Atomic, needs);
  }
#undef CUSEAM_BOTH
  rows.Add(
      "atom {relaxed|acquire|release|acq_rel} {$scope} {global|$shared} exch {L2::cache_hint} "
      "b32|b64",
      ">0_ [] 0 b64?L2::cache_hint", Atomic);
  rows.Add("atom {relaxed|acquire|release|acq_rel} {$scope} {global|$shared} cas $bits",
           ">0_ [] 0 0", AtomicSwapIfEqual);
  rows.Add(
      "atom {relaxed|acquire|release|acq_rel} {$scope} {global|$shared} exch {L2::cache_hint} b128",
      ">0 [] 0 b64?L2::cache_hint", Atomic128, {90, 83});
  rows.Add("atom {relaxed|acquire|release|acq_rel} {$scope} {global|$shared} cas b128", ">0 [] 0 0",
           Atomic128, {90, 83});
}

void AddMultimemRows(Rows& rows) {
  constexpr Dialect kNeeds{90, 81};
  for (const char* load :
       {"multimem ld_reduce {weak|relaxed|acquire} {$scope} {global} $logic b32|b64",
        "multimem ld_reduce {weak|relaxed|acquire} {$scope} {global} min|max u32|s32|u64|s64",
        "multimem ld_reduce {weak|relaxed|acquire} {$scope} {global} add u32|s32|u64",
        "multimem ld_reduce {weak|relaxed|acquire} {$scope} {global} add {v2|v4} f32|f64",
        "multimem ld_reduce {weak|relaxed|acquire} {$scope} {global} add|min|max {acc::f32} "
        "{$vector} $half|$brain"}) {
    rows.Add(load, ">0* []", MulticastLoad, kNeeds);
  }
  for (const char* write :
       {"multimem st {weak|relaxed|release} {$scope} {global} b32|b64|u32|s32|u64|s64",
        "multimem st {weak|relaxed|release} {$scope} {global} {$vector} f32|f64|$half|$brain",
        "multimem red {relaxed|release} {$scope} {global} $logic b32|b64",
        "multimem red {relaxed|release} {$scope} {global} min|max u32|s32|u64|s64",
        "multimem red {relaxed|release} {$scope} {global} add u32|s32|u64",
        "multimem red {relaxed|release} {$scope} {global} add {$vector} f32|f64|$half|$brain"}) {
    rows.Add(write, "[] 0*", MulticastWrite, kNeeds);
  }
}

}  // namespace cuseam::ptx
