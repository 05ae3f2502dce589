#include "cuseam/fake_driver/abi/run_finder.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>

#include "cuseam/fake_driver/base/standard_error.h"

namespace cuseam::abi {
namespace {

using internal::Descriptor;
using namespace std::chrono_literals;

// Only a launcher that is stopped takes this long.
constexpr std::chrono::milliseconds kLongestWait = 30s;

template <class Condition>
void WaitUntil(Condition holds) {
  for (auto waited = 0ms; waited < kLongestWait && !holds(); waited += 2ms) {
    std::this_thread::sleep_for(2ms);
  }
}

bool IsSharedFile(const RunAddress& run, const struct stat& status) {
  return status.st_dev == run.device && status.st_ino == run.inode;
}

Descriptor Checked(const RunAddress& run, Descriptor file) {
  struct stat status{};
  return fstat(file.get(), &status) == 0 && IsSharedFile(run, status) ? std::move(file)
                                                                      : Descriptor();
}

// The number may name anything by now, and merely opening some files has effects.
Descriptor OpenFrom(const RunAddress& run, const std::filesystem::path& process) {
  const std::string path = process / "fd" / std::to_string(run.descriptor);
  if (struct stat status{}; stat(path.c_str(), &status) != 0 || !IsSharedFile(run, status)) {
    return Descriptor();
  }
  return Checked(run, Descriptor(open(path.c_str(), O_RDWR | O_CLOEXEC)));
}

// In a sandbox, a parent may have kept what it closed for its child.
Descriptor OpenFromAnyProcess(const RunAddress& run) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end;
       entry.increment(error)) {
    if (Descriptor file = OpenFrom(run, entry->path())) return file;
  }
  return Descriptor();
}

Descriptor Ask(const RunAddress& run, const sockaddr_un& launcher) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return Descriptor();
  const Descriptor answers(ends[0]);
  {
    const Descriptor launchers_end(ends[1]);
    const Descriptor requests(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    // Many ranks at once fill the launcher's queue.
    WaitUntil([&] {
      return SendDescriptor(requests.get(), &launcher, run.secret, launchers_end.get()) ||
             errno != EAGAIN;
    });
  }
  // If nobody has the other end now, this returns at once.
  pollfd answered{answers.get(), POLLIN, 0};
  while (poll(&answered, 1, kLongestWait.count()) < 0 && errno == EINTR) continue;
  return Checked(run, ReceiveDescriptor(answers.get(), run.secret));
}

// Whether the launcher answered.
bool Signal(const RunFlags& flags, RunFlags::Flag question, RunFlags::Flag answer) {
  flags.Raise(question);
  WaitUntil([&] {
    return flags.IsRaisedElsewhere(answer) || !flags.IsRaisedElsewhere(RunFlags::kRunning);
  });
  return flags.IsRaisedElsewhere(answer);
}

}  // namespace

Descriptor FindSharedFile(const RunAddress& run, const std::string& core_library) {
  if (Descriptor file = OpenFrom(run, "/proc/self")) return file;
  if (Descriptor file = OpenFrom(run, "/proc/" + std::to_string(run.launcher))) return file;
  if (Descriptor file = Ask(run, run.AbstractSocket())) return file;
  if (Descriptor file = OpenFromAnyProcess(run)) return file;
  const RunFlags flags(core_library, run);
  if (Signal(flags, RunFlags::kSocketWanted, RunFlags::kSocketReady)) {
    if (Descriptor file = Ask(run, run.SocketOnDisk())) return file;
  }
  ReportLoss(run, core_library, "from a sandbox with no descriptor, network or /tmp in common");
  return Descriptor();
}

void ReportLoss(const RunAddress& run, const std::string& core_library, const std::string& why) {
  const bool known = Signal(RunFlags(core_library, run), RunFlags::kLost, RunFlags::kLossKnown);
  SayUnheard("cannot reach its run, " + (known ? why : "which may have ended"));
}

void SayUnheard(const std::string& why) {
  model::Say(program_invocation_short_name + (" " + why) + ". What it does wrong is not reported");
}

}  // namespace cuseam::abi
