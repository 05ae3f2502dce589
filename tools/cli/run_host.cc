#include "cuseam/tools/cli/run_host.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <thread>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/live_machine/accounts.h"

namespace cuseam::cli {
namespace {

using abi::RunFlags;
using internal::Descriptor;

// Read-only and at a high number, so that a command can neither harm it nor want its place.
Descriptor OpenForInheriting(const model::SharedFile& file) {
  const std::string path = "/proc/self/fd/" + std::to_string(file.descriptor());
  Descriptor low(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  Descriptor high(fcntl(low.get(), F_DUPFD_CLOEXEC, 200));
  return high ? std::move(high) : std::move(low);
}

abi::RunAddress NewAddress(const model::SharedFile& file, int descriptor) {
  std::random_device random;
  const std::uint64_t secret = std::uniform_int_distribution<std::uint64_t>()(random);
  return {getpid(), descriptor, file.device(), file.id(), random(), secret};
}

// None if the host refuses, which leaves the other ways.
Descriptor Listen(const sockaddr_un& address) {
  Descriptor listening(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  const mode_t mask = umask(0);  // Any user may ask. The secret decides who is answered.
  const int failed =
      bind(listening.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
  umask(mask);
  return failed == 0 ? std::move(listening) : Descriptor();
}

}  // namespace

Result<std::unique_ptr<RunHost>> RunHost::Create(const MachineDescription& machine,
                                                 const std::string& core_library,
                                                 TraceReader read_trace) {
  CUSEAM_ASSIGN_OR_RETURN(model::SharedFile file, model::CreateSharedFile());
  Descriptor inherited = OpenForInheriting(file);
  if (!inherited) return BadArgument(std::string("/proc/self/fd: ") + std::strerror(errno));
  try {
    const model::Journal journal(file);
    std::unique_ptr<RunHost> host(
        new RunHost({machine, std::move(file), journal}, std::move(inherited), core_library));
    if (read_trace != nullptr) {
      CUSEAM_ASSIGN_OR_RETURN(model::SharedFile again, host->live_machine_.file->Reopen());
      host->trace_.emplace(std::move(again));
      host->read_trace_ = std::move(read_trace);
    }
    return host;
  } catch (const model::Failure& failure) {
    return BadArgument(failure.reason);
  }
}

RunHost::RunHost(model::LiveMachine live_machine, Descriptor inherited,
                 const std::string& core_library)
    : live_machine_(std::move(live_machine)),
      inherited_(std::move(inherited)),
      address_(NewAddress(*live_machine_.file, inherited_.get())),
      flags_(core_library, address_),
      abstract_socket_(Listen(address_.AbstractSocket())) {
  flags_.Raise(RunFlags::kRunning);
}

RunHost::~RunHost() {
  if (socket_on_disk_) unlink(address_.SocketOnDisk().sun_path);
  // A daemon that inherited the file must not keep the memory of processes that have gone.
  model::Guarded([&] {
    if (auto file = live_machine_.file->Reopen()) model::Accounts(*std::move(file)).Used(0);
    return CUDA_SUCCESS;
  });
}

void RunHost::Serve() {
  for (const int socket : sockets()) {
    while (const Descriptor asker = abi::ReceiveDescriptor(socket, address_.secret)) {
      abi::SendDescriptor(asker.get(), nullptr, address_.secret,
                          live_machine_.file->OpenAnew().get());
    }
  }
  if (flags_.IsRaisedElsewhere(RunFlags::kSocketWanted)) {
    if (!socket_on_disk_) socket_on_disk_ = Listen(address_.SocketOnDisk());
    flags_.Raise(RunFlags::kSocketReady);
  }
  if (flags_.IsRaisedElsewhere(RunFlags::kLost)) {
    live_machine_.journal.Append(model::NoteKind::kIncomplete, "a process could not reach the run");
    flags_.Raise(RunFlags::kLossKnown);
  }
  if (trace_) trace_->Drain(false, read_trace_);
}

// Helpers often end just after their parent, and those that were killed take a moment.
bool RunHost::AwaitStragglers() {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  for (Serve(); live_machine_.file->IsTokenHeldElsewhere(model::kLivingToken); Serve()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

model::RunRecord RunHost::Finish() {
  if (!AwaitStragglers()) {
    live_machine_.journal.Append(
        model::NoteKind::kIncomplete,
        "a process that uses the driver was still running when the run ended");
  }
  live_machine_.journal.Close();
  if (trace_) trace_->Drain(true, read_trace_);
  return model::ReadRun(live_machine_.description, *live_machine_.file, live_machine_.journal);
}

}  // namespace cuseam::cli
