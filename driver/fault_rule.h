#ifndef CUSEAM_DRIVER_FAULT_RULE_H_
#define CUSEAM_DRIVER_FAULT_RULE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "cuseam/driver/entry_point.h"
#include "cuseam/driver/result.h"

namespace cuseam {

// Which calls to fail, in place of making them.
struct FaultRule {
  // "cuMemCreate=OUT_OF_MEMORY", then optionally "@3" or "@3+", ",device=1" and ",rank=1". The
  // function may be the runtime's or NVML's, with an error of that library.
  static Result<FaultRule> Parse(std::string_view text);

  // What Parse takes.
  std::string ToString() const;

  constexpr bool operator==(const FaultRule& other) const {
    return std::tie(entry, error, occurrence, persistent, device, rank, function) ==
           std::tie(other.entry, other.error, other.occurrence, other.persistent, other.device,
                    other.rank, other.function);
  }
  constexpr bool operator!=(const FaultRule& other) const { return !(*this == other); }

  EntryPoint entry = EntryPoint::kInit;  // In any revision.
  CUresult error = CUDA_ERROR_UNKNOWN;
  std::uint64_t occurrence = 1;  // Among one process's calls that the rest of the rule selects.
  bool persistent = true;        // Whether later calls fail too.
  std::optional<int> device;     // The one that a call names, or else that of the current context.
  std::optional<int> rank;

  // In place of `entry`, a function that IDriver lacks: "cudaMalloc". Only a fake machine can fail
  // one. `error` is then a code of its library. The text must outlive the rule, as Parse's does.
  std::string_view function = {};
};

// Takes a number, or a name with or without CUDA_ERROR_.
Result<CUresult> ParseResultCode(std::string_view text);

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_FAULT_RULE_H_
