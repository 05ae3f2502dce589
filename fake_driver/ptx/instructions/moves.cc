// Moving values among registers, and addresses among state spaces.

#include <algorithm>
#include <cstring>

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/execution/windows.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {
namespace {

Action Copy(const Spelling& s) {
  if (s.type() != Type::kPred)
    return ForWidth(s.type(), []<class T>(T) { return Lanewise([](T a) { return a; }); })
        .As(Action::Role::kCopy);
  return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
           warp.WriteMask(instruction.operands[0], lanes, warp.ReadMask(instruction.operands[1]));
         })
      .As(Action::Role::kCopy);
}

// The sources, end to end, are cut up into the results.
Action Regroup(const Spelling& /*spelling*/) {
  return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
    const std::span<const Operand> operands(instruction.operands, instruction.operand_count);
    const auto sources =
        std::ranges::find(operands, false, [](const Operand& it) { return it.is_result; });
    for (const int lane : LanesOf(lanes)) {
      std::byte bytes[3 * sizeof(Bits)];
      std::byte* end = bytes;
      for (const Operand& source : std::span(sources, operands.end())) {
        const Bits value = warp.Read(source, lane);
        std::memcpy(end, &value, sizeof value);
        end += SizeOf(source.type);
      }
      end = bytes;
      for (const Operand& result : std::span(operands.begin(), sources)) {
        Bits value = 0;
        std::memcpy(&value, end, sizeof value);
        warp.Write(result, lane, value);
        end += SizeOf(result.type);
      }
    }
  });
}

template <class Half, class Whole>
Action JoinHalves(const Spelling& /*spelling*/) {
  return Lanewise(
      [](Half low, Half high) -> Whole { return Whole{high} << 8 * sizeof(Half) | low; });
}

template <class Whole>
Action SplitHalves(const Spelling& /*spelling*/) {
  return Vectorized([](Warp& warp, const Instruction& instruction, Mask lanes) {
    const Whole* whole = warp.Storage<Whole>(instruction.operands[2]);
    WriteLanes<u32>(warp, instruction.operands[0], lanes,
                    [=](int lane) { return static_cast<u32>(whole[lane]); });
    WriteLanes<u32>(warp, instruction.operands[1], lanes,
                    [=](int lane) { return static_cast<u32>(whole[lane] >> 4 * sizeof(Whole)); });
  });
}

// Global and constant addresses are generic ones already.
Action ConvertAddress(const Spelling& s) {
  if (s.space() == Space::kGlobal || s.space() == Space::kConstant) return Copy(s);
  const u64 window =
      s.space() == Space::kShared || s.space() == Space::kCluster ? kSharedWindow : kLocalWindow;
  return Lanewise(
      [base = s.Has("to") ? 0 : window](u64 address) { return base + (address & LowBits(32)); });
}

bool IsInSpace(Warp& warp, Space space, u64 generic) {
  const auto [found, address] = LocationOf(Space::kGeneric, generic);
  const Place& place = warp.block().place();
  const bool is_parameter = found == Space::kLocal && address >= kKernelParameters;
  switch (space) {
    case Space::kShared:
      return found == Space::kCluster && address >> kRankShift == place.RankInCluster();
    case Space::kLocal:
      return found == Space::kLocal && !is_parameter;
    case Space::kParameter:
      return is_parameter;
    case Space::kConstant:
      return std::ranges::any_of(place.program.constant_globals, [&](const auto& global) {
        return generic - place.launch.globals[global.first] < global.second;
      });
    default:
      return found == space || (space == Space::kGlobal && is_parameter);
  }
}

}  // namespace

void AddMoveRows(Rows& rows) {
  using S = const Spelling&;
  rows.Add("mov pred|$bits|$int|f32|f64", ">0 0&", Copy);
  rows.Add("mov b128", ">0 0", Regroup);
  rows.Add("mov v2 $bits|$int|f32|f64", ">0* 0*", Regroup);
  rows.Add("mov v4 b16|b32|u16|u32|s16|s32|f32", ">0* 0*", Regroup);
  rows.Add("mov b32", ">0 b16*2", JoinHalves<u16, u32>);
  rows.Add("mov b64", ">0 b32*2", JoinHalves<u32, u64>);
  rows.Add("mov b32", ">b16*2 0", SplitHalves<u32>);
  rows.Add("mov b64", ">b32*2 0", SplitHalves<u64>);
  for (const auto& [pattern, joining, splitting] : {std::array{"mov b16", ">0 b8*2", ">b8*2 0"},
                                                    {"mov b32", ">0 b8*4", ">b8*4 0"},
                                                    {"mov b64", ">0 b16*4", ">b16*4 0"},
                                                    {"mov b128", ">0 b32*4", ">b32*4 0"},
                                                    {"mov b128", ">0 b64*2", ">b64*2 0"}}) {
    rows.Add(pattern, joining, Regroup);
    rows.Add(pattern, splitting, Regroup);
  }

  rows.Add("cvta {to} global|const|local|param|param::entry|$shared u64", ">0 0&", ConvertAddress);
  rows.Add("isspacep global|const|local|param|param::entry|$shared", ">pred u64", [](S s) {
    return OnEachLane([space = s.space()](Warp& warp, const Operand* operands, int lane) {
      warp.Write(operands[0], lane, IsInSpace(warp, space, warp.Read(operands[1], lane)));
    });
  });
  rows.Add("mapa {shared::cluster} u32|u64", ">0 0& u32",
           [](S) {
             return Scalar([](Bits address, Bits rank) {
               return (address & ~(Bits{0xff} << kRankShift)) | (rank & 0xff) << kRankShift;
             });
           },
           {90, 78});
  rows.Add("getctarank {shared::cluster} u32|u64", ">u32 0&",
           [](S) { return Scalar([](Bits address) { return address >> kRankShift & 0xff; }); },
           {90, 78});
}

}  // namespace cuseam::ptx
