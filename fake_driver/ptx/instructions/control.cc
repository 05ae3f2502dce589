// Branches, calls, the stack, and ways to stop.

#include <algorithm>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"

namespace cuseam::ptx {
namespace {

// Lanes that call different functions part.
void CallFunction(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Program& program = warp.block().place().program;
  const Operand& target = instruction.operands[0];
  if (target.is_absent) return warp.Call(program.routines[instruction.target], lanes);
  while (lanes != 0) {
    const Bits address = warp.Read(target, FirstLane(lanes));
    const auto callee = program.by_address.find(address);
    if (callee == program.by_address.end())
      Fault(FirstLane(lanes), CUDA_ERROR_INVALID_PC,
            "a call went to " + internal::Hex(address) + ", which is no function of the module");
    Mask alike = 0;
    for (const int lane : LanesOf(lanes)) alike |= Mask{warp.Read(target, lane) == address} << lane;
    warp.Call(program.routines[callee->second], alike);
    lanes &= ~alike;
  }
}

Action ReturnToCaller(const Spelling& /*spelling*/) {
  return {.role = Action::Role::kLast,
          .run = [](Warp& warp, const Instruction&, Mask) { warp.Return(); },
          .flow = Flow::kReturn};
}

Action EndThread(const Spelling& /*spelling*/) {
  return Action{Action::Role::kLast, [](Warp& warp, const Instruction&, Mask) { warp.Exit(); }}
      .Controlling();
}

Action Trap(const Spelling& /*spelling*/) {
  return Action{Action::Role::kLast,
                [](Warp&, const Instruction&, Mask lanes) {
                  Fault(FirstLane(lanes), CUDA_ERROR_LAUNCH_FAILED, "it trapped");
                }}
      .Controlling();
}

// Every lane gets the same address, and room for the largest request.
Action AllocateOnStack(const Spelling& /*spelling*/) {
  return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
    const Operand* operands = instruction.operands;
    Bits size = 0;
    for (const int lane : LanesOf(lanes))
      size = std::max(size, std::min(warp.Read(operands[1], lane), LowBits(32)));
    const Bits address = AlignUp(warp.frame().stack_top,
                                 std::clamp<Bits>(warp.Read(operands[2], 0), 8, LowBits(32)));
    warp.GrowStack(address + size, FirstLane(lanes));
    for (const int lane : LanesOf(lanes)) warp.Write(operands[0], lane, address);
  });
}

// The lanes of a frame share its top, so it shrinks only when all of them ask.
Action RestoreStack(const Spelling& /*spelling*/) {
  return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
    Frame& frame = warp.frame();
    Bits top = frame.stack_base + frame.routine->stack_bytes;
    for (const int lane : LanesOf(lanes))
      top = std::max(top, warp.Read(instruction.operands[0], lane));
    if (warp.AreAll(lanes)) frame.stack_top = std::min<Bits>(frame.stack_top, top);
  });
}

Action Sleep(const Spelling& /*spelling*/) {
  return OnWarp([](Warp& warp, const Instruction& instruction, Mask lanes) {
    constexpr Bits kLongest = 1'000'000;
    warp.signs().NoteSleep(std::chrono::nanoseconds(
        std::min(warp.Read(instruction.operands[0], FirstLane(lanes)), kLongest)));
  });
}

}  // namespace

void AddControlRows(Rows& rows) {
  using S = const Spelling&;
  rows.Add("bra {uni}", "label", [](S) { return Action{Action::Role::kBranch}; });
  rows.Add("brx idx {uni}", "u32 labels", [](S) { return Action{Action::Role::kIndexedBranch}; });
  rows.Add("call {uni}", "call",
           [](S) { return Action{Action::Role::kCall, CallFunction}.Controlling(); });
  rows.Add("ret {uni}", "", ReturnToCaller);
  rows.Add("exit", "", EndThread);
  rows.Add("trap", "", Trap);
  rows.Add("nanosleep u32", "0", Sleep, {70, 63});
  rows.Add("alloca {local} u32|u64", ">0 0 u32#?", AllocateOnStack, {52, 73});
  rows.Add("stacksave u32|u64", ">0",
           [](S) {
             return OnEachLane([](Warp& warp, const Operand* operands, int lane) {
               warp.Write(operands[0], lane, warp.frame().stack_top);
             });
           },
           {52, 73});
  rows.Add("stackrestore u32|u64", "0", RestoreStack, {52, 73});

  // A kernel here starts only when the one before it has ended, and no profiler is attached.
  rows.Add("griddepcontrol launch_dependents|wait", "", Nothing, {90, 78});
  rows.Add("setmaxnreg inc|dec sync aligned u32", "u32#", Nothing, {90, 80, true});
  rows.Add("pmevent {mask}", "u32#", Nothing);
}

}  // namespace cuseam::ptx
