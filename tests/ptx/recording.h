// What a GPU gave for each group of trials. recordings/README.md says how to record again.
#ifndef CUSEAM_TESTS_PTX_RECORDING_H_
#define CUSEAM_TESTS_PTX_RECORDING_H_

#include <cstddef>
#include <string>
#include <vector>

#include "cuseam/tests/ptx/trial.h"

namespace cuseam::test {

// Runs the trials, and expects the digest of their results to be the one recorded under the name.
void ExpectAsRecorded(const std::string& name, const std::vector<Trial>& trials);

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_PTX_RECORDING_H_
