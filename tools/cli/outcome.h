// What happened in one run of a command, and the verdict on it.

#ifndef CUSEAM_TOOLS_CLI_OUTCOME_H_
#define CUSEAM_TOOLS_CLI_OUTCOME_H_

#include <optional>
#include <string>
#include <vector>

#include "cuseam/fake_driver/harness/run_record.h"
#include "cuseam/tools/cli/checks.h"
#include "cuseam/tools/cli/test_results.h"

namespace cuseam::cli {

struct Outcome {
  std::string driver;   // "12.2", "stub" or "absent".
  bool was_run = true;  // If not, it is skipped, and its cause says why.
  int wait_status = 0;
  std::optional<double> timed_out_after;
  double seconds = 0;
  std::string output;
  std::string errors;
  model::RunRecord run;
  std::vector<TestResult> tests;

  // These are set by Judge.
  Verdict verdict = Verdict::kFailed;
  Checks checks;

  std::vector<std::string> causes;  // How it ended, and then why. Empty for a pass.
  bool is_too_old = false;          // For --min-driver: its failure is no finding.

  bool is_finding() const { return verdict == Verdict::kFailed && !is_too_old; }
  std::string cause() const;

  std::vector<const TestResult*> FailedTests() const;

  // Whether it ran to its end, and some tests passed while others failed. Then whatever the run as
  // a whole shows may be the doing of a test that passed.
  bool HasMixedResults() const;

  // What did not really run, and so what a pass does not show.
  std::vector<std::string> Caveats() const;

  // The last line that the command printed, with standard error first.
  std::string LastWords() const;

  // The same less their numbers, which are versions, addresses and times.
  std::string LastWordsWithoutNumbers() const;
};

// It takes more than an exit status of 0 to pass: no kernel was refused, and no test failed.
void Judge(Outcome& outcome, const Checks& checks);

// Outcomes in which the same tests failed, or else that ended in the same way.
struct OutcomeGroup {
  std::vector<const Outcome*> outcomes;

  const Outcome& first() const { return *outcomes.front(); }

  // "11.4-12.3, 13.0"
  std::string Releases() const;

  // "passed", "skipped", "failed" or "failed, too old".
  std::string Label() const;

  // The causes that all have, or the caveats of a pass.
  std::string Why() const;

  // The first's last words, if the causes and the tests do not say more.
  std::string Quotation() const;
};

// In the order of their first.
std::vector<OutcomeGroup> GroupOutcomes(const std::vector<Outcome>& outcomes);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_OUTCOME_H_
