// Internal: the functions of libcuda, NVML, libcudart and NCCL that can be counted, failed and
// traced, and what there is to know of each.
#ifndef CUSEAM_DRIVER_CALLEES_H_
#define CUSEAM_DRIVER_CALLEES_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "cuseam/driver/fault_rule.h"
#include "cuseam/driver/library_errors.h"

namespace cuseam::internal {

// A function, in any of its revisions: Callee::k_cuMemAlloc. NVIDIA's headers rename the bare names
// by macro.
enum class Callee : std::uint16_t {
#define CUSEAM_CALLEE(library, name, ...) k_##name,
#define CUSEAM_OTHER_NAME(revision, name)
#include "cuseam/driver/callees.inc"
  kCount,
#define CUSEAM_CALLEE(...)
#define CUSEAM_OTHER_NAME(revision, name) k_##revision = k_##name,
#include "cuseam/driver/callees.inc"
};

inline constexpr auto kCalleeCount = static_cast<std::size_t>(Callee::kCount);

// What a program has to release.
enum class HandleKind : std::uint8_t {
  kNone,
  kPrimaryContext,
  kContext,
  kGreenContext,
  kDeviceMemory,
  kPinnedMemory,
  kRegisteredMemory,
  kImportedMemory,
  kPool,
  kMemoryHandle,
  kReservation,
  kMapping,
  kStream,
  kEvent,
  kGraph,
  kGraphExecutable,
  kModule,
  kLibrary,
  kLinker,
  kArray,
  kMipmappedArray,
  kTexture,
  kSurface,
  kCommunicator,
};

// Arguments go by the names that the tables of entry points give them.
struct CalleeFacts {
  struct Array {
    std::string_view argument;
    std::string_view count;  // Empty if no argument says how many elements a success leaves valid.
  };

  ApiLibrary library;
  const char* name;
  int sweep_error = 0;  // One that valid arguments can meet with. With none, a sweep passes it by.
  HandleKind creates = HandleKind::kNone;
  HandleKind releases = HandleKind::kNone;
  std::initializer_list<std::string_view> device;  // What names it. A revision has one at most.
  std::initializer_list<Array> arrays;
};

const CalleeFacts& FactsOf(Callee callee);

// Takes the name of a row or of a revision, exactly.
std::optional<Callee> FindCallee(std::string_view name);

Callee CalleeOf(EntryPoint entry);

// Empty if the rule names no function that there is.
std::optional<Callee> CalleeOf(const FaultRule& rule);
void SetCallee(FaultRule& rule, Callee callee);

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_CALLEES_H_
