#include "cuseam/fake_driver/checks/values/taints.h"

#include <algorithm>
#include <array>
#include <utility>

namespace cuseam::checks {
namespace {

bool IsSourceRegister(const ptx::Operand& operand) {
  return operand.bank == ptx::Bank::kFrame && !operand.is_result && !operand.is_address;
}

Taint Only(Taint taint, ptx::Mask lanes) {
  taint.lanes &= lanes;
  return taint;
}

// Whether an `or` of an undefined integer and a defined source puts a field into zeros.
bool Packs(const Taint& undefined, const ptx::Operand& source) {
  if (source.type == ptx::Type::kPred || undefined.form == Taint::Form::kAsLoaded) return false;
  return undefined.form == Taint::Form::kMasked || source.bank == ptx::Bank::kFrame;
}

}  // namespace

Taint RegisterTaints::Of(const Step& step, const ptx::Operand& operand) const {
  if (operand.bank != ptx::Bank::kFrame) return {};
  const auto found = by_storage_.find(step.warp->Storage<std::byte>(operand));
  return found != by_storage_.end() ? Only(found->second, step.lanes) : Taint();
}

void RegisterTaints::Set(const Step& step, const ptx::Operand& result, const Taint& taint) {
  if (result.bank != ptx::Bank::kFrame || result.is_absent) return;
  const std::byte* storage = step.warp->Storage<std::byte>(result);
  const auto found = by_storage_.find(storage);
  Taint next = Only(taint, step.lanes);
  if (found != by_storage_.end()) next.Add(Only(found->second, ~step.lanes));
  if (next.lanes != 0) {
    by_storage_.insert_or_assign(storage, next);
  } else if (found != by_storage_.end()) {
    by_storage_.erase(found);
  }
}

void RegisterTaints::LeaveFrame(const Step& step) {
  const ptx::Frame& frame = *step.frame;
  const auto* first = reinterpret_cast<const std::byte*>(frame.registers.data());
  for (auto it = by_storage_.begin(); it != by_storage_.end();) {
    if (it->first >= first && it->first < first + frame.routine->register_bytes)
      it->second.lanes &= ~step.lanes;
    it = it->second.lanes == 0 ? by_storage_.erase(it) : std::next(it);
  }
}

Taint RegisterTaints::OfResults(const Step& step) const {
  using enum ptx::Meaning::Values;
  switch (step.site->meaning.values) {
    case kPacks:
      return OfEverySource(step);
    case kAnds:
      return OfLogic(step, false);
    case kOrs:
      return OfLogic(step, true);
    case kSelects:
      return OfSelection(step);
    case kShuffles:
      return OfShuffle(step);
    case kReducesLanes:
      return OfReduction(step);
    case kSpansLanes:
      return OfWholeWarp(step);
    case kCalls:
    case kCopiesMemory:
      return {};
    default:
      return OfAnySource(step);
  }
}

Taint RegisterTaints::OfAnySource(const Step& step) const {
  Taint any;
  for (const ptx::Operand& operand : step.operands()) {
    if (IsSourceRegister(operand)) any.Add(Of(step, operand));
  }
  return any;
}

Taint RegisterTaints::OfEverySource(const Step& step) const {
  Taint every = OfAnySource(step);
  for (const ptx::Operand& operand : step.operands()) {
    if (every.lanes != 0 && IsSourceRegister(operand)) every.lanes &= Of(step, operand).lanes;
  }
  return every;
}

// A defined source with the decisive value hides the other.
Taint RegisterTaints::OfLogic(const Step& step, bool decisive_value) const {
  Taint result = OfAnySource(step);
  for (const ptx::Operand& source : step.operands().subspan(1)) {
    const bool packs = decisive_value && Packs(result, source);
    const bool can_decide = !decisive_value || source.type == ptx::Type::kPred;
    for (const int lane : ptx::LanesOf(result.lanes & ~Of(step, source).lanes)) {
      if (packs || (can_decide && (step.warp->Read(source, lane) != 0) == decisive_value))
        result.lanes &= ~(ptx::Mask{1} << lane);
    }
  }
  return result;
}

Taint RegisterTaints::OfSelection(const Step& step) const {
  const std::span<const ptx::Operand> operands = step.operands();
  const ptx::Mask takes_first = step.warp->ReadMask(operands[3]);
  Taint result = Of(step, operands[3]);
  result.Add(Only(Of(step, operands[1]), takes_first));
  result.Add(Only(Of(step, operands[2]), ~takes_first));
  return result;
}

// Tries the shuffle on a bit for each lane, and puts the registers back.
Taint RegisterTaints::OfShuffle(const Step& step) const {
  const std::span<const ptx::Operand> operands = step.operands();
  Taint result = Of(step, operands[2]);
  if (result.lanes == 0) return result;
  ptx::Warp& warp = *step.warp;
  auto* const moved = warp.Storage<std::uint32_t>(operands[0]);
  auto* const source = warp.Storage<std::uint32_t>(operands[2]);
  std::array<std::uint32_t, ptx::kLanes> saved_moved{};
  std::array<std::uint32_t, ptx::kLanes> saved_source{};
  std::copy_n(moved, ptx::kLanes, saved_moved.begin());
  std::copy_n(source, ptx::kLanes, saved_source.begin());
  for (int lane = 0; lane < ptx::kLanes; ++lane) source[lane] = result.lanes >> lane & 1;
  step.site->run(warp, *step.instruction, step.lanes);
  result.lanes = 0;
  for (const int lane : ptx::LanesOf(step.lanes)) result.lanes |= moved[lane] << lane;
  std::ranges::copy(saved_source, source);
  std::ranges::copy(saved_moved, moved);
  return result;
}

Taint RegisterTaints::OfReduction(const Step& step) const {
  Taint result = OfAnySource(step);
  const ptx::Mask undefined = std::exchange(result.lanes, 0);
  for (const int lane : ptx::LanesOf(undefined != 0 ? step.lanes : 0)) {
    if ((step.warp->Read(step.operands().back(), lane) & undefined) != 0)
      result.lanes |= ptx::Mask{1} << lane;
  }
  return result;
}

Taint RegisterTaints::OfWholeWarp(const Step& step) const {
  for (const ptx::Operand& operand : step.operands()) {
    if (!IsSourceRegister(operand)) continue;
    if (const Taint taint = Of(step, operand); taint.lanes == step.lanes) return taint;
  }
  return {};
}

}  // namespace cuseam::checks
