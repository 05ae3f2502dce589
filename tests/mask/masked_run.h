// Runs cuseam with --on-gpu: over the fake, or with CUSEAM_TEST_ON_GPU=1 over the real driver.
#ifndef CUSEAM_TESTS_MASK_MASKED_RUN_H_
#define CUSEAM_TESTS_MASK_MASKED_RUN_H_

#include <cstdlib>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cuseam/driver/text.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::HasSubstr;
using testing::Not;

inline constexpr char kCuseam[] = "tools/cuseam";
inline constexpr char kClient[] = "tests/mask/client_12";

inline bool IsOnGpu() { return std::getenv("CUSEAM_TEST_ON_GPU") != nullptr; }

#define SKIP_ON_GPU() \
  if (IsOnGpu()) GTEST_SKIP() << "it takes a fake beneath the mask"

inline Words Concatenate(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// `beneath` are more options for the fake, which is of 13.0.
inline Finished OnGpu(const std::string& subcommand, const Words& rest, const Words& beneath = {}) {
  const Words masked = Concatenate({kCuseam, subcommand, "--on-gpu"}, rest);
  if (IsOnGpu()) return Execute(masked);
  const Words fake = Concatenate(Concatenate({kCuseam, "run", "--driver=13.0"}, beneath), {"--"});
  return Execute(Concatenate(fake, masked));
}

// Of the driver beneath the mask.
inline const Release& RealRelease() {
  static const Release kRelease = ValueOrThrow(ParseRelease(
      internal::Split(OnGpu("run", {"--", "printenv", "CUSEAM_DRIVER"}).output, '\n').front()));
  return kRelease;
}

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_MASK_MASKED_RUN_H_
