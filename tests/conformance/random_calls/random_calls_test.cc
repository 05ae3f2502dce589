// The same random calls on the fake and on a GPU. With CUSEAM_TEST_RECORD=FILE, the GPU's side is
// written in the form of recordings/random-calls.tsv.

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/tests/conformance/random_calls/walk.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

constexpr std::size_t kCallsInAWalk = 250;
constexpr unsigned kWalksOnAGpu = 400;
constexpr unsigned kWalksWithoutOne = 40;

class Walker {
 public:
  explicit Walker(std::unique_ptr<IDriver> driver) : driver_(std::move(driver)) {}

  IDriver& driver() const { return *driver_; }

  Transcript Walk(unsigned seed) const {
    const ScopedContext scope = ValueOrThrow(ScopedContext::Enter(*driver_, primary_.get()));
    return WalkRandomly(*driver_, seed, kCallsInAWalk);
  }

 private:
  std::unique_ptr<IDriver> driver_;
  PrimaryContext primary_ = ValueOrThrow(
      Initialize(*driver_).and_then([&] { return PrimaryContext::Retain(*driver_, 0); }));
};

// FNV-1a, of one call with its arguments and all that it gave.
std::string Digest(const std::string& call) {
  std::uint32_t digest = 0x811c9dc5;
  for (const unsigned char letter : call) digest = (digest ^ letter) * 0x01000193;
  return internal::Hex(digest).substr(2);
}

std::vector<std::string> Digests(Transcript transcript) {
  std::ranges::transform(transcript, transcript.begin(), Digest);
  return transcript;
}

TEST(RandomCalls, TheFakeAnswersAsRecorded) {
  const Walker fake(ValueOrThrow(FakeDriver::Create("13.0")));
  std::istringstream recording(ReadFile("tests/conformance/recordings/random-calls.tsv"));
  for (unsigned seed = 0; seed < kWalksWithoutOne; ++seed) {
    std::string line;
    std::getline(recording, line);
    const std::vector<std::string> recorded = internal::Split(line, '\t');
    const Transcript calls = fake.Walk(seed);
    const std::vector<std::string> actual = Digests(calls);
    const std::size_t agreed = std::ranges::mismatch(actual, recorded).in1 - actual.begin();
    EXPECT_TRUE(actual == recorded)
        << "seed " << seed << " parts from the GPU at call " << agreed + 1
        << ", where the fake has: " << (agreed < calls.size() ? calls[agreed] : "ended");
  }
}

TEST(RandomCalls, TheFakeAnswersAsThisGpuDoes) {
  const Walker real(ValueOrThrow(RealDriver::Open()));
  int sms = 0;
  CUSEAM_CALL_OR_THROW(real.driver(), DeviceGetAttribute, &sms,
                       CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0);
  if (sms != 132) GTEST_SKIP() << "the fake's splits are those of a 132-SM Hopper";
  const Walker fake(ValueOrThrow(FakeDriver::Create(FormatVersion(real.driver().Version()))));
  const char* path = std::getenv("CUSEAM_TEST_RECORD");
  std::ofstream recording(path != nullptr ? path : "/dev/null");

  std::size_t agreed = 0;
  for (unsigned seed = 0; seed < kWalksOnAGpu; ++seed) {
    const Transcript expected = real.Walk(seed);
    const Transcript actual = fake.Walk(seed);
    if (seed < kWalksWithoutOne) recording << internal::Join(Digests(expected), "\t") << "\n";
    const auto [on_gpu, on_fake] = std::ranges::mismatch(expected, actual);
    agreed += on_gpu - expected.begin();
    EXPECT_TRUE(expected == actual)
        << "seed " << seed << "\n   GPU: " << (on_gpu != expected.end() ? *on_gpu : "ended")
        << "\n  fake: " << (on_fake != actual.end() ? *on_fake : "ended");
  }
  std::cout << agreed << " calls agreed\n";
}

}  // namespace
}  // namespace cuseam::test
