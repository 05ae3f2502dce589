#include "cuseam/fake_driver/nccl/communicator.h"

#include <utility>

#include "cuseam/fake_driver/libraries/host.h"

namespace cuseam::nccl {
namespace {

int ArchitectureOf(CUdevice device) {
  int major = 0;
  libraries::Check(libraries::Driver().DeviceGetAttribute(
      &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  return major;
}

std::string BusIdOf(CUdevice device) {
  char id[32] = {};
  libraries::Check(libraries::Driver().DeviceGetPCIBusId(id, sizeof id, device));
  return id;
}

}  // namespace

std::shared_ptr<Communicator> Communicator::Create(const Call& call, CUdevice device,
                                                   bool is_blocking) {
  auto created = std::make_shared<Communicator>(call.library, device, is_blocking);
  call.library.Add(created, call.origin);
  return created;
}

Communicator::Communicator(Library& of, CUdevice on, bool blocks)
    : library(of),
      device(on),
      context(library.PrimaryContext(device)),
      architecture(ArchitectureOf(device)),
      bus_id(BusIdOf(device)),
      is_blocking(blocks) {}

void Communicator::Join(model::SharedId clique, int rank, int size, const Wait& wait) {
  auto joined = std::make_shared<Clique>(library.presence(), clique);
  joined->Join(rank, size, bus_id, wait);
  const std::lock_guard lock(mutex_);
  clique_ = std::move(joined);
}

std::shared_ptr<const Clique> Communicator::clique() const {
  const std::lock_guard lock(mutex_);
  Require(clique_ != nullptr, "the communicator has not been set up, or has been aborted");
  return clique_;
}

Wait Communicator::HostWait(std::string what) const {
  return {std::move(what), [this] {
            if (is_aborted) Refuse(ncclInternalError, "a rank aborted its communicator meanwhile");
          }};
}

ncclResult_t Communicator::Poll() {
  const std::lock_guard lock(mutex_);
  expects_poll_ = false;
  if (error_) return error_->code;
  return jobs_ > 0 && !is_blocking ? ncclInProgress : ncclSuccess;
}

void Communicator::RequireReady() const {
  const std::lock_guard lock(mutex_);
  if (error_) Refuse(error_->code, error_->reason);
  Require(is_blocking || (jobs_ == 0 && !expects_poll_),
          "the last call gave ncclInProgress, and ncclCommGetAsyncError has not given ncclSuccess");
  Require(clique_ != nullptr, "the communicator has not been set up yet");
}

// A thread that sees the error finds its text.
void Communicator::SetError(const Refusal& error) {
  library.SetLastError(error.reason);
  const std::lock_guard lock(mutex_);
  if (!error_) error_ = error;
}

void Communicator::ClearError() {
  const std::lock_guard lock(mutex_);
  if (clique_ != nullptr) error_.reset();
}

void Communicator::BeginJob() {
  const std::lock_guard lock(mutex_);
  ++jobs_;
}

void Communicator::EndJob() {
  const std::lock_guard lock(mutex_);
  --jobs_;
  job_ended_.notify_all();
}

void Communicator::AwaitJobs() {
  std::unique_lock lock(mutex_);
  job_ended_.wait(lock, [&] { return jobs_ == 0; });
}

void Communicator::ExpectPoll() {
  const std::lock_guard lock(mutex_);
  expects_poll_ = true;
}

void Communicator::StopWorking(const std::string& reason) {
  has_stopped = true;
  const std::lock_guard lock(mutex_);
  if (clique_ != nullptr) clique_->StopWorking(reason);
}

std::shared_ptr<const Clique> Communicator::Close(const std::string& reason) {
  timeline.Close();
  library.Settle(handle);
  const std::lock_guard lock(mutex_);
  if (clique_ != nullptr) clique_->Leave(reason);
  return std::exchange(clique_, nullptr);
}

void CommGetAsyncError(Call& call, ncclComm_t comm, ncclResult_t* state) {
  const std::shared_ptr<Communicator> found = call.Find(comm);
  RequireOutput(state);
  if (call.injected) found->SetError(*call.injected);
  *state = found->Poll();
}

void CommCount(Call& call, ncclComm_t comm, int* size) {
  RequireOutput(size);
  *size = call.FindReady(comm)->clique()->size();
}

void CommUserRank(Call& call, ncclComm_t comm, int* rank) {
  RequireOutput(rank);
  *rank = call.FindReady(comm)->clique()->rank();
}

void CommCuDevice(Call& call, ncclComm_t comm, int* device) {
  RequireOutput(device);
  *device = call.FindReady(comm)->device;
}

}  // namespace cuseam::nccl
