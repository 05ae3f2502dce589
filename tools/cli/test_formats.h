// Readers of what test frameworks write. Each passes over what it cannot read.

#ifndef CUSEAM_TOOLS_CLI_TEST_FORMATS_H_
#define CUSEAM_TOOLS_CLI_TEST_FORMATS_H_

#include <string>
#include <string_view>
#include <vector>

#include "cuseam/tools/cli/test_results.h"

namespace cuseam::cli {

std::vector<TestResult> ReadGoogleTestJson(const std::string& text);
std::vector<TestResult> ReadGoogleTestConsole(std::string_view text);

// What abi/pytest_plugin.py writes.
std::vector<TestResult> ReadPytestLines(const std::string& text);

// Only the failures, from the short summary.
std::vector<TestResult> ReadPytestConsole(std::string_view text);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_TEST_FORMATS_H_
