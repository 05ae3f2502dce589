#include "cuseam/tools/cli/output_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace cuseam::cli {
namespace {

tl::unexpected<Error> CannotWrite(const std::string& option, const std::string& path, int error) {
  return BadArgument(option + ": cannot write '" + path + "': " + std::strerror(error));
}

}  // namespace

Result<> CheckWritable(const std::string& option, const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return CannotWrite(option, path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return {};
  const std::filesystem::path folder = std::filesystem::path(path).parent_path() / ".";
  if (errno == ENOENT && !path.empty() && access(folder.c_str(), W_OK) == 0) return {};
  return CannotWrite(option, path, errno);
}

Result<> WriteFile(const std::string& option, const std::string& path, const std::string& content) {
  if (std::ofstream(path) << content << std::flush) return {};
  return CannotWrite(option, path, errno);
}

}  // namespace cuseam::cli
