// Thirty-two threads, as data: it can stop after any instruction, and go on later.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_WARP_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_WARP_H_

#include <bit>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/ptx/decoding/program.h"
#include "cuseam/fake_driver/ptx/execution/banks.h"
#include "cuseam/fake_driver/ptx/execution/observer.h"
#include "cuseam/fake_driver/ptx/execution/signs.h"

namespace cuseam::ptx {

class Block;
class DeviceMemory;

// for (const int lane : LanesOf(mask))
class LanesOf {
 public:
  explicit LanesOf(Mask mask) : rest_(mask) {}

  LanesOf begin() const { return *this; }
  static LanesOf end() { return LanesOf(0); }
  int operator*() const { return std::countr_zero(rest_); }
  void operator++() { rest_ &= rest_ - 1; }
  bool operator==(const LanesOf&) const = default;

 private:
  Mask rest_;
};

inline int FirstLane(Mask lanes) { return std::countr_zero(lanes); }

// Ends the launch. Only a handler may call it, and the warp adds where it is.
[[noreturn]] void Fault(int lane, CUresult code, std::string what, std::string surroundings = "");

// One call of a routine, by lanes that made it together.
struct Frame {
  const Routine* routine = nullptr;
  Frame* caller = nullptr;
  const Instruction* call = nullptr;
  Mask lanes = 0;  // That have not left it.
  unsigned depth = 0;
  std::uint32_t stack_base = 0;
  std::uint32_t stack_top = 0;
  BankStorage registers;
};

// What a barrier gives to those that it releases.
struct Tally {
  unsigned voters = 0;
  unsigned ayes = 0;
};

class Warp {
 public:
  Warp(Block& block, unsigned index);
  Warp(const Warp&) = delete;
  Warp& operator=(const Warp&) = delete;

  // Readies it for the block's next place in the grid.
  void Start();

  // Runs until it ends, blocks or waits, or has taken so many backward branches.
  Outcome Run(unsigned budget);

  // A warp that waits at a barrier does not run until it is released.
  void WaitAtBarrier(unsigned barrier) { barrier_ = static_cast<int>(barrier); }
  void Release(const Tally& tally) { barrier_ = kNoBarrier, tally_ = tally; }
  const Tally& tally() const { return tally_; }

  // Of a warp that has not ended: who waits where, and for what. The more telling has more weight.
  struct Wait {
    int weight = 0;
    std::string text;
  };
  Wait DescribeWait() const;

  // The rest is for handlers.

  Block& block() const { return block_; }
  DeviceMemory& memory() const { return memory_; }
  unsigned index() const { return index_; }
  Mask alive() const { return alive_; }
  Signs& signs() { return signs_; }

  // What it read may have told the warp that memory has gone, so its cache must know that too.
  void EndOrderedRead();
  Frame& frame() const { return *running_.frame; }

  // Calls `visit(line, instruction)` for a collective instruction, or if its lanes met at different
  // ones, for each of those.
  template <class Visit>
  void ForEachPlaceOf(const Instruction& collective, Visit visit) const {
    if (joining_.empty()) visit(frame().routine->LineOf(collective), collective);
    for (const Path& path : joining_) visit(path.frame->routine->LineOf(*path.next), *path.next);
  }

  // Whether no other lane can have a use for the running frame's registers.
  bool AreAll(Mask lanes) const { return lanes == lanes_of_frame_; }

  // T is Mask, std::uint32_t or std::uint64_t.
  template <class T>
  T* Storage(const Operand& operand) const {
    return reinterpret_cast<T*>(banks_[static_cast<int>(operand.bank)] + operand.offset);
  }

  // Room for one operand, until the handler returns.
  template <class Word>
  Word* Spare() const {
    return reinterpret_cast<Word*>(spare_);
  }

  Bits Read(const Operand& operand, int lane) const {
    return ReadLane(banks_[static_cast<int>(operand.bank)], operand, lane);
  }
  void Write(const Operand& operand, int lane, Bits value) const {
    WriteLane(banks_[0], operand, lane, value);
  }

  std::uint64_t ReadAddress(const Operand& operand, int lane) const {
    const std::uint64_t address = Read(operand, lane) + operand.displacement;
    return IsWide(operand.type) ? address : static_cast<std::uint32_t>(address);
  }

  Mask ReadMask(const Operand& operand) const {
    return *Storage<Mask>(operand) ^ -Mask{operand.is_negated};
  }

  void WriteMask(const Operand& operand, Mask lanes, Mask values) const {
    Mask& held = *Storage<Mask>(operand);
    held ^= (held ^ values) & lanes;
  }

  // A lane's local memory, which has at least the running frame's `stack_top` bytes.
  std::byte* StackOf(int lane) { return BytesOf(stack_) + lane * stack_stride_; }
  void GrowStack(std::uint64_t top, int lane);

  // A handler of Flow::kControl calls one of these.
  void Call(const Routine& callee, Mask lanes);  // Once for each group of its lanes.
  void Return();
  void Exit();
  void Continue();
  void Retry();  // After other lanes and warps have had a turn.

  // Reads or writes a call's parameter, of the running frame.
  Bits ReadPassed(const Operand& operand, int lane);
  void WritePassed(const Operand& operand, int lane, Bits value);

  Mask cluster_phases = 0;  // For each lane, the parity of the phase that it last arrived in.
  std::span<const std::unique_ptr<Observer>> observers;  // While a shown instruction runs.
  bool shows_arithmetic =
      false;                // An observer sets it while it needs more than Shown::kThoseOfMemory.
  const Site* const sites;  // Its program's.

 private:
  static constexpr int kNoBarrier = -1;

  // Lanes that are at one instruction of one frame.
  struct Path {
    enum class State : std::uint8_t { kReady, kGaveWay, kGathering };

    const Instruction* next = nullptr;
    Frame* frame = nullptr;
    Mask lanes = 0;
    State state = State::kReady;
  };

  std::span<Path> parked() { return {paths_, path_count_}; }
  void Park(const Path& path);
  void Enter(Frame& frame);
  bool Choose();
  void RunPath(const Instruction*& next);
  bool KeepsTurnAfterLoop();
  bool HasChanged();
  void RunCollective(const Instruction& instruction);
  Mask GatheredAmong(const Path& path, Mask present);
  bool GatherApart();
  void RunJointly(const Instruction& instruction, std::span<const Path> paths, Mask lanes);
  void Pass(Frame& from_frame, const Operand& from, Frame& to_frame, const Operand& to, Mask lanes);
  void Leave(Frame& frame, Mask lanes);
  std::string Describe(const Path& path, int lane) const;

  std::byte* banks_[kBanks] = {};
  std::byte* const spare_;
  Mask lanes_of_frame_ = 0;
  bool is_alone_ = false;  // The running path is the only one, and stays chosen between turns.
  Path running_;
  const Instruction* meeting_ = nullptr;  // The next at which the running path finds another.
  unsigned budget_ = 0;
  Outcome outcome_ = Outcome::kBlocked;
  bool has_turn_ = false;
  Mask alive_ = 0;
  int barrier_ = kNoBarrier;
  std::size_t path_count_ = 0;

  Block& block_;
  DeviceMemory& memory_;
  const unsigned index_;
  const Mask threads_;  // The last warp of a block may have fewer than 32.
  Signs signs_;
  Tally tally_;
  std::size_t last_state_ = 0;  // A digest, from when the budget last ran out.
  bool is_stuck_ = false;
  unsigned loops_apart_ = 0;       // That polled while other lanes were parked.
  std::span<const Path> joining_;  // While RunJointly runs a handler.

  Frame root_;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<Frame*> spare_frames_;
  BankStorage own_bank_;
  BankStorage stack_;
  std::size_t stack_stride_ = 0;
  Path paths_[kLanes];
};

// What Fault throws.
struct LaneFault {
  int lane;
  CUresult code;
  std::string what;
  std::string surroundings;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_WARP_H_
