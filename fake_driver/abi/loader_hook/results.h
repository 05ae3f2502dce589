// The loader hook's part in collecting GoogleTest's results.

#ifndef CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_RESULTS_H_
#define CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_RESULTS_H_

namespace cuseam::abi {

// Takes one NAME=value of the environment. If it is the launcher's GTEST_OUTPUT, this gives the
// process a file of its own, so that tests which run side by side lose no results. Where the folder
// cannot be written, as in a read-only sandbox, it withdraws the variable: GoogleTest would abort.
void ChooseResultsFile(char* variable);

}  // namespace cuseam::abi

#endif  // CUSEAM_FAKE_DRIVER_ABI_LOADER_HOOK_RESULTS_H_
