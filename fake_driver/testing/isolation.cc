#include "cuseam/fake_driver/testing/isolation.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>

namespace cuseam::internal {
namespace {

// So that an exception cannot unwind into the parent's code.
[[noreturn]] void RunChild(const std::function<std::string()>& body,
                           const internal::Descriptor& result) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const std::string text = "R" + body();
  std::fflush(nullptr);
  _exit(write(result.get(), text.data(), text.size()) > 0 ? 0 : 1);
}

}  // namespace

FakeDriverOptions SeeingEveryGpu(const FakeMachine& machine, std::optional<int> rank) {
  std::string all;
  for (std::size_t gpu = 0; gpu < machine.description().gpus.size(); ++gpu) {
    all += (gpu > 0 ? "," : "") + std::to_string(gpu);
  }
  return {.visible_devices = all, .rank = rank};
}

ForkedTask::ForkedTask(const std::function<std::string()>& body)
    : result_(memfd_create("cuseam-result", MFD_CLOEXEC)) {
  std::fflush(nullptr);
  process_ = result_ ? fork() : -1;
  if (process_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (process_ == 0) RunChild(body, result_);
}

ForkedTask::Ending ForkedTask::Join(Clock::time_point deadline) {
  int status = 0;
  while (waitpid(process_, &status, WNOHANG) == 0) {
    if (Clock::now() >= deadline) {
      kill(process_, SIGKILL);
      waitpid(process_, nullptr, 0);
      return {Ending::Kind::kTimedOut, "it did not finish in time"};
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  if (WIFSIGNALED(status)) return {Ending::Kind::kDied, strsignal(WTERMSIG(status))};
  std::ostringstream text;
  text << std::ifstream(result_.SharedPath()).rdbuf();
  if (status == 0 && !text.view().empty()) return {Ending::Kind::kReturned, text.str().substr(1)};
  return {Ending::Kind::kDied, "it exited with status " + std::to_string(WEXITSTATUS(status))};
}

}  // namespace cuseam::internal
