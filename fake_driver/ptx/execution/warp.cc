// The interpreter's loop, and the order of lanes that have parted.

#include "cuseam/fake_driver/ptx/execution/warp.h"

#include <algorithm>
#include <functional>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/ptx/execution/block.h"

namespace cuseam::ptx {

void Warp::EndOrderedRead() {
  signs_.EndPoll();
  memory_.ClearIfRevoked();
}

Warp::Warp(Block& block, unsigned index)
    : sites(block.place().program.sites.data()),
      spare_(block.cluster().spare()),
      block_(block),
      memory_(block.cluster().memory()),
      index_(index),
      threads_(LowBits(std::min<std::uint64_t>(block.thread_count() - index * kLanes, kLanes))) {
  Place place = block.place();
  const Program& program = place.program;
  root_.routine = program.routines.data();
  root_.registers = NewBank(root_.routine->register_bytes);
  own_bank_ = NewBank(program.bank_bytes[static_cast<int>(Bank::kWarp)]);
  for (const Input& input : program.inputs[static_cast<int>(Bank::kWarp)]) {
    const Special& special = SpecialAt(input.index);
    for (int lane = 0; lane < kLanes; ++lane) {
      place.thread = index * kLanes + lane;
      WriteLane(BytesOf(own_bank_), input.operand, lane, special.value(place, special.axis));
    }
  }
  banks_[static_cast<int>(Bank::kConstants)] = BytesOf(const_cast<BankStorage&>(program.constants));
  banks_[static_cast<int>(Bank::kLaunch)] = block.cluster().launch_bank();
  banks_[static_cast<int>(Bank::kBlock)] = block.bank();
  banks_[static_cast<int>(Bank::kWarp)] = BytesOf(own_bank_);
  running_.frame = &root_;
  GrowStack(root_.routine->stack_bytes, 0);
}

void Warp::Start() {
  alive_ = root_.lanes = threads_;
  root_.stack_top = root_.routine->stack_bytes;
  running_ = {root_.routine->instructions.data(), &root_, alive_};
  is_alone_ = true;
  meeting_ = nullptr;
  Enter(root_);
  cluster_phases = 0;
  shows_arithmetic = false;
  is_stuck_ = false;
  loops_apart_ = 0;
  signs_.Reset();
}

Outcome Warp::Run(unsigned budget) {
  if (alive_ == 0 || barrier_ != kNoBarrier) return Outcome::kBlocked;
  budget_ = budget;
  outcome_ = Outcome::kBlocked;
  has_turn_ = true;
  const Instruction* next = nullptr;
  try {
    while (has_turn_ && barrier_ == kNoBarrier && alive_ != 0) {
      next = nullptr;
      if (!std::exchange(is_alone_, false) && !Choose()) continue;
      outcome_ = std::max(outcome_, Outcome::kUnknown);
      next = running_.next;
      RunPath(next);
    }
  } catch (const LaneFault& fault) {
    if (next != nullptr) running_.next = next;
    model::Fail(fault.code, fault.what + ", in " + Describe(running_, fault.lane) +
                                (fault.surroundings.empty() ? "" : "; the address is ") +
                                fault.surroundings);
  }
  if (outcome_ == Outcome::kBlocked) return outcome_;
  return alive_ == 0 ? Outcome::kProgress : std::max(outcome_, signs_.Judge());
}

// Returns with the path parked, gone, or alone.
[[gnu::always_inline]] inline void Warp::RunPath(const Instruction*& next) {
  const Mask lanes = running_.lanes;
  const Instruction* const meeting = meeting_;
  while (next != meeting) {
    const Instruction& instruction = *next;
    if (instruction.flow == Flow::kStraight) [[likely]] {
      instruction.run(*this, instruction, lanes);
      ++next;
    } else if (instruction.flow == Flow::kGuarded) {
      if (const Mask let_through = lanes & ReadMask(instruction.guard))
        instruction.run(*this, instruction, let_through);
      ++next;
    } else if (instruction.flow <= Flow::kBranch) {
      const Mask taken =
          instruction.flow == Flow::kJump ? lanes : lanes & ReadMask(instruction.guard);
      if (taken == 0) {
        ++next;
        continue;
      }
      if (taken != lanes) Park({next + 1, running_.frame, lanes & ~taken});
      next += instruction.target;
      running_.lanes = taken;
      if (instruction.target <= 0 && (--budget_ == 0 || signs_.may_be_waiting()) &&
          !KeepsTurnAfterLoop())
        break;
      if (path_count_ > 0) break;
    } else if (instruction.flow == Flow::kCollective && lanes == alive_) {
      instruction.run(*this, instruction, lanes);
      ++next;
      if (barrier_ != kNoBarrier || block_.TakeRelease()) has_turn_ = false;
      if (!has_turn_) break;
    } else if (instruction.flow == Flow::kReturn && lanes == alive_ && running_.frame == &root_) {
      alive_ = 0;
      return block_.NoteExit(*this, instruction, lanes);
    } else {
      running_.next = next;
      return instruction.flow != Flow::kCollective ? instruction.run(*this, instruction, lanes)
                                                   : RunCollective(instruction);
    }
  }
  running_.next = next;
  is_alone_ = path_count_ == 0 && running_.state == Path::State::kReady;
  if (!is_alone_) Park(running_);
}

// A loop that waits gives way to the warp's other lanes, which may hold what it waits for.
bool Warp::KeepsTurnAfterLoop() {
  // Even a loop that writes as it polls may be waiting for them.
  constexpr unsigned kPatience = 256;
  const bool is_overdue =
      signs_.may_be_waiting() && path_count_ > 0 && ++loops_apart_ % kPatience == 0;
  Outcome outcome = signs_.Judge();
  const bool is_spent = budget_ == 0;
  is_stuck_ = is_spent && outcome == Outcome::kUnknown && !HasChanged();
  if (outcome == Outcome::kUnknown)
    outcome = is_stuck_ ? Outcome::kWaitsForMemory : Outcome::kProgress;
  outcome_ = std::max(outcome_, outcome);
  const bool gives_way = outcome != Outcome::kProgress || is_overdue;
  if (gives_way) running_.state = Path::State::kGaveWay;
  if (is_spent) has_turn_ = false;
  return !gives_way && !is_spent;
}

// A loop that leaves its registers as they were will never end.
bool Warp::HasChanged() {
  const Frame& frame = *running_.frame;
  const std::size_t state = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(frame.registers.data()), frame.routine->register_bytes});
  return std::exchange(last_state_, state) != state;
}

void Warp::Park(const Path& path) {
  for (Path& other : parked()) {
    if (other.next != path.next || other.frame != path.frame) continue;
    other.lanes |= path.lanes;
    if (other.state != path.state || path.state == Path::State::kGathering)
      other.state = Path::State::kReady;
    return;
  }
  paths_[path_count_++] = path;
}

void Warp::Enter(Frame& frame) {
  running_.frame = &frame;
  banks_[static_cast<int>(Bank::kFrame)] = BytesOf(frame.registers);
  lanes_of_frame_ = frame.lanes;
}

// Takes the path that is deepest in calls, and then least advanced. False if none is ready.
bool Warp::Choose() {
  Path* best = nullptr;
  for (Path& path : parked()) {
    if (path.state != Path::State::kReady) continue;
    if (best == nullptr || path.frame->depth > best->frame->depth ||
        (path.frame == best->frame && path.next < best->next))
      best = &path;
  }
  if (best == nullptr) {
    if (GatherApart()) return false;
    for (Path& path : parked()) {
      if (path.state == Path::State::kGaveWay) path.state = Path::State::kReady;
    }
    has_turn_ = false;
    return false;
  }
  running_ = *best;
  *best = paths_[--path_count_];
  Enter(*running_.frame);
  meeting_ = nullptr;
  for (const Path& path : parked()) {
    if (path.frame == running_.frame && path.next > running_.next &&
        (meeting_ == nullptr || path.next < meeting_))
      meeting_ = path.next;
  }
  return true;
}

void Warp::Continue() { Park({running_.next + 1, running_.frame, running_.lanes}); }

void Warp::Retry() {
  outcome_ = std::max(outcome_, signs_.Judge());
  Park({running_.next, running_.frame, running_.lanes, Path::State::kGaveWay});
}

}  // namespace cuseam::ptx
