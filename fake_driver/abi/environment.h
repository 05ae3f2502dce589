// How the launcher talks to the libraries inside the command. The loader hook has no C library,
// so this header includes nothing.
#ifndef CUSEAM_FAKE_DRIVER_ABI_ENVIRONMENT_H_
#define CUSEAM_FAKE_DRIVER_ABI_ENVIRONMENT_H_

namespace cuseam::abi {

// The text of a machine file. Without it, the machine is the default one.
inline constexpr char kMachineVariable[] = "CUSEAM_MACHINE";

// The plug-in with the stand-ins for cuseam's own kernels.
inline constexpr char kShippedStandInsVariable[] = "CUSEAM_SHIPPED_STAND_INS";

// The driver's release, for the command itself to read.
inline constexpr char kDriverVariable[] = "CUSEAM_DRIVER";

// How to find the shared file: a RunAddress.
inline constexpr char kRunVariable[] = "CUSEAM_RUN";

// Each of these is on if it is not empty. cli::Watching says what they do.
inline constexpr char kTraceVariable[] = "CUSEAM_TRACE";
inline constexpr char kExplainVariable[] = "CUSEAM_EXPLAIN";
inline constexpr char kTorchOnHostVariable[] = "CUSEAM_TORCH_ON_HOST";
inline constexpr char kWatchCallersVariable[] = "CUSEAM_WATCH_CALLERS";
inline constexpr char kWatchSitesVariable[] = "CUSEAM_WATCH_SITES";
inline constexpr char kWatchDlsymVariable[] = "CUSEAM_WATCH_DLSYM";
inline constexpr char kWatchSanitizersVariable[] = "CUSEAM_WATCH_SANITIZERS";

// Not empty if kernels run from their PTX, which a cubin keeps only with line information.
inline constexpr char kLineInformationVariable[] = "CUSEAM_LINE_INFORMATION";

// Not empty if the driver's libraries have only their versioned names, as in a container.
inline constexpr char kOnlyVersionedVariable[] = "CUSEAM_ONLY_VERSIONED";

// The exports that libcuda lacks, each followed by a comma.
inline constexpr char kHiddenVariable[] = "CUSEAM_HIDDEN";

// In a matrix, the folder where pytest_plugin.py leaves the results of single tests, and how the
// names of GoogleTest's files there begin.
inline constexpr char kResultsVariable[] = "CUSEAM_RESULTS";
inline constexpr char kGoogleTestPrefix[] = "cuseam-googletest-";

// The folder that holds a folder for each release, and the release of --runtime if it was given.
inline constexpr char kRuntimeFolderVariable[] = "CUSEAM_RUNTIMES";
inline constexpr char kRuntimeVariable[] = "CUSEAM_RUNTIME";
inline constexpr char kRuntimeReleaseProgram[] = "runtime_release";

// The variable holds the file to load in place of a library, or nothing to make it absent.
struct Redirect {
  const char* variable;
  const char* library;  // Stands for this name with any version after it.
};

inline constexpr Redirect kLibcuda = {"CUSEAM_LIBCUDA", "libcuda.so"};
inline constexpr Redirect kLibnvml = {"CUSEAM_LIBNVML", "libnvidia-ml.so"};
inline constexpr Redirect kCore = {"CUSEAM_CORE", "libcuseam_core.so"};

// With --on-gpu, the names of the variables that describe a run end so. The plain ones stay as they
// were, for a fake beneath the mask.
inline constexpr char kOfMask[] = "_OF_MASK";

// The mask's library, or nothing for no mask. And the exports of libcuda and NVML that it hides.
inline constexpr char kMaskVariable[] = "CUSEAM_CORE_OF_MASK";
inline constexpr char kMaskHiddenVariable[] = "CUSEAM_HIDDEN_OF_MASK";
inline constexpr char kMaskLibrary[] = "libcuseam_mask.so";

// Not empty with --any-runtime.
inline constexpr char kAnyRuntimeVariable[] = "CUSEAM_ANY_RUNTIME";

// The core's function that hears of each dlsym of a CUDA name.
inline constexpr char kNoteDlsym[] = "CuseamNoteDlsym";
using NoteDlsym = void(const char* name, bool found);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_ENVIRONMENT_H_
