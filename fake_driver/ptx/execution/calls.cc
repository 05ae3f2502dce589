// The part of Warp that keeps its frames and its stacks.

#include <algorithm>
#include <cstring>

#include "cuseam/fake_driver/ptx/bounds.h"
#include "cuseam/fake_driver/ptx/execution/block.h"

namespace cuseam::ptx {

void Warp::GrowStack(std::uint64_t top, int lane) {
  if (top > kLargestStack)
    Fault(lane, CUDA_ERROR_ILLEGAL_ADDRESS, "a thread's stack grew past 512 KiB");
  running_.frame->stack_top = top;
  if (top <= stack_stride_) return;
  const std::size_t stride =
      AlignUp(std::max<std::size_t>(top, 2 * stack_stride_), sizeof(CacheLine));
  BankStorage grown = NewBank(kLanes * stride);
  for (int each = 0; each < kLanes; ++each)
    std::copy_n(StackOf(each), stack_stride_, BytesOf(grown) + each * stride);
  stack_ = std::move(grown);
  stack_stride_ = stride;
}

Bits Warp::ReadPassed(const Operand& operand, int lane) {
  if (operand.bank != Bank::kStack) return Read(operand, lane);
  Bits value = 0;
  std::copy_n(StackOf(lane) + frame().stack_base + operand.displacement,
              std::min<std::size_t>(operand.offset, sizeof value),
              reinterpret_cast<std::byte*>(&value));
  return value;
}

void Warp::WritePassed(const Operand& operand, int lane, Bits value) {
  if (operand.bank != Bank::kStack) return Write(operand, lane, value);
  std::copy_n(reinterpret_cast<const std::byte*>(&value),
              std::min<std::size_t>(operand.offset, sizeof value),
              StackOf(lane) + frame().stack_base + operand.displacement);
}

void Warp::Pass(Frame& from_frame, const Operand& from, Frame& to_frame, const Operand& to,
                Mask lanes) {
  for (const int lane : LanesOf(lanes)) {
    if (from.bank == Bank::kStack && to.bank == Bank::kStack) {
      std::copy_n(StackOf(lane) + from_frame.stack_base + from.displacement,
                  std::min(from.offset, to.offset),
                  StackOf(lane) + to_frame.stack_base + to.displacement);
    } else {
      Enter(from_frame);
      const Bits value = ReadPassed(from, lane);
      Enter(to_frame);
      WritePassed(to, lane, value);
    }
  }
}

void Warp::Call(const Routine& callee, Mask lanes) {
  Frame& caller = frame();
  const Instruction& call = *running_.next;
  const int lane = FirstLane(lanes);
  if (caller.depth == kDeepestCalls)
    Fault(lane, CUDA_ERROR_ILLEGAL_ADDRESS,
          "calls went more than " + std::to_string(kDeepestCalls) + " deep");
  const auto is_result = [](const Operand& operand) { return operand.is_result; };
  const std::span<const Operand> passed(call.operands + 1, call.operand_count - 1);
  if (passed.size() != callee.results.size() + callee.parameters.size() ||
      std::cmp_not_equal(std::ranges::count_if(passed, is_result), callee.results.size())) {
    Fault(lane, CUDA_ERROR_ILLEGAL_INSTRUCTION,
          "a call does not suit the parameters of " + std::string(callee.name));
  }

  const std::uint32_t top = caller.stack_top;
  const std::size_t base = AlignUp(top, callee.stack_alignment);
  GrowStack(base + callee.stack_bytes, lane);
  if (spare_frames_.empty())
    spare_frames_.push_back(frames_.emplace_back(std::make_unique<Frame>()).get());
  Frame& fresh = *spare_frames_.back();
  spare_frames_.pop_back();
  if (fresh.registers.size() * sizeof(CacheLine) < callee.register_bytes)
    fresh.registers = NewBank(callee.register_bytes);
  fresh = {&callee,
           &caller,
           &call,
           lanes,
           caller.depth + 1,
           static_cast<std::uint32_t>(base),
           std::exchange(caller.stack_top, top),
           std::move(fresh.registers)};

  Broadcast(BytesOf(fresh.registers), callee.stack_base, base);
  for (std::size_t i = 0; i < callee.parameters.size(); ++i)
    Pass(caller, passed[callee.results.size() + i], fresh, callee.parameters[i], lanes);
  Enter(caller);
  Park({callee.instructions.data(), &fresh, lanes});
}

void Warp::Return() {
  Frame& callee = frame();
  if (callee.caller == nullptr) return Exit();
  for (std::size_t i = 0; i < callee.routine->results.size(); ++i)
    Pass(callee, callee.routine->results[i], *callee.caller, callee.call->operands[1 + i],
         running_.lanes);
  Park({callee.call + 1, callee.caller, running_.lanes});
  Leave(callee, running_.lanes);
}

void Warp::Exit() {
  const Mask lanes = running_.lanes;
  for (Frame* left = running_.frame; left != nullptr; left = left->caller) Leave(*left, lanes);
  alive_ &= ~lanes;
  for (Path& path : parked()) {
    if (path.state == Path::State::kGathering) path.state = Path::State::kReady;
  }
  block_.NoteExit(*this, *running_.next, lanes);
}

void Warp::Leave(Frame& frame, Mask lanes) {
  frame.lanes &= ~lanes;
  if (frame.lanes == 0 && frame.caller != nullptr) spare_frames_.push_back(&frame);
}

}  // namespace cuseam::ptx
