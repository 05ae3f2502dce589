// Instructions that exchange values among the lanes of a warp.

#include <array>

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/reduction.h"

namespace cuseam::ptx {
namespace {

// Lanes that run an instruction together may name different partners. One with no mask names all.
Mask PartnersOf(Warp& warp, const Operand& mask, Mask lanes, int lane) {
  return mask.is_absent ? lanes : lanes & warp.Storage<u32>(mask)[lane];
}

// The forms without .sync are of targets before sm_70, and wait for nobody.
Action Synchronized(const Spelling& s, std::int16_t mask, Action action) {
  action.is_obsolete = !s.Has("sync");
  return s.Has("sync") ? std::move(action).Collective(mask) : action;
}

// The operands are d, p, a, b, c and the mask.
Action Shuffle(const Spelling& s) {
  return Synchronized(s, 5,
                      Vectorized([mode = s.Which({"up", "down", "bfly", "idx"})](
                                     Warp& warp, const Instruction& instruction, Mask lanes) {
                        const Operand* operands = instruction.operands;
                        const u32* values = warp.Storage<u32>(operands[2]);
                        const u32* amounts = warp.Storage<u32>(operands[3]);
                        const u32* limits = warp.Storage<u32>(operands[4]);
                        alignas(32) u32 moved[kLanes];
                        Mask in_range = 0;
                        for (int lane = 0; lane < kLanes; ++lane) {
                          const int amount = static_cast<int>(amounts[lane] & 31);
                          const int segment = static_cast<int>(limits[lane] >> 8 & 31);
                          const int limit =
                              (lane & segment) | (static_cast<int>(limits[lane] & 31) & ~segment);
                          const int from = mode == 0   ? lane - amount
                                           : mode == 1 ? lane + amount
                                           : mode == 2 ? lane ^ amount
                                                       : (lane & segment) | (amount & ~segment);
                          const bool is_valid = mode == 0 ? from >= limit : from <= limit;
                          moved[lane] = values[is_valid ? from : lane];
                          in_range |= Mask{is_valid} << lane;
                        }
                        detail::Blend(warp.Storage<u32>(operands[0]), moved, lanes);
                        warp.WriteMask(operands[1], lanes, in_range);
                      }));
}

Action Vote(const Spelling& s) {
  return Synchronized(
      s, 2,
      OnWarp([mode = s.Which({"all", "any", "uni", "ballot"})](
                 Warp& warp, const Instruction& instruction, Mask lanes) {
        const Mask ayes = warp.ReadMask(instruction.operands[1]);
        for (const int lane : LanesOf(lanes)) {
          const Mask partners = PartnersOf(warp, instruction.operands[2], lanes, lane);
          const Mask ballot = ayes & partners;
          warp.Write(instruction.operands[0], lane,
                     std::array<Bits, 4>{ballot == partners, ballot != 0,
                                         ballot == partners || ballot == 0, ballot}[mode]);
        }
      }));
}

std::array<Bits, kLanes> ReadAllLanes(Warp& warp, const Operand& operand) {
  std::array<Bits, kLanes> values{};
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = warp.Read(operand, lane);
  return values;
}

// The operands are d, p, a and the mask.
Action MatchValues(const Spelling& s) {
  return OnWarp([needs_all = s.Has("all")](Warp& warp, const Instruction& instruction, Mask lanes) {
           const Operand* operands = instruction.operands;
           const std::array<Bits, kLanes> values = ReadAllLanes(warp, operands[2]);
           for (const int lane : LanesOf(lanes)) {
             const Mask partners = PartnersOf(warp, operands[3], lanes, lane);
             Mask equals = 0;
             for (const int other : LanesOf(partners))
               equals |= Mask{values[other] == values[lane]} << other;
             warp.Write(operands[0], lane, needs_all && equals != partners ? 0 : equals);
             warp.Write(operands[1], lane, equals == partners);
           }
         })
      .Collective(3);
}

Action ReduceInWarp(const Spelling& s) {
  return OnWarp([reduction = Reduction(s, s.type())](Warp& warp, const Instruction& instruction,
                                                     Mask lanes) {
           const std::array<Bits, kLanes> values = ReadAllLanes(warp, instruction.operands[1]);
           Mask reduced = 0;
           Bits total = 0;
           for (const int lane : LanesOf(lanes)) {
             const Mask partners =
                 PartnersOf(warp, instruction.operands[2], lanes, lane) | Mask{1} << lane;
             if (std::exchange(reduced, partners) != partners) {
               total = values[FirstLane(partners)];
               for (const int other : LanesOf(partners & (partners - 1)))
                 total = reduction(total, values[other]);
             }
             warp.Write(instruction.operands[0], lane, total);
           }
         })
      .Collective(2);
}

Action Elect(const Spelling& /*spelling*/) {
  return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
           for (const int lane : LanesOf(lanes)) {
             const int leader = FirstLane(PartnersOf(warp, instruction.operands[2], lanes, lane));
             warp.Write(instruction.operands[0], lane, leader);
             warp.Write(instruction.operands[1], lane, leader == lane);
           }
         })
      .Collective(2);
}

}  // namespace

void AddWarpRows(Rows& rows) {
  using S = const Spelling&;
  rows.Add("shfl {sync} up|down|bfly|idx b32", ">0 >|pred 0 0 0 0?sync", Shuffle);
  rows.Add("vote {sync} all|any|uni pred", ">0 pred b32?sync", Vote);
  rows.Add("vote {sync} ballot b32", ">0 pred b32?sync", Vote);
  rows.Add("match any|all sync b32|b64", ">u32_ >|pred 0 u32", MatchValues, {70, 60});
  rows.Add("redux sync add|min|max u32|s32", ">0 0 b32", ReduceInWarp, {80, 70});
  rows.Add("redux sync $logic b32", ">0 0 b32", ReduceInWarp, {80, 70});
  rows.Add("elect sync", ">u32_ >|pred u32", Elect, {90, 80});
  rows.Add("bar warp sync", "b32",
           [](S) { return OnWarp([](Warp&, const Instruction&, Mask) {}).Collective(0); }, {0, 60});
  rows.Add("activemask b32", ">0",
           [](S) {
             return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
               WriteLanes<u32>(warp, instruction.operands[0], lanes, [=](int) { return lanes; });
             });
           },
           {0, 62});
}

}  // namespace cuseam::ptx
