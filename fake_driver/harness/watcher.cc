#include "cuseam/fake_driver/harness/watcher.h"

#include "cuseam/driver/rank.h"
#include "cuseam/fake_driver/harness/runtime_twins.h"
#include "cuseam/fake_driver/harness/sweep_plan.h"

namespace cuseam::model {

Watcher::Watcher(const LiveMachine& machine, Notices& notices, std::optional<int> rank)
    : machine_(machine),
      notices_(notices),
      given_rank_(rank),
      is_busy_(!machine.description.faults.empty() || !machine.description.lost_gpus.empty() ||
               machine.trace != nullptr) {
  WatchForks();
}

Origin Watcher::CountCall(Callee callee, bool starts_library) {
  if (attached_in_ != ForkGeneration()) Attach(FactsOf(callee).library);
  if (starts_library) FindRank();
  if (machine_.lookups != nullptr) machine_.lookups->Called(callee);
  if (machine_.watch_crashes != nullptr && (starts_library || has_injected_)) {
    machine_.watch_crashes();
  }
  const Origin origin = ledger_.CountCall(callee);
  if (machine_.notes_sites && FactsOf(TwinOf(callee)).sweep_error != 0) NoteSite(origin);
  return origin;
}

void Watcher::TraceUnlisted(internal::ApiLibrary library, const char* symbol, CUresult result,
                            std::string_view reason, Clock::time_point start) const {
  if (machine_.trace == nullptr) return;
  internal::TraceWriter(machine_.trace)
      .OnThread(symbol, internal::OutcomeAsJson(NameOfError(library, result), reason), start);
}

void Watcher::NoteSite(Origin origin) {
  const NoteId stack = stacks_->Capture(kThroughTheToolkitsWrappers);
  const std::lock_guard lock(visiting_);
  NoteCallSite(machine_.journal, ledger_.index(), stack, ++visits_[{origin.callee, stack}], origin);
}

void Watcher::Attach(internal::ApiLibrary library) {
  const std::lock_guard lock(attaching_);
  if (attached_in_ == ForkGeneration()) return;
  try {
    // A run waits for those that may still leak, and not for a monitor that only asks NVML.
    if (machine_.file && library != internal::ApiLibrary::kNvml)
      machine_.file->HoldToken(kLivingToken);
    if (machine_.file) ledger_.Open(*machine_.file);
  } catch (const Failure& failure) {
    notices_.Tell(NoteKind::kIncomplete, "a process has no ledger: " + failure.reason, "");
  }
  stacks_ = std::make_unique<CallStacks>(machine_.journal);
  ledger_.KeepStacks(*stacks_, machine_.stack_depth);
  visits_.clear();
  faults_.emplace(machine_.description.faults);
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

std::optional<Failure> Watcher::FindFault(
    const internal::AnyCall& call, const internal::FaultInjector::CurrentDevice& current_device) {
  const std::optional<std::size_t> index = faults_->Match(call, rank_, current_device);
  if (!index) return std::nullopt;
  ledger_.CountFiring(*index);
  has_injected_ = true;
  if (machine_.watch_crashes != nullptr) machine_.watch_crashes();
  const FaultRule& rule = faults_->rules()[*index];
  return Failure{rule.error, "a fault rule says so: " + rule.ToString()};
}

}  // namespace cuseam::model
