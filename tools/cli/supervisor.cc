#include "cuseam/tools/cli/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "cuseam/driver/text.h"

namespace cuseam::cli {
namespace {

std::vector<char*> NullTerminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

void MoveToBackground(const Capture& capture) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  setpgid(0, 0);
  dup2(capture.output, STDOUT_FILENO);
  dup2(capture.errors, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
}

tl::unexpected<Error> CannotRun(const Command& command, int error) {
  return tl::unexpected(
      Error{.code = error == ENOENT ? CUDA_ERROR_FILE_NOT_FOUND : CUDA_ERROR_OPERATING_SYSTEM,
            .message = "cannot run '" + command.front() + "': " + std::strerror(error)});
}

std::vector<pid_t> Children() {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto process = internal::ParseCount(entry.path().filename().native());
    std::ostringstream status;  // "pid (name) state parent ...", where the name may be anything.
    if (!process || !(status << std::ifstream(entry.path() / "stat").rdbuf())) continue;
    std::istringstream fields(status.str().substr(status.str().rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (fields >> state >> parent && parent == getpid())
      children.push_back(static_cast<pid_t>(*process));
  }
  return children;
}

}  // namespace

std::optional<Clock::time_point> DeadlineAfter(std::optional<double> seconds) {
  if (!seconds) return std::nullopt;
  return Clock::now() + std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(*seconds));
}

Clock::time_point Earlier(std::optional<Clock::time_point> deadline, double seconds) {
  const Clock::time_point soon = *DeadlineAfter(seconds);
  return std::min(soon, deadline.value_or(soon));
}

void GuardStandardStreams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY | O_CLOEXEC);
  }
  // A handler, unlike SIG_IGN, is not passed on to the command.
  if (std::signal(SIGPIPE, [](int) {}) == SIG_IGN) std::signal(SIGPIPE, SIG_IGN);
}

Supervisor::Supervisor(std::initializer_list<int> signals) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t taken;
  sigemptyset(&taken);
  sigaddset(&taken, SIGCHLD);
  for (const int signal : signals) {
    struct sigaction inherited{};  // Under nohup, SIGHUP stays ignored.
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&taken, signal);
  }
  sigprocmask(SIG_BLOCK, &taken, &inherited_mask_);
  signals_ = internal::Descriptor(signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK));
}

Result<pid_t> Supervisor::Start(const Command& command, const Inheritance& inheritance,
                                std::optional<Capture> capture) const {
  const std::vector<char*> arguments = NullTerminated(command);
  std::vector<char*> variables = NullTerminated(inheritance.variables);
  int ends[2];  // The child writes its errno here. A successful exec closes it instead.
  if (pipe2(ends, O_CLOEXEC) != 0) return CannotRun(command, errno);
  const internal::Descriptor from_child(ends[0]);
  internal::Descriptor to_parent(ends[1]);

  // The program is to be found on the command's PATH, and execvpe would search ours.
  char** const own_variables = std::exchange(environ, variables.data());
  // Not fork, whose copy of our mappings is much of the cost of a short run. The child makes only
  // system calls, and posix_spawn cannot make them all.
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  int error = errno;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(inheritance.descriptor, F_SETFD, 0);
    if (capture) MoveToBackground(*capture);
    sigprocmask(SIG_SETMASK, &inherited_mask_, nullptr);
    execvp(arguments.front(), arguments.data());
    _exit(write(to_parent.get(), &errno, sizeof errno) > 0 ? 127 : 126);
  }
  environ = own_variables;
  if (child < 0) return CannotRun(command, error);
  to_parent = internal::Descriptor();
  if (read(from_child.get(), &error, sizeof error) <= 0) return child;
  waitpid(child, nullptr, 0);
  return CannotRun(command, error);
}

std::optional<signalfd_siginfo> Supervisor::Wait(std::optional<Clock::time_point> deadline,
                                                 std::span<const int> descriptors) const {
  std::vector<pollfd> watched = {{signals_.get(), POLLIN, 0}};
  for (const int descriptor : descriptors) watched.push_back({descriptor, POLLIN, 0});
  std::chrono::milliseconds left{-1};
  if (deadline) left = std::max(std::chrono::ceil<decltype(left)>(*deadline - Clock::now()), {});
  poll(watched.data(), watched.size(), static_cast<int>(left.count()));
  for (signalfd_siginfo signal{}; read(signals_.get(), &signal, sizeof signal) > 0;) {
    if (signal.ssi_signo != SIGCHLD) return signal;
  }
  return std::nullopt;
}

std::vector<Exit> Supervisor::Reap() {
  std::vector<Exit> exits;
  for (;;) {
    int status = 0;
    const pid_t process = waitpid(-1, &status, WNOHANG);
    if (process <= 0) return exits;
    exits.push_back({process, status});
  }
}

// Each generation becomes our children when the one before it dies.
void Supervisor::KillDescendants() {
  for (bool killed = true; killed && waitpid(-1, nullptr, WNOHANG) >= 0;) {
    std::vector<pid_t> children = Children();
    std::erase_if(children, [](pid_t child) { return kill(child, SIGKILL) != 0; });
    for (const pid_t child : children) waitpid(child, nullptr, 0);
    killed = !children.empty();
  }
}

}  // namespace cuseam::cli
