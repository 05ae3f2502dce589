#include "cuseam/fake_driver/model/instruments.h"

#include "cuseam/driver/rank.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/harness/sweep_plan.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

const Device* CurrentDevice(Process& process) {
  const std::vector<ContextPtr>& stack = ThisThread(process).context_stack;
  return stack.empty() ? nullptr : stack.back()->device;
}

}  // namespace

Instruments::Instruments(Process& process, std::optional<int> rank)
    : process_(process),
      given_rank_(rank),
      are_on_(!process.machine.faults.empty() || !process.machine.lost_gpus.empty() ||
              process.live_machine->trace != nullptr) {
  WatchForks();
}

Origin Instruments::CountCall(EntryPoint entry) {
  if (attached_in_ != ForkGeneration()) Attach();
  const LiveMachine& live_machine = *process_.live_machine;
  if (entry == EntryPoint::kInit) FindRank();  // A program may set its variable itself.
  if (live_machine.lookups != nullptr) live_machine.lookups->Called(entry);
  if (live_machine.watch_crashes != nullptr && (entry == EntryPoint::kInit || has_injected_)) {
    live_machine.watch_crashes();
  }
  const Origin origin = ledger_.CountCall(entry);
  if (live_machine.notes_sites) NoteSite(origin);
  return origin;
}

void Instruments::NoteSite(Origin origin) {
  const NoteId stack = stacks_->Capture(kThroughTheToolkitsWrappers);
  const std::lock_guard lock(visiting_);
  NoteCallSite(process_.live_machine->journal, ledger_.index(), stack,
               ++visits_[{origin.entry, stack}], origin);
}

void Instruments::Attach() {
  const std::lock_guard lock(attaching_);
  if (attached_in_ == ForkGeneration()) return;
  const LiveMachine& live_machine = *process_.live_machine;
  try {
    if (live_machine.file) ledger_.Open(*live_machine.file);
  } catch (const Failure& failure) {
    process_.notices.Tell(NoteKind::kIncomplete, "a process has no ledger: " + failure.reason, "");
  }
  stacks_ = std::make_unique<CallStacks>(live_machine.journal);
  ledger_.KeepStacks(*stacks_, live_machine.stack_depth);
  visits_.clear();
  faults_.emplace(process_.machine.faults, [this] {
    const Device* device = CurrentDevice(process_);
    return device != nullptr ? std::optional(device->ordinal) : std::nullopt;
  });
  if (live_machine.trace != nullptr) trace_.emplace(live_machine.trace);
  FindRank();
  attached_in_ = ForkGeneration();
}

void Instruments::FindRank() {
  std::optional<int> rank = given_rank_ ? given_rank_ : RankFromEnvironment();
  if (!rank && process_.live_machine->ranks_forks) rank = PlaceAmongSiblings();
  rank_ = rank;
  ledger_.SetRank(rank);
  if (trace_) trace_->NameProcess(rank);
}

void Instruments::Disturb(Call& call, const Invocation& invocation, bool& injected) {
  if (const std::optional<std::size_t> rule = faults_->Match(invocation, rank_)) {
    ledger_.CountFiring(*rule);
    injected = true;
    has_injected_ = true;
    if (const auto watch = process_.live_machine->watch_crashes) watch();
    Fail(faults_->rules()[*rule].error,
         "a fault rule says so: " + faults_->rules()[*rule].ToString());
  }
  CountTowardsLoss(call);
}

void Instruments::CountTowardsLoss(Call& call) {
  const Device* device = CurrentDevice(process_);
  for (const LostGpu& lost : process_.machine.lost_gpus) {
    if (device == nullptr || device->gpu != lost.gpu ||
        ledger_.CountCallOnGpu(lost.gpu) < lost.call)
      continue;
    for (const auto& [handle, context] : call.ProcessFromAnyThread().contexts.all()) {
      if (context->device == device) context->Fault(kGpuIsLost, "a fault rule lost its GPU");
    }
  }
}

}  // namespace cuseam::model
