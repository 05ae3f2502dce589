#include "cuseam/fake_driver/abi/crashes.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <string_view>

namespace cuseam::abi {
namespace {

constexpr std::pair<int, std::string_view> kFatalSignals[] = {{SIGSEGV, "SIGSEGV"},
                                                              {SIGABRT, "SIGABRT"},
                                                              {SIGBUS, "SIGBUS"},
                                                              {SIGFPE, "SIGFPE"},
                                                              {SIGILL, "SIGILL"}};

char journal_path[PATH_MAX];

// Journal::Append allocates, which a handler must not.
void OnFatalSignal(int signal) {
  for (const auto& [number, name] : kFatalSignals) {
    if (number != signal) continue;
    std::array<char, 16> line = {static_cast<char>(model::EventKind::kCrash)};
    line[1 + name.copy(&line[1], name.size())] = '\n';
    [[maybe_unused]] const ssize_t written =
        write(open(journal_path, O_WRONLY | O_APPEND), line.data(), name.size() + 2);
  }
  raise(signal);
}

}  // namespace

void JournalCrashes(const model::Journal& journal) {
  journal.path().copy(journal_path, sizeof journal_path - 1);
  for (const auto& [signal, name] : kFatalSignals) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = OnFatalSignal;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace cuseam::abi
