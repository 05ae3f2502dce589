// The results of single tests, from GoogleTest and pytest.

#ifndef CUSEAM_TOOLS_CLI_TEST_RESULTS_H_
#define CUSEAM_TOOLS_CLI_TEST_RESULTS_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/driver/result.h"

namespace cuseam::cli {

// From best to worst.
enum class Verdict { kSkipped, kPassed, kFailed };

const char* NameOf(Verdict verdict);

struct TestResult {
  std::string name;  // "Pool.Grows", or "test_pool.py::test_grows".
  Verdict verdict = Verdict::kPassed;
  double seconds = 0;
  std::string message;  // One line on why it did not pass.
  std::string failure;  // All that its framework said of that.
  std::string output;
  bool finished = true;  // If not, its process ended in it, and it has failed.
};

// A temporary folder. It goes, with its contents, when this object does.
class ResultsFolder {
 public:
  // For a batch. Other users cannot list it.
  static Result<ResultsFolder> Create();

  // For one run, whose processes alone know its name. Any user can write to it.
  Result<ResultsFolder> CreateInner() const;

  ResultsFolder(ResultsFolder&& other) noexcept;
  ResultsFolder& operator=(ResultsFolder&&) = delete;
  ~ResultsFolder();

  const std::filesystem::path& path() const { return path_; }

  // Those in the folder, and those that only the command's `output` shows, as after a crash. A test
  // that ran more than once has its worst result.
  std::vector<TestResult> Read(std::string_view output) const;

 private:
  explicit ResultsFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_TEST_RESULTS_H_
