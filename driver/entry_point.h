// The table of entry points, as values.
#ifndef CUSEAM_DRIVER_ENTRY_POINT_H_
#define CUSEAM_DRIVER_ENTRY_POINT_H_

#include <cstddef>
#include <iterator>

#include "cuseam/driver/result.h"

namespace cuseam {

// One for each method of IDriver. The numbers change between releases: do not store them.
enum class EntryPoint {
#define CUSEAM_METHOD(method, parameters, arguments) k##method,
#include "cuseam/driver/entry_points.inc"
};

// What the null stream means, and which stream synchronous copies and memsets use.
enum class StreamMode { kLegacy, kPerThread };

struct EntryPointInfo {
  const char* name;  // What cuGetProcAddress takes.
  int version;       // The version that selects this row's ABI.
  const char* symbol;
  int per_thread_version;
  const char* per_thread_symbol;
};

// In the order of EntryPoint.
inline constexpr EntryPointInfo kEntryPoints[] = {
#define CUSEAM_ROW(method, name, version, symbol, ...) {#name, version, #symbol, version, #symbol},
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, ...) \
  {#name, version, #symbol, thread_version, #symbol "_" #suffix},
#include "cuseam/driver/entry_points.inc"
};

inline constexpr std::size_t kEntryPointCount = std::size(kEntryPoints);

constexpr const EntryPointInfo& InfoOf(EntryPoint entry) {
  return kEntryPoints[static_cast<std::size_t>(entry)];
}

// The first driver that has an entry point. A few ship later than the version that selects them.
constexpr int FirstDriverWith(EntryPoint entry) {
  return entry == EntryPoint::kGreenCtxGetId ? 13000 : InfoOf(entry).version;
}

// Why a driver of this version might lack the entry point:
// "cuGreenCtxCreate needs driver 12.4 (550); this is 12.2".
Error UnavailableError(EntryPoint entry, int driver_version);

namespace internal {
Error TooOldError(const std::string& feature, int needed_version, int driver_version);
}  // namespace internal

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_ENTRY_POINT_H_
