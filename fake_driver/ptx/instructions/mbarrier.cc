#include "cuseam/fake_driver/ptx/instructions/mbarrier.h"

#include <cstring>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {
namespace {

constexpr s64 kMostOfMbarrier = (1 << 20) - 1;
constexpr unsigned kValidMbarrier = 1;  // Neither zeros nor fresh shared memory have it.

// `address` is the place of the barrier among the operands.
template <class Body>
Action OnMbarrier(const Spelling& s, int address, Body body) {
  if (!s.PairsOrderWithScope()) return {};
  return OnEachLane(
      [space = s.space(), address, body](Warp& warp, const Operand* operands, int lane) {
        Mbarrier barrier(warp, lane, space, warp.ReadAddress(operands[address], lane));
        body(barrier, warp, operands, lane);
      });
}

// The operands are the token, the address, and a count of arrivals or of bytes.
Action ArriveAtMbarrier(const Spelling& s) {
  return OnMbarrier(
      s, 1,
      [drops = s.Has("arrive_drop"), expects_bytes = s.Has("expect_tx")](
          Mbarrier& barrier, Warp& warp, const Operand* operands, int lane) {
        const Bits count = warp.Read(operands[2], lane);
        if (expects_bytes) barrier.ExpectBytes(static_cast<s64>(count));
        warp.Write(operands[0], lane,
                   barrier.Arrive(expects_bytes || operands[2].is_absent ? 1 : count, drops));
      });
}

Action TestMbarrier(const Spelling& s) {
  if (!s.PairsOrderWithScope()) return {};
  return OnWarp([space = s.space()](Warp& warp, const Instruction& instruction, Mask lanes) {
    const Operand* operands = instruction.operands;
    for (const int lane : LanesOf(lanes)) {
      Mbarrier barrier(warp, lane, space, warp.ReadAddress(operands[1], lane));
      warp.Write(operands[0], lane,
                 barrier.HasFinished(Mbarrier::ParityOf(warp.Read(operands[2], lane))));
    }
    // A wait that is over is no poll, or a loop that passes it again would seem to be stuck.
    if ((warp.ReadMask(operands[0]) & lanes) != lanes) warp.signs().EndPoll();
  });
}

}  // namespace

Mbarrier::Mbarrier(Warp& warp, int lane, Space space, std::uint64_t address)
    : warp_(warp),
      lane_(lane),
      address_(LocationOf(space, address).address),
      bytes_(Locate(warp, lane, {space, Access::Kind::kAtomic, sizeof(State)}, address)) {
  if (LocationOf(space, address).space == Space::kGlobal)
    Fault(lane, CUDA_ERROR_INVALID_ADDRESS_SPACE,
          "the mbarrier at " + internal::Hex(address) + " is not in shared memory");
}

void Mbarrier::Initialize(Bits count) {
  Require(count >= 1 && count <= kMostOfMbarrier,
          "is given a count that is not from 1 to 2^20 - 1");
  Store({0, kValidMbarrier, count & kMostOfMbarrier, count & kMostOfMbarrier, 0});
}

Bits Mbarrier::Arrive(Bits count, bool drops) {
  State state = Load();
  Require(count <= state.pending, "has more arrivals than it expects");
  const Bits token = Bits{state.pending} << 1 | state.phase;
  state.pending -= count;
  if (drops) state.expected -= count;
  Store(state);
  return token;
}

void Mbarrier::ExpectArrival() {
  State state = Load();
  Require(state.pending < kMostOfMbarrier, "expects more than 2^20 - 1 arrivals");
  ++state.pending;
  Store(state);
}

void Mbarrier::ExpectBytes(std::int64_t bytes) {
  State state = Load();
  Require(std::abs(state.bytes + bytes) <= kMostOfMbarrier,
          "has more than 2^20 - 1 bytes outstanding");
  state.bytes += bytes;
  Store(state);
}

bool Mbarrier::HasFinished(bool parity) {
  const State state = Load();
  if (state.phase != parity) {
    for (const auto& observer : warp_.observers) observer->SeePhase(bytes_);
    return true;
  }
  warp_.signs().NotePoll({address_, std::bit_cast<Bits>(state), Space::kShared, true});
  return false;
}

Mbarrier::State Mbarrier::Load() const {
  State state{};
  std::memcpy(&state, bytes_, sizeof state);
  Require(state.is_valid == kValidMbarrier, "has not been initialised");
  return state;
}

void Mbarrier::Store(State state) {
  if (state.is_valid != 0 && state.pending == 0 && state.bytes == 0) {
    state.phase ^= 1;
    state.pending = state.expected;
    for (const auto& observer : warp_.observers) observer->EndPhase(bytes_);
  }
  std::memcpy(bytes_, &state, sizeof state);
  warp_.signs().NoteWrite();
}

void Mbarrier::Require(bool holds, const char* what) const {
  if (!holds)
    Fault(lane_, CUDA_ERROR_LAUNCH_FAILED,
          "the mbarrier at " + internal::Hex(address_) + " " + what);
}

void AddMbarrierRows(Rows& rows) {
  using S = const Spelling&;
  rows.Add("mbarrier init {$cta} b64", "[] u32",
           [](S s) {
             return OnMbarrier(
                 s, 0, [](Mbarrier& barrier, Warp& warp, const Operand* operands, int lane) {
                   barrier.Initialize(warp.Read(operands[1], lane));
                 });
           },
           {80, 70});
  rows.Add("mbarrier inval {$cta} b64", "[]",
           [](S s) {
             return OnMbarrier(
                 s, 0, [](Mbarrier& barrier, Warp&, const Operand*, int) { barrier.Invalidate(); });
           },
           {80, 70});
  rows.Add("mbarrier expect_tx|complete_tx {relaxed} {cta|cluster} {$shared} b64", "[] u32",
           [](S s) {
             return OnMbarrier(
                 s, 0,
                 [sign = s.Has("expect_tx") ? 1 : -1](Mbarrier& barrier, Warp& warp,
                                                      const Operand* operands, int lane) {
                   barrier.ExpectBytes(sign * static_cast<s64>(warp.Read(operands[1], lane)));
                 });
           },
           {90, 80});
  rows.Add("mbarrier arrive|arrive_drop {release|relaxed} {cta|cluster} {$shared} b64",
           ">0_ [] u32?", ArriveAtMbarrier, {80, 70});
  rows.Add("mbarrier arrive|arrive_drop noComplete {release} {cta} {$cta} b64", ">0_ [] u32",
           ArriveAtMbarrier, {80, 70});
  rows.Add("mbarrier arrive|arrive_drop expect_tx {release|relaxed} {cta|cluster} {$shared} b64",
           ">0_ [] u32", ArriveAtMbarrier, {90, 80});
  rows.Add("mbarrier test_wait {acquire|relaxed} {cta|cluster} {$cta} b64", ">pred [] b64",
           TestMbarrier, {80, 70});
  rows.Add("mbarrier test_wait parity {acquire|relaxed} {cta|cluster} {$cta} b64", ">pred [] u32",
           TestMbarrier, {80, 71});
  rows.Add("mbarrier try_wait {acquire|relaxed} {cta|cluster} {$cta} b64", ">pred [] b64 u32?",
           TestMbarrier, {90, 78});
  rows.Add("mbarrier try_wait parity {acquire|relaxed} {cta|cluster} {$cta} b64",
           ">pred [] u32 u32?", TestMbarrier, {90, 78});
  rows.Add("mbarrier pending_count b64", ">u32 b64",
           [](S) { return Scalar([](Bits token) { return Mbarrier::PendingOf(token); }); },
           {80, 70});
  rows.Add("cp async mbarrier arrive {noinc} {$cta} b64", "[]",
           [](S s) {
             return OnMbarrier(
                 s, 0,
                 [counts_itself = !s.Has("noinc")](Mbarrier& barrier, Warp&, const Operand*, int) {
                   if (counts_itself) barrier.ExpectArrival();
                   barrier.Arrive(1, false);
                 });
           },
           {80, 70});
}

}  // namespace cuseam::ptx
