// Files that an option names. Errors start with that option.

#ifndef CUSEAM_TOOLS_CLI_OUTPUT_FILE_H_
#define CUSEAM_TOOLS_CLI_OUTPUT_FILE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/driver/descriptor.h"
#include "cuseam/driver/result.h"

namespace cuseam::cli {

struct OutputOption {
  std::string name;  // "--report"
  std::optional<std::string> path;
};

// For before the command runs. It does not touch an earlier file, and refuses one file for two.
Result<> CheckWritable(const std::vector<OutputOption>& options);

// It replaces an earlier file. But a file that we were given open, such as /dev/stdout, is written
// through that descriptor, so that what else goes there is kept.
class OutputFile {
 public:
  static Result<OutputFile> Open(const OutputOption& option);

  // The first failure is kept for Close.
  void Write(std::string_view text);
  Result<> Close();

 private:
  OutputFile(OutputOption option, internal::Descriptor file)
      : option_(std::move(option)), file_(std::move(file)) {}

  OutputOption option_;
  internal::Descriptor file_;
  int error_ = 0;
};

Result<> WriteFile(const OutputOption& option, std::string_view content);

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_OUTPUT_FILE_H_
