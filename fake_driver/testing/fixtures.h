// GoogleTest fixtures that build a fake machine, and fail a test that leaks or misuses it.

#ifndef CUSEAM_FAKE_DRIVER_TESTING_FIXTURES_H_
#define CUSEAM_FAKE_DRIVER_TESTING_FIXTURES_H_

#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/fake_driver/testing/printers.h"

namespace cuseam {

// It checks when it is destroyed, so the members of a derived fixture may own handles.
class FakeDriverTest : public ::testing::Test {
 protected:
  // The environment variable CUSEAM_SCHEDULE replaces the schedule of every such machine.
  explicit FakeDriverTest(MachineDescription description = {});
  ~FakeDriverTest() override;

  // Changes a setting, as a machine file names it, until the machine is first used.
  // Throws for a bad value, or if it is too late.
  void Configure(std::string_view key, std::string_view value);

  const FakeMachine& machine();

  // It is initialised, if the machine allows that. No context is current.
  FakeDriver& driver();

  // Makes a device's primary context current, and holds it for the rest of the test. What is left
  // in it still counts as a leak.
  CUcontext UsePrimaryContext(CUdevice device = 0);

  // For a test that expects findings, and looks at machine().Inspect() itself.
  void AllowFindings() { checks_ = false; }

 private:
  MachineDescription description_;
  std::optional<FakeMachine> machine_;
  std::unique_ptr<FakeDriver> driver_;
  std::vector<CUcontext> retained_;
  bool checks_ = true;
};

// Runs once for each release:
//
//   using MyTest = cuseam::EachRelease;
//   CUSEAM_INSTANTIATE_FOR_RELEASES(MyTest);           // Releases/MyTest.Works/12_2
//   CUSEAM_INSTANTIATE_FOR_RELEASES(MyTest, "12.4");   // From that one on.
class EachRelease : public FakeDriverTest, public ::testing::WithParamInterface<Release> {
 protected:
  explicit EachRelease(MachineDescription description = {});
};

std::vector<Release> ReleasesFrom(std::string_view first = "11.4");
std::string NameOfRelease(const ::testing::TestParamInfo<Release>& info);
void PrintTo(const Release& release, std::ostream* out);

}  // namespace cuseam

#define CUSEAM_INSTANTIATE_FOR_RELEASES(fixture, ...)                                \
  INSTANTIATE_TEST_SUITE_P(Releases, fixture,                                        \
                           ::testing::ValuesIn(::cuseam::ReleasesFrom(__VA_ARGS__)), \
                           ::cuseam::NameOfRelease)

#endif  // CUSEAM_FAKE_DRIVER_TESTING_FIXTURES_H_
