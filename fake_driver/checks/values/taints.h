// Which registers hold undefined values, and what instructions make of those.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_VALUES_TAINTS_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_VALUES_TAINTS_H_

#include <cstdint>
#include <span>
#include <unordered_map>

#include "cuseam/fake_driver/checks/values/definedness.h"
#include "cuseam/fake_driver/ptx/execution/warp.h"

namespace cuseam::checks {

// The lanes in which a value is undefined, and where one of them had it from.
struct Taint {
  // What is known of whether some of its bits are defined.
  enum class Form : std::uint8_t { kComputed, kAsLoaded, kMasked };

  void Add(const Taint& other) {
    if (lanes == 0) *this = other;
    lanes |= other.lanes;
  }

  ptx::Mask lanes = 0;
  Origin origin = Origin::kDefined;
  bool is_shared = false;
  std::uint64_t address = 0;
  const ptx::Site* load = nullptr;
  Form form = Form::kComputed;
};

// An instruction that is running.
struct Step {
  std::span<const ptx::Operand> operands() const {
    return {instruction->operands, instruction->operand_count};
  }

  ptx::Warp* warp = nullptr;
  const ptx::Instruction* instruction = nullptr;
  const ptx::Site* site = nullptr;
  ptx::Mask lanes = 0;
  const ptx::Frame* frame = nullptr;
};

// One warp's. Where a register may be partly defined, it counts as defined.
class RegisterTaints {
 public:
  bool empty() const { return by_storage_.empty(); }

  void Clear() {
    if (!empty()) by_storage_.clear();
  }

  // In the step's lanes.
  Taint Of(const Step& step, const ptx::Operand& operand) const;
  void Set(const Step& step, const ptx::Operand& result, const Taint& taint);

  // What its results take from its sources. Call it before the instruction runs.
  Taint OfResults(const Step& step) const;

  void LeaveFrame(const Step& step);

 private:
  Taint OfAnySource(const Step& step) const;
  Taint OfEverySource(const Step& step) const;
  Taint OfLogic(const Step& step, bool decisive_value) const;
  Taint OfSelection(const Step& step) const;
  Taint OfShuffle(const Step& step) const;
  Taint OfReduction(const Step& step) const;
  Taint OfWholeWarp(const Step& step) const;

  std::unordered_map<const std::byte*, Taint> by_storage_;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_VALUES_TAINTS_H_
