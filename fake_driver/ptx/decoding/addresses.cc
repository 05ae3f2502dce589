#include <span>
#include <utility>

#include "cuseam/fake_driver/ptx/decoding/draft.h"
#include "cuseam/fake_driver/ptx/execution/banks.h"

namespace cuseam::ptx {
namespace {

using Role = Action::Role;

bool IsUniform(const Operand& operand) {
  return operand.bank == Bank::kConstants || operand.bank == Bank::kLaunch;
}

class AddressFolder {
 public:
  AddressFolder(Draft& draft, const BankStorage& constants)
      : draft_(draft), constants_(constants), writers_(draft.register_count, -1) {}

  void Fold() {
    std::vector<bool> is_target(draft_.steps.size());
    for (const Draft::Step& step : draft_.steps) {
      if (step.is_branch()) is_target[step.instruction.target] = true;
    }
    for (int at = 0; std::cmp_less(at, draft_.steps.size()); ++at) {
      Draft::Step& step = draft_.steps[at];
      if (is_target[at]) block_ = at;
      if (step.role == Role::kAccess) FoldInto(step);
      draft_.ForEachOperand(step, [&](const Operand& operand) {
        if (operand.is_result && operand.bank == Bank::kFrame) writers_[operand.offset] = at;
      });
    }
  }

 private:
  Operand* OperandsOf(const Draft::Step& step) const {
    return &draft_.routine.operands[step.first_operand];
  }

  // The step of this block that gave the register its value, if its sources still have theirs.
  const Draft::Step* MakerOf(const Operand& value) const {
    const int at = value.bank == Bank::kFrame ? writers_[value.offset] : -1;
    if (at < block_ || draft_.steps[at].has_guard()) return nullptr;
    const Draft::Step& maker = draft_.steps[at];
    for (const Operand& source : std::span(OperandsOf(maker), maker.instruction.operand_count)) {
      if (!source.is_result && source.bank == Bank::kFrame && writers_[source.offset] >= at)
        return nullptr;
    }
    return &maker;
  }

  void FoldInto(Draft::Step& access) const {
    Operand* address = OperandsOf(access);
    while (address->is_result) ++address;
    const Draft::Step* maker = IsWide(address->type) ? MakerOf(*address) : nullptr;
    const Operand* base = nullptr;
    if (maker != nullptr && maker->role == Role::kSum) {
      const Operand* terms = OperandsOf(*maker) + 1;
      base = IsUniform(terms[0]) ? &terms[0] : &terms[1];
      maker = MakerOf(terms[base == terms ? 1 : 0]);
    }
    if (maker == nullptr || maker->role != Role::kWideProduct ||
        (base != nullptr) == (maker->instruction.operand_count == 4))
      return;
    const Operand* factors = OperandsOf(*maker) + 1;
    if (base == nullptr) base = &factors[2];
    if (!IsUniform(*base) || factors[1].bank != Bank::kConstants) return;
    const Bits scale =
        ReadLane(reinterpret_cast<const std::byte*>(constants_.data()), factors[1], 0);
    if (scale == 0 || scale > INT32_MAX) return;
    address->offset = base->offset;
    address->bank = base->bank;
    Operand& index = OperandsOf(access)[access.instruction.operand_count - 1];
    index = factors[0];
    index.is_address = true;
    access.instruction.target = static_cast<std::int32_t>(scale);
  }

  Draft& draft_;
  const BankStorage& constants_;
  std::vector<int> writers_;  // Of each register, the latest so far.
  int block_ = 0;             // The latest step that can be reached from elsewhere.
};

void DropUnusedArithmetic(Draft& draft) {
  std::vector<std::uint32_t> reads(draft.register_count);
  const auto count = [&](Draft::Step& step, int change) {
    draft.ForEachOperand(step, [&](const Operand& operand) {
      if (operand.bank == Bank::kFrame && (!operand.is_result || step.reads_results))
        reads[operand.offset] += change;
    });
  };
  for (Draft::Step& step : draft.steps) count(step, 1);
  for (const Operand& result : draft.routine.results) {
    if (result.bank == Bank::kFrame) ++reads[result.offset];
  }
  for (std::size_t at = draft.steps.size(); at-- > 0;) {
    Draft::Step& step = draft.steps[at];
    if ((step.role != Role::kSum && step.role != Role::kWideProduct) ||
        reads[draft.routine.operands[step.first_operand].offset] != 0)
      continue;
    step.is_dropped = true;
    count(step, -1);
  }
}

}  // namespace

void FoldAddresses(Draft& draft, const BankStorage& constants) {
  AddressFolder(draft, constants).Fold();
  DropUnusedArithmetic(draft);
}

}  // namespace cuseam::ptx
