#include "cuseam/tools/cli/exit_status.h"

#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "cuseam/driver/text.h"

namespace cuseam::cli {

void Say(const std::string& message) { std::fprintf(stderr, "cuseam: %s\n", message.c_str()); }

void DieBySignal(int signal) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);  // Ours would overwrite the command's.
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  std::_Exit(128 + signal);
}

std::string SignalName(int signal) {
  static constexpr std::pair<int, const char*> kNames[] = {
      {SIGABRT, "SIGABRT"}, {SIGALRM, "SIGALRM"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
      {SIGHUP, "SIGHUP"},   {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"},
      {SIGPIPE, "SIGPIPE"}, {SIGQUIT, "SIGQUIT"}, {SIGSEGV, "SIGSEGV"}, {SIGSYS, "SIGSYS"},
      {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"},
  };
  for (const auto& [number, name] : kNames) {
    if (number == signal) return name;
  }
  return "signal " + std::to_string(signal);
}

std::string ListFew(const std::vector<std::string>& items) {
  constexpr std::size_t kFew = 3;
  if (items.size() <= kFew) return internal::Join(items);
  return internal::Join({items.begin(), items.begin() + kFew}) + " and " +
         std::to_string(items.size() - kFew) + " more";
}

std::string FormatNumber(double number) {
  char text[32];
  std::snprintf(text, sizeof text, "%g", number);
  return text;
}

std::string FormatSeconds(double seconds) { return FormatNumber(seconds) + " s"; }

}  // namespace cuseam::cli
