// What happened on each release of a matrix, and why.
#ifndef CUSEAM_TOOLS_CLI_OUTCOME_H_
#define CUSEAM_TOOLS_CLI_OUTCOME_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/fake_driver/model/journal.h"
#include "cuseam/fake_driver/model/run_record.h"

namespace cuseam::cli {

enum class Verdict { kPassed, kFailed, kSkipped };

const char* NameOf(Verdict verdict);

struct Outcome {
  std::string driver;  // "12.2", "stub" or "absent".
  int wait_status = 0;
  std::optional<double> timed_out_after;
  double seconds = 0;
  std::string output;
  std::string errors;
  model::RunRecord run;
  bool strict = false;  // Whether a report that is not clean fails it.
  std::string cause;    // Empty for a pass.

  Verdict verdict() const;

  // The last line that the command printed, with standard error first.
  std::string LastWords() const;
};

// Sets each cause. A lookup that also failed where the command passed is not blamed.
void FindCauses(std::vector<Outcome>& outcomes);

// Outcomes that ended in the same way, in the order of their first.
std::vector<std::vector<const Outcome*>> GroupOutcomes(const std::vector<Outcome>& outcomes);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_OUTCOME_H_
