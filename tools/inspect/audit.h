#ifndef CUSEAM_TOOLS_INSPECT_AUDIT_H_
#define CUSEAM_TOOLS_INSPECT_AUDIT_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/driver/result.h"

namespace cuseam::inspect {

inline constexpr int kAuditReportFormat = 1;

struct AuditOptions {
  std::vector<std::string> paths;
  std::optional<std::string> min_driver;
  bool json = false;
};

// `cuseam audit`. Prints the report, and gives whether every binary loads on `min_driver`.
Result<bool> Audit(const AuditOptions& options);

}  // namespace cuseam::inspect

#endif  // CUSEAM_TOOLS_INSPECT_AUDIT_H_
