#ifndef CUSEAM_TESTS_HARNESS_COMMAND_H_
#define CUSEAM_TESTS_HARNESS_COMMAND_H_

#include <string>
#include <vector>

#include "cuseam/tests/support/processes.h"

namespace cuseam::test {

// Runs a line of shell, in which `cuseam` and this folder's programs are commands, and the
// arguments are $1 and on.
inline Finished Shell(const std::string& line, std::vector<std::string> arguments = {}) {
  // A GoogleTest program in it must not take this test's files for its own.
  const std::string set_up =
      "unset XML_OUTPUT_FILE TEST_PREMATURE_EXIT_FILE; PATH=$PWD/tools:$PWD/tests/harness:$PATH; ";
  arguments.insert(arguments.begin(), {"bash", "-c", set_up + line, "bash"});
  return Execute(arguments);
}

// For a program that must die as it would with no sanitizer.
inline const std::string kCrashesShow = "ASAN_OPTIONS=handle_segv=0 TSAN_OPTIONS=handle_segv=0 ";

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_HARNESS_COMMAND_H_
