// Finds the end that a barrier's threads come to. A thread that has come to it before the barrier
// opens went round the barrier, which one that merely returns early did not.

#include <algorithm>

#include "cuseam/fake_driver/ptx/decoding/draft.h"

namespace cuseam::ptx {
namespace {

constexpr int kNoEnding = 0;
constexpr int kSeveralEndings = -1;

int EitherEnding(int one, int other) {
  if (one == kNoEnding || other == kNoEnding) return one + other;
  return one == other ? one : kSeveralEndings;
}

// Afterwards each has one way in.
void GiveBranchesTheirOwnReturns(Draft& draft) {
  for (std::size_t i = 0, size = draft.steps.size(); i < size; ++i) {
    if (!draft.steps[i].is_branch()) continue;
    const Draft::Step target = draft.steps[draft.steps[i].instruction.target];
    if (target.instruction.flow != Flow::kReturn) continue;
    draft.steps[i].instruction.target = static_cast<std::int32_t>(draft.steps.size());
    draft.steps.push_back(target);
  }
}

// Those that follow work, and not a test.
void NumberReturns(Draft& draft) {
  int count = 0;
  bool follows_test = false;
  for (std::size_t i = 0; i + 1 < draft.steps.size() && count < kMostEndings; ++i) {
    const Draft::Step& step = draft.steps[i];
    const bool is_test = step.instruction.flow == Flow::kBranch;
    const bool is_jump = step.instruction.flow == Flow::kJump;
    Instruction& next = draft.steps[is_jump ? step.instruction.target : i + 1].instruction;
    if (next.flow == Flow::kReturn && !step.is_last() && !is_test && !(is_jump && follows_test))
      next.target = ++count;
    follows_test = is_test;
  }
}

}  // namespace

void FindEndings(Draft& draft) {
  if (std::ranges::count(draft.steps, Action::Role::kBlockBarrier, &Draft::Step::role) == 0) return;
  GiveBranchesTheirOwnReturns(draft);
  NumberReturns(draft);

  // Each pass carries the endings round one more loop. A barrier that they do not reach has none.
  constexpr int kMostPasses = 8;
  std::vector<int> endings(draft.steps.size(), kNoEnding);
  bool has_changed = true;
  for (int pass = 0; pass < kMostPasses && std::exchange(has_changed, false); ++pass) {
    for (std::size_t i = draft.steps.size(); i-- > 0;) {
      const Draft::Step& step = draft.steps[i];
      int ending = step.is_branch() ? endings[step.instruction.target] : kNoEnding;
      if (step.is_last()) {
        ending = step.instruction.target;
      } else if (step.instruction.flow != Flow::kJump) {
        ending = EitherEnding(ending, endings[i + 1]);
      }
      has_changed |= std::exchange(endings[i], ending) != ending;
    }
  }
  for (std::size_t i = 0; i < draft.steps.size() && !has_changed; ++i) {
    if (draft.steps[i].role == Action::Role::kBlockBarrier)
      draft.steps[i].instruction.target = std::max(endings[i], kNoEnding);
  }
}

}  // namespace cuseam::ptx
