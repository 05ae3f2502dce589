#include "cuseam/fake_driver/ptx/decoding/meaning.h"

#include <algorithm>

#include "cuseam/fake_driver/ptx/instructions/row.h"

namespace cuseam::ptx {
namespace {

using MemoryOrder = Meaning::Order;
using Values = Meaning::Values;

bool IsAnyOf(const Spelling& s, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::count(opcodes, s.opcode()) > 0;
}

bool HasAny(const Spelling& s, std::initializer_list<std::string_view> words) {
  return std::cmp_less(s.Which(words), words.size());
}

Scope ScopeOf(const Spelling& s, Scope otherwise) {
  constexpr Scope kNamed[] = {Scope::kBlock, Scope::kCluster, Scope::kGpu, Scope::kGpu,
                              Scope::kSystem};
  const std::size_t place = s.Which({"cta", "cluster", "gpu", "gl", "sys"});
  return place < std::size(kNamed) ? kNamed[place] : otherwise;
}

Meaning OfAccess(const Spelling& s, Scope usual_scope) {
  return {.order = MemoryOrder::kAccess,
          .scope = ScopeOf(s, usual_scope),
          .is_strong = HasAny(s, {"volatile", "relaxed", "acquire", "release"}),
          .acquires = HasAny(s, {"acquire", "acq_rel"}),
          .releases = HasAny(s, {"release", "acq_rel"})};
}

Meaning OfTransfer(const Spelling& s) {
  const bool skips_caches = HasAny(s, {"cg", "cv", "wt"}) && !s.Has("nc") &&
                            (s.space() == Space::kGlobal || s.space() == Space::kGeneric);
  Meaning it = OfAccess(s, skips_caches ? Scope::kGpu : Scope::kSystem);
  it.stores = s.opcode() == "st";
  it.polls = !it.stores;
  it.is_strong |= skips_caches;
  it.only_skips_caches = skips_caches;
  // Programs from before the memory model fence only where they set a volatile flag.
  it.acquires |= it.polls && s.Has("volatile");
  it.space = s.space();
  it.element_size = std::min(SizeOf(s.type()), 8U);
  it.elements = s.vector() * SizeOf(s.type()) / it.element_size;
  return it;
}

Meaning OfAtomic(const Spelling& s, Scope usual_scope) {
  Meaning it = OfAccess(s, usual_scope);
  it.values = s.Has("exch") ? Values::kMixes : Values::kAccumulates;
  it.is_strong = it.modifies = true;
  it.polls = s.Has("cas");
  return it;
}

Meaning OfMultimem(const Spelling& s) {
  Meaning it = s.Has("red") ? OfAtomic(s, Scope::kSystem) : OfAccess(s, Scope::kSystem);
  it.polls = s.Has("ld_reduce");
  it.is_multicast = true;
  return it;
}

Meaning OfFence(const Spelling& s) {
  if (s.Has("proxy")) return {s.Has("alias") ? MemoryOrder::kAliasFence : MemoryOrder::kNone};
  return {.order = MemoryOrder::kFence,
          .scope = ScopeOf(s, Scope::kSystem),
          .acquires = !s.Has("release"),
          .releases = !s.Has("acquire")};
}

Meaning OfBarrier(const Spelling& s) {
  if (s.Has("warp")) return {MemoryOrder::kWarpBarrier};
  if (!s.Has("cluster")) return {s.Has("arrive") ? MemoryOrder::kBlockArrival : MemoryOrder::kNone};
  return {.order = s.Has("wait") ? MemoryOrder::kClusterWait : MemoryOrder::kClusterArrival,
          .acquires = true,
          .releases = !s.Has("relaxed")};
}

Meaning OfMbarrier(const Spelling& s) {
  if (s.Has("pending_count")) return {};
  if (HasAny(s, {"init", "inval"})) return {MemoryOrder::kAccess};
  return {.order = HasAny(s, {"arrive", "arrive_drop"}) ? MemoryOrder::kMbarrierArrival
                                                        : MemoryOrder::kMbarrierUse,
          .acquires = !s.Has("relaxed"),
          .releases = !s.Has("relaxed")};
}

// Of `cp`, `wgmma`, `st.async` and `red.async`.
Meaning OfAsynchronous(const Spelling& s) {
  if (HasAny(s, {"prefetch", "fence"})) return {};
  const bool is_product = s.opcode() == "wgmma";
  const bool reduces = HasAny(s, {"reduce", "red"});
  return {.order = s.Has("commit_group") ? MemoryOrder::kCommit
                   : s.Has("wait_group") ? MemoryOrder::kWaitForGroups
                   : s.Has("wait_all")   ? MemoryOrder::kWaitForAll
                   : s.Has("arrive")     ? MemoryOrder::kCopiesArrival
                                         : MemoryOrder::kAccess,
          .values = is_product                        ? Values::kSpansLanes
                    : reduces                         ? Values::kAccumulates
                    : s.Has("cp") && !s.Has("arrive") ? Values::kCopiesMemory
                                                      : Values::kMixes,
          .scope = Scope::kGpu,
          .queue = is_product                              ? Queue::kProducts
                   : s.Has("mbarrier::complete_tx::bytes") ? Queue::kByMbarrier
                   : !s.Has("bulk")                        ? Queue::kCopies
                   : s.Has("read")                         ? Queue::kBulkReads
                                                           : Queue::kBulkWrites,
          .modifies = reduces};
}

// Lanes that exchange values have met, so a GPU keeps their accesses in order too.
Meaning OfExchange(const Spelling& s) {
  return {s.Has("sync") ? MemoryOrder::kWarpBarrier : MemoryOrder::kNone,
          s.opcode() == "shfl"    ? Values::kShuffles
          : s.opcode() == "redux" ? Values::kReducesLanes
                                  : Values::kSpansLanes};
}

Values ValuesOfArithmetic(const Spelling& s) {
  if (IsAnyOf(s, {"mov", "cvt", "prmt", "bfi", "shf", "lop3"})) return Values::kPacks;
  if (s.opcode() == "and") return Values::kAnds;
  if (s.opcode() == "or") return Values::kOrs;
  if (s.opcode() == "selp") return Values::kSelects;
  return s.opcode() == "ret" ? Values::kReturns : Values::kMixes;
}

}  // namespace

Meaning MeaningOf(const Spelling& s) {
  if (IsAnyOf(s, {"fence", "membar"})) return OfFence(s);
  if (IsAnyOf(s, {"cp", "wgmma"}) || s.Has("async")) return OfAsynchronous(s);
  if (IsAnyOf(s, {"ld", "ldu", "st"})) return OfTransfer(s);
  if (IsAnyOf(s, {"atom", "red", "sured"})) return OfAtomic(s, Scope::kGpu);
  if (IsAnyOf(s, {"bar", "barrier"})) return OfBarrier(s);
  if (IsAnyOf(s, {"shfl", "vote", "match", "redux", "elect"})) return OfExchange(s);
  if (IsAnyOf(s, {"suld", "sust"})) return {MemoryOrder::kAccess};
  if (IsAnyOf(s, {"ldmatrix", "stmatrix"}) || (s.opcode() == "wmma" && !s.Has("mma")))
    return {MemoryOrder::kAccessOfWarp, Values::kSpansLanes};
  if (IsAnyOf(s, {"mma", "wmma", "movmatrix"})) return OfExchange(s);
  if (s.opcode() == "tensormap")
    return {s.Has("sync") ? MemoryOrder::kAccessOfWarp : MemoryOrder::kAccess};
  if (s.opcode() == "multimem") return OfMultimem(s);
  if (s.opcode() == "mbarrier") return OfMbarrier(s);
  if (s.opcode() == "call") return {MemoryOrder::kAccess, Values::kCalls};  // printf reads.
  return {MemoryOrder::kNone, ValuesOfArithmetic(s)};
}

}  // namespace cuseam::ptx
