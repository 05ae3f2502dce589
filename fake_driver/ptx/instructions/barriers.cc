// The barriers of blocks and of clusters.

#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {
namespace {

struct BarrierForm {
  explicit BarrierForm(const Spelling& s)
      : waits(!s.Has("arrive")), is_aligned(s.opcode() == "bar" || s.Has("aligned")) {}

  Action::Role role() const {
    return is_aligned ? Action::Role::kBlockBarrier : Action::Role::kOrdinary;
  }

  bool waits;
  bool is_aligned;
};

// `operands` are the barrier and the count of threads.
void ArriveAtBarrier(Warp& warp, const Instruction& instruction, const Operand* operands,
                     Mask lanes, BarrierForm form, const Tally& votes) {
  const int lane = FirstLane(lanes);
  const Bits barrier = warp.Read(operands[0], lane);
  const Bits expected = warp.Read(operands[1], lane);
  if (barrier >= Block::kBarriers || expected % kLanes != 0) {
    Fault(lane, CUDA_ERROR_ILLEGAL_INSTRUCTION,
          "barrier " + std::to_string(barrier) + " for " + std::to_string(expected) +
              " threads is not one of 16, for whole warps");
  }
  if (form.is_aligned && expected == 0) {
    warp.ForEachPlaceOf(instruction, [&](const Line& line, const Instruction& there) {
      warp.block().NotePlace(barrier, line, there.target);
    });
  }
  warp.block().Arrive(warp, barrier, expected, form.waits, votes);
}

Action BlockBarrier(const Spelling& s) {
  const BarrierForm form(s);
  return OnWarp([form](Warp& warp, const Instruction& instruction, Mask lanes) {
           ArriveAtBarrier(warp, instruction, instruction.operands, lanes, form, {});
         })
      .Collective()
      .As(form.role());
}

// The result is known only once the warp is released, so a second step writes it.
Action ReducingBarrier(const Spelling& s) {
  const BarrierForm form(s);
  Action action = OnWarp([form](Warp& warp, const Instruction& instruction, Mask lanes) {
                    const Mask ayes = warp.ReadMask(instruction.operands[3]) & lanes;
                    ArriveAtBarrier(warp, instruction, instruction.operands + 1, lanes, form,
                                    {static_cast<unsigned>(std::popcount(lanes)),
                                     static_cast<unsigned>(std::popcount(ayes))});
                  })
                      .Collective()
                      .As(form.role());
  action.then = std::make_shared<Action>(OnEachLane(
      [operation = s.Which({"popc", "and", "or"})](Warp& warp, const Operand* operands, int lane) {
        const auto [voters, ayes] = warp.tally();
        warp.Write(operands[0], lane,
                   std::array<Bits, 3>{ayes, ayes == voters, ayes > 0}[operation]);
      }));
  return action;
}

Action ArriveInCluster(const Spelling& /*spelling*/) {
  return OnWarp([](Warp& warp, const Instruction&, Mask lanes) {
    Cluster& cluster = warp.block().cluster();
    warp.cluster_phases =
        cluster.phase() ? warp.cluster_phases & ~lanes : warp.cluster_phases | lanes;
    cluster.Arrive(std::popcount(lanes));
    warp.signs().NoteWrite();
  });
}

Action WaitForCluster(const Spelling& /*spelling*/) {
  return OnWarp([](Warp& warp, const Instruction&, Mask lanes) {
           if (((warp.block().cluster().phase() ? ~warp.cluster_phases : warp.cluster_phases) &
                lanes) == 0) {
             for (const auto& observer : warp.observers) observer->SeePhase(nullptr);
             return warp.Continue();
           }
           warp.signs().NotePoll({.space = Space::kCluster});
           warp.signs().EndPoll();
           warp.Retry();
         })
      .Controlling();
}

}  // namespace

void AddBarrierRows(Rows& rows) {
  rows.Add("bar {cta} sync", "u32 u32?", BlockBarrier);
  rows.Add("bar {cta} arrive", "u32 u32", BlockBarrier);
  rows.Add("bar {cta} red popc u32", ">0 u32 u32? pred", ReducingBarrier);
  rows.Add("bar {cta} red and|or pred", ">0 u32 u32? pred", ReducingBarrier);
  rows.Add("barrier {cta} sync {aligned}", "u32 u32?", BlockBarrier, {0, 60});
  rows.Add("barrier {cta} arrive {aligned}", "u32 u32", BlockBarrier, {0, 60});
  rows.Add("barrier {cta} red popc {aligned} u32", ">0 u32 u32? pred", ReducingBarrier, {0, 60});
  rows.Add("barrier {cta} red and|or {aligned} pred", ">0 u32 u32? pred", ReducingBarrier, {0, 60});
  rows.Add("barrier cluster arrive {release|relaxed} {aligned}", "", ArriveInCluster);
  rows.Add("barrier cluster wait {acquire} {aligned}", "", WaitForCluster);
}

}  // namespace cuseam::ptx
