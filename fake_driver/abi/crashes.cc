#include "cuseam/fake_driver/abi/crashes.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "cuseam/fake_driver/memory/address_space.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' own interface.
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());
extern "C" [[gnu::weak]] void __tsan_acquire(void* address);
// NOLINTEND(bugprone-reserved-identifier)

namespace cuseam::abi {
namespace {

using model::NoteKind;
using Handler = void (*)(int, siginfo_t*, void*);

constexpr std::pair<int, std::string_view> kFatalSignals[] = {
    {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},
    {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},   {SIGTRAP, "SIGTRAP"}};

// A handler may pass a signal on to the one that it replaced, which is ours. So each of the
// program's gets a relay of its own, or the two would call each other for ever.
constexpr std::size_t kMostRelays = 32;

struct Watched {
  std::string_view signal_name;
  struct sigaction action;
};

const model::Journal* journal = nullptr;
Watched watched[kMostRelays];
std::size_t relay_count = 0;
std::atomic_flag is_installing;
std::atomic<bool> is_exiting = false;

bool IsJumpToNull(const void* context) {
  const mcontext_t& registers = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return registers.gregs[REG_RIP] == 0;
#else
  return registers.pc == 0;
#endif
}

model::NoteId NoteCause(int signal, const siginfo_t* info, const void* context) {
  if (signal != SIGSEGV || info == nullptr || info->si_code <= 0) return 0;
  if (context != nullptr && IsJumpToNull(context)) return journal->Append(NoteKind::kNullCall, "");
  if (!model::IsAnyDevicesAddress(info->si_addr)) return 0;
  constexpr std::string_view kWords = "cuseam: the host accessed device memory\n";
  if (static std::atomic_flag said; !said.test_and_set()) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kWords.data(), kWords.size());
  }
  return journal->Append(NoteKind::kHostAccess, "");
}

void OnFatalSignal(const Watched& programs, Handler self, int signal, siginfo_t* info,
                   void* context) {
  const model::NoteId crash = journal->Append(NoteKind::kCrash, programs.signal_name);
  const model::NoteId cause = NoteCause(signal, info, context);
  const struct sigaction& action = programs.action;
  if (action.sa_handler == SIG_DFL) {
    sigaction(signal, &action, nullptr);
    // A fault comes again by itself, with its own address for a debugger or a core file.
    if (signal == SIGTRAP || info == nullptr || info->si_code <= 0) raise(signal);
    return;
  }
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
  // A handler that returns and stays in place has mended the fault, as a JVM's does.
  struct sigaction now{};
  if (signal != SIGABRT && sigaction(signal, nullptr, &now) == 0 && now.sa_sigaction == self) {
    journal->Retract(crash);
    journal->Retract(cause);
  }
}

template <std::size_t kIndex>
void Relay(int signal, siginfo_t* info, void* context) {
  OnFatalSignal(watched[kIndex], Relay<kIndex>, signal, info, context);
}

template <std::size_t... kIndices>
constexpr std::array<Handler, kMostRelays> Relays(std::index_sequence<kIndices...> /*all*/) {
  return {Relay<kIndices>...};
}

constexpr std::array kRelays = Relays(std::make_index_sequence<kMostRelays>());

// ThreadSanitizer hides its own handlers from sigaction, so ours would cost it its report.
bool IsThreadSanitizers(int signal, const struct sigaction& action) {
  return __tsan_acquire != nullptr && action.sa_handler == SIG_DFL &&
         (signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE);
}

void Watch(int signal, std::string_view name) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN ||
      std::ranges::count(kRelays, action.sa_sigaction) > 0 || IsThreadSanitizers(signal, action)) {
    return;
  }
  const auto is_same = [&](const Watched& it) {
    return it.signal_name == name && it.action.sa_handler == action.sa_handler;
  };
  const std::size_t index = std::find_if(watched, watched + relay_count, is_same) - watched;
  if (index == kMostRelays) return;
  if (index == relay_count) watched[relay_count++] = {name, action};
  if (action.sa_handler == SIG_DFL) action.sa_flags = SA_ONSTACK;
  action.sa_flags |= SA_SIGINFO;
  action.sa_sigaction = kRelays[index];
  sigaction(signal, &action, nullptr);
}

// A handler cannot run on a stack that has overflowed.
void GiveThisThreadASignalStack() {
  alignas(16) static char room[1 << 16];
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  stack = {.ss_sp = room, .ss_size = sizeof room};
  sigaltstack(&stack, nullptr);
}

}  // namespace

void JournalCrashes(const model::Journal& of_run) {
  GiveThisThreadASignalStack();
  journal = new model::Journal(of_run);
  WatchNewHandlers();
}

void WatchNewHandlers() {
  if (is_installing.test_and_set()) return;
  for (const auto& [signal, name] : kFatalSignals) Watch(signal, name);
  is_installing.clear();
}

void JournalSanitizerReports() {
  if (__sanitizer_set_death_callback == nullptr) return;
  std::atexit([] { is_exiting = true; });
  void (*const note_report)() = [] {
    if (!is_exiting) journal->Append(NoteKind::kCrash, "a sanitizer's report");
  };
  __sanitizer_set_death_callback(note_report);

  // Beside another sanitizer, g++'s UBSan is a second library with a callback of its own.
  if (void* ubsan = dlopen("libubsan.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
    if (void* set = dlsym(ubsan, "__sanitizer_set_death_callback"))
      reinterpret_cast<void (*)(void (*)())>(set)(note_report);
  }
  dlerror();  // The program is not to find ours.
}

}  // namespace cuseam::abi
