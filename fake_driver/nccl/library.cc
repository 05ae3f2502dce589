#include "cuseam/fake_driver/nccl/library.h"

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/libraries/host.h"
#include "cuseam/fake_driver/nccl/communicator.h"

namespace cuseam::nccl {

std::shared_ptr<Communicator> Call::Find(ncclComm_t comm) const {
  Require(comm != nullptr, "the communicator is null");
  std::shared_ptr<Communicator> found = library.Find(comm);
  if (found == nullptr)
    Misuse(ncclInvalidArgument,
           "was given a communicator that has ended, or is not this process's");
  return found;
}

std::shared_ptr<Communicator> Call::FindReady(ncclComm_t comm) const {
  std::shared_ptr<Communicator> found = Find(comm);
  found->RequireReady();
  return found;
}

void Call::TellMisuse(const std::string& what) const {
  library.notices().Tell(model::NoteKind::kMisuse, symbol + (" " + what),
                         "(NCCL may crash or corrupt memory here)");
}

void Call::Misuse(ncclResult_t code, const std::string& what) const {
  TellMisuse(what);
  Refuse(code, symbol + (" " + what));
}

void Call::NotModelled(const std::string& feature) const {
  const std::string subject = symbol + (feature.empty() ? "" : " with " + feature);
  library.notices().Tell(model::NoteKind::kNotModelled, subject, "is not modelled, and fails");
  Refuse(ncclInvalidUsage, "the fake does not model " + subject);
}

Library::Library(const model::LiveMachine& machine, model::Ledger& ledger)
    : machine_(machine),
      fork_generation_(model::ForkGeneration()),
      notices_(machine.journal, machine.explains),
      next_handle_(0x5ec0'0000'0000'0000 + (fork_generation_ << 40)),
      ledger_(ledger) {}

const Presence& Library::presence() {
  const std::lock_guard lock(mutex_);
  if (!presence_) presence_.emplace(machine_, notices_);
  return *presence_;
}

model::SharedId Library::Offer() {
  auto clique = std::make_unique<Clique>(presence());
  const std::lock_guard lock(mutex_);
  std::erase_if(offered_, [](const auto& earlier) { return !earlier->TakesRanks(); });
  return offered_.emplace_back(std::move(clique))->id();
}

CUcontext Library::PrimaryContext(CUdevice device) {
  model::IAllEntryPoints& driver = libraries::Driver();
  model::ContextStatus status;
  libraries::Check(driver.Peek(device, &status));
  const std::lock_guard lock(mutex_);
  CUcontext& context = primary_contexts_[device];
  if (context == nullptr || !status.is_alive) {
    libraries::Check(driver.DevicePrimaryCtxRetain(&context, device));
    driver.Disown(context);
  }
  return context;
}

void Library::Add(const std::shared_ptr<Communicator>& communicator, model::Origin origin) {
  const std::lock_guard lock(mutex_);
  communicators_[communicator->handle] = communicator;
  ledger_.Add(
      {model::HandleKind::kCommunicator, origin, model::AddressOf(communicator->handle), 0});
}

void Library::Settle(ncclComm_t handle) {
  const std::lock_guard lock(mutex_);
  ledger_.RemoveAll(model::AddressOf(handle));
  std::erase_if(offered_, [](const auto& clique) { return !clique->TakesRanks(); });
}

void Library::Remove(ncclComm_t handle) {
  const std::lock_guard lock(mutex_);
  communicators_.erase(handle);
}

std::shared_ptr<Communicator> Library::Find(ncclComm_t handle) {
  const std::lock_guard lock(mutex_);
  const auto found = communicators_.find(handle);
  return found != communicators_.end() ? found->second : nullptr;
}

void Library::SetLastError(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  last_error_[reason.copy(last_error_, sizeof last_error_ - 1)] = '\0';
}

}  // namespace cuseam::nccl
