#include "cuseam/tools/cli/checks.h"

#include "cuseam/driver/text.h"

namespace cuseam::cli {

Result<> Checks::Ignore(const std::vector<std::string>& lists) {
  for (const std::string& list : lists) {
    for (const std::string& kind : internal::Split(list, ',')) {
      if (internal::Fold(kind) != "leaks") {
        return BadArgument("--ignore: unknown value " + internal::Quote(kind) +
                           ". Only leaks can be ignored");
      }
      ignores_leaks = true;
    }
  }
  return {};
}

Report Checks::Heeded(Report report) const {
  if (ignores_leaks) report.leaks.clear();
  return report;
}

}  // namespace cuseam::cli
