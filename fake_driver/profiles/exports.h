// What each release of libcuda, libcudart and NVML exports, and how libcuda answers
// cuGetProcAddress.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_EXPORTS_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_EXPORTS_H_

#include <limits>
#include <span>
#include <string_view>

#include "cuseam/driver/entry_point.h"

namespace cuseam::internal {

struct Export {
  enum Mode { kAny, kLegacy, kPerThread };

  std::string_view name;  // What cuGetProcAddress takes.
  int version;            // The lowest requested version that selects this export.
  Mode mode;
  std::string_view symbol;
  int first_driver;

  bool IsIn(int driver_version) const { return first_driver <= driver_version; }
};

// Of a library that has no lookup of its own.
struct PlainExport {
  std::string_view symbol;
  int first_release;
  int last_release = std::numeric_limits<int>::max();

  bool IsIn(int version) const { return first_release <= version && version <= last_release; }
};

inline constexpr int kOldestRuntime = 12000;

std::span<const PlainExport> NvmlExports();
std::span<const PlainExport> RuntimeExports();

// Those of every release, sorted by name.
std::span<const Export> Exports();

// The revisions of one name, in every release.
std::span<const Export> RevisionsOf(std::string_view name);

// Null if no release exports it.
const Export* FindExport(std::string_view symbol);

struct Selection {
  const Export* selected;  // Null unless the status is success.
  CUdriverProcAddressQueryResult status;
};

// Drivers compare the requested version as an unsigned number, so a negative one is the newest.
Selection SelectExport(int driver_version, std::string_view name, unsigned requested_version,
                       StreamMode mode);

}  // namespace cuseam::internal

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_EXPORTS_H_
