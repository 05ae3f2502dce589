#include "cuseam/fake_driver/harness/watcher.h"

#include "cuseam/driver/rank.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/harness/sweep_plan.h"

namespace cuseam::model {

Watcher::Watcher(const LiveMachine& machine, Notices& notices, std::optional<int> rank,
                 CurrentDevice current_device)
    : machine_(machine),
      notices_(notices),
      given_rank_(rank),
      current_device_(std::move(current_device)),
      is_busy_(!machine.description.faults.empty() || !machine.description.lost_gpus.empty() ||
               machine.trace != nullptr) {
  WatchForks();
}

Origin Watcher::CountCall(EntryPoint entry) {
  if (attached_in_ != ForkGeneration()) Attach();
  if (entry == EntryPoint::kInit) FindRank();  // A program may set its variable itself.
  if (machine_.lookups != nullptr) machine_.lookups->Called(entry);
  if (machine_.watch_crashes != nullptr && (entry == EntryPoint::kInit || has_injected_)) {
    machine_.watch_crashes();
  }
  const Origin origin = ledger_.CountCall(entry);
  if (machine_.notes_sites) NoteSite(origin);
  return origin;
}

void Watcher::NoteSite(Origin origin) {
  const NoteId stack = stacks_->Capture(kThroughTheToolkitsWrappers);
  const std::lock_guard lock(visiting_);
  NoteCallSite(machine_.journal, ledger_.index(), stack, ++visits_[{origin.entry, stack}], origin);
}

void Watcher::Attach() {
  const std::lock_guard lock(attaching_);
  if (attached_in_ == ForkGeneration()) return;
  try {
    if (machine_.file) ledger_.Open(*machine_.file);
  } catch (const Failure& failure) {
    notices_.Tell(NoteKind::kIncomplete, "a process has no ledger: " + failure.reason, "");
  }
  stacks_ = std::make_unique<CallStacks>(machine_.journal);
  ledger_.KeepStacks(*stacks_, machine_.stack_depth);
  visits_.clear();
  faults_.emplace(machine_.description.faults, current_device_);
  if (machine_.trace != nullptr) trace_.emplace(machine_.trace);
  FindRank();
  attached_in_ = ForkGeneration();
}

void Watcher::FindRank() {
  std::optional<int> rank = given_rank_ ? given_rank_ : RankFromEnvironment();
  if (!rank && machine_.ranks_forks) rank = PlaceAmongSiblings();
  rank_ = rank;
  ledger_.SetRank(rank);
  if (trace_) trace_->NameProcess(rank);
}

std::optional<Failure> Watcher::FindFault(const Invocation& invocation) {
  const std::optional<std::size_t> index = faults_->Match(invocation, rank_);
  if (!index) return std::nullopt;
  ledger_.CountFiring(*index);
  has_injected_ = true;
  if (machine_.watch_crashes != nullptr) machine_.watch_crashes();
  const FaultRule& rule = faults_->rules()[*index];
  return Failure{rule.error, "a fault rule says so: " + rule.ToString()};
}

}  // namespace cuseam::model
