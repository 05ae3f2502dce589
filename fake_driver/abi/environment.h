// How the launcher talks to the libraries inside the command. The audit module has no C library,
// so this header includes nothing.
#ifndef CUSEAM_FAKE_DRIVER_ABI_ENVIRONMENT_H_
#define CUSEAM_FAKE_DRIVER_ABI_ENVIRONMENT_H_

namespace cuseam::abi {

// The text of a machine file. Without it, the machine is the default one.
inline constexpr char kMachineVariable[] = "CUSEAM_MACHINE";

// Paths of the node file and the journal, which the launcher holds open.
inline constexpr char kNodeVariable[] = "CUSEAM_NODE";
inline constexpr char kJournalVariable[] = "CUSEAM_JOURNAL";

// The trace to add to, if the variable is not empty.
inline constexpr char kTraceVariable[] = "CUSEAM_TRACE";

// Set by a sweep, which cannot otherwise see that a process crashed if its parent survives.
inline constexpr char kWatchCrashesVariable[] = "CUSEAM_WATCH_CRASHES";

// The folder that holds a folder for each release, and the release of --runtime if it was given.
inline constexpr char kRuntimeFolderVariable[] = "CUSEAM_RUNTIMES";
inline constexpr char kRuntimeVariable[] = "CUSEAM_RUNTIME";
inline constexpr char kRuntimeReleaseProgram[] = "runtime_release";
inline constexpr char kNewestRuntime12[] = "12.9";
inline constexpr char kNewestRuntime13[] = "13.2";

// The variable holds the file to load in place of a library, or nothing to make it absent.
struct Redirect {
  const char* variable;
  const char* library;  // Stands for this name with any version after it.
};

inline constexpr Redirect kLibcuda = {"CUSEAM_LIBCUDA", "libcuda.so"};
inline constexpr Redirect kLibnvml = {"CUSEAM_LIBNVML", "libnvidia-ml.so"};
inline constexpr Redirect kCore = {"CUSEAM_CORE", "libcuseam_core.so"};

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_ENVIRONMENT_H_
