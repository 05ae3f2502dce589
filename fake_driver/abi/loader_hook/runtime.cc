// The loader offers each place where it would look. The first that has a libcudart says which
// release the program would have got, and that release's fake is loaded in its place.

#include "cuseam/fake_driver/abi/loader_hook/runtime.h"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/loader_hook/freestanding.h"

namespace cuseam::abi {
namespace {

// In the path of a fake that is asked for as itself, whatever runtime the machine has.
constexpr char kOwnMark[] = "/./";

constexpr char kLaterMajor[] = "later";

Path folder;
Path chosen;  // The release of --runtime, or empty.
Path answer;

bool Exists(const char* path) { return SystemCall(SYS_faccessat, AT_FDCWD, path, R_OK) == 0; }

// "12" for libcudart.so.12.8.90, and empty for libcudart.so. Null for another library, or CUDA 11.
const char* MajorOf(const char* path) {
  const char* version = VersionIn(FileName(path), "libcudart");
  if (version == nullptr) return nullptr;
  if (After(version, ".12") != nullptr) return "12";
  if (After(version, ".13") != nullptr) return "13";
  if (const char* digit = After(version, ".1"); digit != nullptr && *digit > '3')
    return kLaterMajor;
  return *version == '\0' ? "" : nullptr;
}

// Null unless there is a fake of that release and major version.
const char* FakeRuntime(const char* release, const char* major, const char* separator = "/") {
  if (After(release, major) == nullptr) return nullptr;
  Join(answer, {folder, separator, release, "/libcudart.so.",
                After(release, "12") != nullptr ? "12" : "13"});
  return Exists(answer) ? answer : nullptr;
}

constexpr struct {
  int version;
  char name[8];
} kReleases[] = {
#define CUSEAM_BRANCH(...)
#define CUSEAM_RELEASE(version, name, ...) {version, name},
#include "cuseam/driver/releases.inc"
};

const char* NewestRelease(const char* major) {
  const char* newest = "";
  for (const auto& release : kReleases) {
    if (After(release.name, major) != nullptr) newest = release.name;
  }
  return newest;
}

const char* Newest(const char* major) { return FakeRuntime(NewestRelease(major), major); }

// `outcome` ends the sentence, with `release` after it.
void WarnOfUnknownRuntime(const char* path, const char* its_release, const char* outcome,
                          const char* release = "") {
  static Path warning;
  SystemCall(SYS_write, 2, warning,
             Join(warning,
                  {"cuseam: warning: ", path, " is runtime ", its_release,
                   ", which is newer than any that this cuseam knows. ", outcome, release, ".\n"}));
}

// Leaves `release` empty if the library does not say.
void AskRelease(const char* library, char (&release)[8]) {
  int ends[2] = {};
  if (SystemCall(SYS_pipe2, ends, O_CLOEXEC) != 0) return;
  Join(answer, {folder, "/", kRuntimeReleaseProgram});
  const char* const arguments[] = {answer, library, nullptr};
  const long child = SystemCall(SYS_clone, SIGCHLD);
  if (child == 0) {
    if (ends[1] != STDOUT_FILENO) SystemCall(SYS_dup3, ends[1], STDOUT_FILENO);
    SystemCall(SYS_fcntl, STDOUT_FILENO, F_SETFD);
    SystemCall(SYS_execve, answer, arguments, &arguments[2]);
    SystemCall(SYS_exit, 1);
  }
  SystemCall(SYS_close, ends[1]);
  while (SystemCall(SYS_read, ends[0], release, sizeof release - 1) == -EINTR) {
  }
  SystemCall(SYS_close, ends[0]);
  while (child > 0 && SystemCall(SYS_wait4, child) == -EINTR) {
  }
}

}  // namespace

void ReadRuntimeSetting(const char* variable) {
  if (const char* value = ValueOf(variable, kRuntimeFolderVariable)) Join(folder, {value});
  if (const char* value = ValueOf(variable, kRuntimeVariable)) Join(chosen, {value});
}

const char* RuntimeInPlaceOfStatic(int release) {
  const char* name = nullptr;
  for (const auto& known : kReleases) {
    const bool may_be_it = known.version >= release && known.version / 1000 == release / 1000;
    if (may_be_it && (name == nullptr || Equal(known.name, chosen))) name = known.name;
  }
  return name != nullptr && folder[0] != '\0' ? FakeRuntime(name, "", kOwnMark) : nullptr;
}

const char* SearchForRuntime(const char* name, unsigned flag) {
  const char* major = MajorOf(name);
  if (major == nullptr || folder[0] == '\0') return name;
  if (const char* rest = After(name, folder); rest != nullptr && After(rest, kOwnMark) != nullptr)
    return name;
  const bool is_bare_name = FileName(name) == name;
  if (chosen[0] != '\0') {
    // The machine has that runtime alone. Another is searched for as usual, and found nowhere.
    if (const char* fake = FakeRuntime(chosen, major)) return fake;
    return flag == LA_SER_ORIG ? FileName(name) : nullptr;
  }
  if (is_bare_name) return name;
  if (!Exists(name)) return flag == LA_SER_DEFAULT && major != kLaterMajor ? Newest(major) : name;
  char release[8] = {};
  AskRelease(name, release);
  const bool is_before_12 = release[1] == '.' || (release[0] == '1' && release[1] < '2');
  if (is_before_12) return name;
  if (const char* fake = FakeRuntime(release, major)) return fake;
  if (release[0] == '\0') return major == kLaterMajor ? name : Newest(major);
  const char its_major[] = {release[0], release[1], '\0'};
  const char* nearest = Newest(its_major);
  if (nearest == nullptr) {
    WarnOfUnknownRuntime(name, release, "It is left as it is, and cannot start on the fake");
    return name;
  }
  WarnOfUnknownRuntime(name, release, "The program gets ", NewestRelease(its_major));
  return nearest;
}

}  // namespace cuseam::abi
