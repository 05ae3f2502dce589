#include "cuseam/fake_driver/nccl/presence.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>

#include "cuseam/fake_driver/nccl/refusal.h"

namespace cuseam::nccl {
namespace {

model::SharedFile OpenMachine(const model::LiveMachine& machine) {
  Result<model::SharedFile> file = machine.file.and_then(&model::SharedFile::Reopen);
  if (!file) Refuse(ncclSystemError, file.error().message);
  return *std::move(file);
}

// The description that holds this process's token. Nothing maps it, and a forked child closes it,
// so a rank's death shows even while its data loaders live.
std::atomic<model::SharedFile*> pulse = nullptr;

}  // namespace

Presence::Presence(const model::LiveMachine& machine, model::Notices& notices)
    : machine_(machine),
      notices_(notices),
      arena_(std::make_shared<model::Arena>(OpenMachine(machine))) {
  static std::atomic_flag watches_forks;
  if (!watches_forks.test_and_set())
    pthread_atfork(nullptr, nullptr, [] { delete pulse.exchange(nullptr); });
  auto file = std::make_unique<model::SharedFile>(OpenMachine(machine));
  Require(file->HoldToken(mark().token), ncclSystemError,
          "the host refused a lock on the fake machine's shared file");
  pulse = file.release();
}

ProcessMark Presence::mark() const { return {model::kLivingToken + arena_->zone(), getpid()}; }

bool Presence::IsAlive(const ProcessMark& process) const {
  return arena_->file().IsTokenHeldElsewhere(process.token);
}

}  // namespace cuseam::nccl
