// The part of Warp that makes lanes wait for each other at a collective instruction.

#include <algorithm>

#include "cuseam/fake_driver/ptx/execution/block.h"

namespace cuseam::ptx {

// The path's lanes whose partners are all among those present, or have ended.
Mask Warp::GatheredAmong(const Path& path, Mask present) {
  const Mask missing = alive_ & ~present;
  if (path.next->members == kWholeWarp) return missing == 0 ? path.lanes : 0;
  Enter(*path.frame);
  Mask gathered = 0;
  for (const int lane : LanesOf(path.lanes)) {
    if ((Read(path.next->operands[path.next->members], lane) & missing) == 0)
      gathered |= Mask{1} << lane;
  }
  return gathered;
}

void Warp::RunCollective(const Instruction& instruction) {
  const Mask gathered = GatheredAmong(running_, running_.lanes);
  if (gathered != running_.lanes)
    Park({&instruction, running_.frame, running_.lanes & ~gathered, Path::State::kGathering});
  if (gathered == 0) return;
  instruction.run(*this, instruction, gathered);
  Park({&instruction + 1, running_.frame, gathered});
}

// Lanes may also meet at different instructions, if these have the same spelling.
bool Warp::GatherApart() {
  for (const Path& first : parked()) {
    if (first.state != Path::State::kGathering) continue;
    const Instruction& instruction = *first.next;
    const auto is_alike = [&](const Path& path) {
      return path.state == Path::State::kGathering && path.next->run == instruction.run &&
             path.next->closure == instruction.closure &&
             path.next->operand_count == instruction.operand_count;
    };
    Mask present = 0;
    Mask gathered = 0;
    for (const Path& path : parked()) present |= is_alike(path) ? path.lanes : 0;
    for (const Path& path : parked()) gathered |= is_alike(path) ? GatheredAmong(path, present) : 0;
    if (gathered == 0) continue;

    std::vector<Path> joining;
    for (Path& path : parked()) {
      if ((path.lanes & gathered) != 0)
        joining.push_back({path.next, path.frame, path.lanes & gathered});
      path.lanes &= ~gathered;
    }
    path_count_ = std::ranges::remove(parked(), 0U, &Path::lanes).begin() - parked().begin();
    RunJointly(instruction, joining, gathered);
    for (const Path& path : joining) Park({path.next + 1, path.frame, path.lanes});
    outcome_ = std::max(outcome_, Outcome::kUnknown);
    return true;
  }
  return false;
}

// Brings each path's operands into one frame, runs the handler there, and hands the results back.
void Warp::RunJointly(const Instruction& instruction, std::span<const Path> paths, Mask lanes) {
  constexpr std::size_t kRoom = RoomFor(Type::kB64);
  std::vector<Operand> operands;
  for (const Operand& own : std::span(instruction.operands, instruction.operand_count)) {
    operands.push_back({.offset = static_cast<std::uint32_t>(operands.size() * kRoom),
                        .type = own.type,
                        .is_result = own.is_result,
                        .is_absent = own.is_absent});
  }
  BankStorage joint = NewBank(operands.size() * kRoom);
  const auto exchange = [&](bool results) {
    for (const Path& path : paths) {
      Enter(*path.frame);
      for (std::size_t i = 0; i < operands.size(); ++i) {
        const Operand& own = path.next->operands[i];
        for (const int lane : LanesOf(own.is_result || !results ? path.lanes : 0)) {
          if (results) {
            Write(own, lane, ReadLane(BytesOf(joint), operands[i], lane));
          } else {
            WriteLane(BytesOf(joint), operands[i], lane, Read(own, lane) + own.displacement);
          }
        }
      }
    }
  };
  exchange(false);
  running_ = paths[0];
  banks_[static_cast<int>(Bank::kFrame)] = BytesOf(joint);
  Instruction together = instruction;
  together.operands = operands.data();
  joining_ = paths;
  together.run(*this, together, lanes);
  joining_ = {};
  exchange(true);
}

}  // namespace cuseam::ptx
