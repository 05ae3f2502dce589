// Readies a routine for observers, and finds out for them what becomes of the values that it loads.

#include <algorithm>

#include "cuseam/fake_driver/ptx/decoding/draft.h"
#include "cuseam/fake_driver/ptx/execution/observer.h"

namespace cuseam::ptx {
namespace {

std::span<const Operand> OperandsIn(const Draft& draft, const Draft::Step& step) {
  return {draft.routine.operands.data() + step.first_operand, step.instruction.operand_count};
}

// Some of a routine's registers.
class RegisterSet {
 public:
  explicit RegisterSet(const Draft& draft) : has_(draft.register_count) {}

  bool Has(const Operand& operand) const {
    return operand.bank == Bank::kFrame && has_[operand.offset];
  }

  bool HasResultOf(std::span<const Operand> operands) const {
    return std::ranges::any_of(operands,
                               [&](const Operand& it) { return it.is_result && Has(it); });
  }

  void Add(const Operand& operand) {
    if (operand.bank != Bank::kFrame || has_[operand.offset]) return;
    has_[operand.offset] = true;
    has_grown_ = true;
  }

  // Adds the sources of each step that `leads_on`, until that adds nothing.
  template <class LeadsOn>
  void FollowBack(const Draft& draft, LeadsOn leads_on) {
    do {
      has_grown_ = false;
      for (auto step = draft.steps.rbegin(); step != draft.steps.rend(); ++step) {
        if (!leads_on(*step)) continue;
        if (step->has_guard()) Add(step->instruction.guard);
        for (const Operand& operand : OperandsIn(draft, *step)) {
          if (!operand.is_result || step->reads_results) Add(operand);
        }
      }
    } while (has_grown_);
  }

 private:
  std::vector<bool> has_;
  bool has_grown_ = false;
};

RegisterSet FindUsed(const Draft& draft) {
  RegisterSet used(draft);
  for (const Operand& result : draft.routine.results) used.Add(result);
  used.FollowBack(draft, [&](const Draft::Step& step) {
    const std::span<const Operand> operands = OperandsIn(draft, step);
    const bool only_gives_results =
        (step.meaning.order == Meaning::Order::kNone || step.meaning.elements > 0) &&
        step.instruction.flow <= Flow::kGuarded &&
        std::ranges::any_of(operands, [](const Operand& it) { return it.is_result; });
    return !only_gives_results || used.HasResultOf(operands);
  });
  return used;
}

// Those that a compare-and-swap compares memory with.
RegisterSet FindGuesses(const Draft& draft) {
  RegisterSet guesses(draft);
  for (const Draft::Step& step : draft.steps) {
    if (!step.meaning.modifies || !step.meaning.polls) continue;
    const std::span<const Operand> operands = OperandsIn(draft, step);
    guesses.Add(*std::next(std::ranges::find_if(operands, [](auto& it) { return it.is_address; })));
  }
  guesses.FollowBack(draft, [&](const Draft::Step& step) {
    return step.meaning.values == Meaning::Values::kPacks &&
           guesses.HasResultOf(OperandsIn(draft, step));
  });
  return guesses;
}

void NoteUse(Site& site, std::span<const Operand> operands, const RegisterSet& used) {
  if (!used.HasResultOf(operands)) {
    site.used_elements = 0;
    return;
  }
  for (unsigned element = 0; element < site.meaning.elements; ++element) {
    if (!used.Has(operands[element])) site.used_elements &= ~(1U << element);
  }
}

// For a store of one element. `writers` has the latest step before it that wrote each register.
bool MayWriteBack(const Draft& draft, std::span<const Operand> store,
                  const std::vector<const Draft::Step*>& writers) {
  const auto writer_of = [&](const Operand& it) {
    return it.bank == Bank::kFrame ? writers[it.offset] : nullptr;
  };
  const Draft::Step* selection = writer_of(store[1]);
  if (selection == nullptr || selection->meaning.values != Meaning::Values::kSelects) return false;
  return std::ranges::any_of(
      OperandsIn(draft, *selection).subspan(1, 2), [&](const Operand& choice) {
        const Draft::Step* load = writer_of(choice);
        if (load == nullptr || load->meaning.elements != 1) return false;
        const Operand& address = OperandsIn(draft, *load)[1];
        return address.bank == store[0].bank && address.offset == store[0].offset &&
               address.displacement == store[0].displacement &&
               OperandsIn(draft, *load).back().offset == store.back().offset;  // A folded index.
      });
}

}  // namespace

void AddSites(Draft& draft, Shown shown, Program& program) {
  const RegisterSet used = FindUsed(draft);
  const RegisterSet guesses = FindGuesses(draft);
  std::vector<const Draft::Step*> writers(draft.register_count);
  for (Draft::Step& step : draft.steps) {
    Instruction& instruction = step.instruction;
    const std::span<const Operand> operands = OperandsIn(draft, step);
    for (const Operand& operand : operands) {
      if (operand.is_result && operand.bank == Bank::kFrame) writers[operand.offset] = &step;
    }
    if (step.is_branch() || (shown != Shown::kAll && step.meaning.order == Meaning::Order::kNone))
      continue;
    Site site{.run = std::exchange(instruction.run, RunShown),
              .meaning = step.meaning,
              .line = draft.routine.LineOf(instruction),
              .takes_footprints =
                  step.role == Action::Role::kAccess || step.role == Action::Role::kParameterLoad};
    site.may_write_back =
        site.meaning.stores && site.meaning.elements == 1 && MayWriteBack(draft, operands, writers);
    NoteUse(site, operands, used);
    // A loop of swaps starts from a plain load, and a stale value only costs it a turn.
    if (site.meaning.elements > 0 && guesses.HasResultOf(operands)) site.meaning.is_strong = true;
    instruction.site = program.sites.size();
    if (site.meaning.touches_memory()) {
      site.access = program.accesses.size();
      program.accesses.push_back(instruction.site);
    }
    program.sites.push_back(site);
  }
}

}  // namespace cuseam::ptx
