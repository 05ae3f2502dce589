#ifndef CUSEAM_TOOLS_CLI_CHECKS_H_
#define CUSEAM_TOOLS_CLI_CHECKS_H_

#include <string>
#include <vector>

#include "cuseam/driver/result.h"
#include "cuseam/fake_driver/report.h"

namespace cuseam::cli {

// What --strict and --ignore make of a report.
struct Checks {
  bool strict = false;
  bool ignores_leaks = false;

  // Takes the values of --ignore, which are lists with commas.
  Result<> Ignore(const std::vector<std::string>& lists);

  // The report less what is ignored.
  Report Heeded(Report report) const;

  bool Fail(const Report& report) const { return strict && !Heeded(report).clean(); }

  // A command that skips leaves early, perhaps because of what is not modelled. That is no fault.
  bool FailASkip(const Report& report) const {
    return Fail({.misuse = report.misuse,
                 .hangs = report.hangs,
                 .incomplete = report.incomplete,
                 .races = report.races,
                 .uninitialized = report.uninitialized});
  }
};

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_CHECKS_H_
