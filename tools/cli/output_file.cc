#include "cuseam/tools/cli/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>

namespace cuseam::cli {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> CannotWrite(const OutputOption& option, int error) {
  return BadArgument(option.name + ": cannot write '" + *option.path +
                     "': " + std::strerror(error));
}

// One that we inherited for writing to that file. Our own are closed on exec.
std::optional<int> InheritedDescriptorOf(const std::string& path) {
  struct stat wanted{};
  if (stat(path.c_str(), &wanted) != 0) return std::nullopt;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd", ignored)) {
    const int number = std::stoi(entry.path().filename());
    struct stat status{};
    if (fstat(number, &status) == 0 && status.st_dev == wanted.st_dev &&
        status.st_ino == wanted.st_ino && fcntl(number, F_GETFD) == 0 &&
        (fcntl(number, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return number;
    }
  }
  return std::nullopt;
}

Result<> CheckOne(const OutputOption& option) {
  const std::string& path = *option.path;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return CannotWrite(option, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return {};
  const fs::path folder = fs::path(path).parent_path() / ".";
  if (errno == ENOENT && !path.empty() && access(folder.c_str(), W_OK) == 0) return {};
  return CannotWrite(option, errno);
}

}  // namespace

Result<> CheckWritable(const std::vector<OutputOption>& options) {
  std::map<fs::path, std::string> writers;
  for (const OutputOption& option : options) {
    if (!option.path || InheritedDescriptorOf(*option.path)) continue;
    CUSEAM_RETURN_IF_ERROR(CheckOne(option));
    std::error_code ignored;
    if (fs::is_character_file(*option.path, ignored)) continue;
    const auto [writer, is_first] =
        writers.emplace(fs::weakly_canonical(fs::absolute(*option.path), ignored), option.name);
    if (!is_first) {
      return BadArgument(option.name + ": " + writer->second + " writes '" + *option.path +
                         "' too");
    }
  }
  return {};
}

Result<OutputFile> OutputFile::Open(const OutputOption& option) {
  const std::optional<int> inherited = InheritedDescriptorOf(*option.path);
  internal::Descriptor file(
      inherited ? fcntl(*inherited, F_DUPFD_CLOEXEC, 0)
                : open(option.path->c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file) return CannotWrite(option, errno);
  return OutputFile(option, std::move(file));
}

void OutputFile::Write(std::string_view text) {
  while (!text.empty() && error_ == 0) {
    const ssize_t count = write(file_.get(), text.data(), text.size());
    if (count >= 0) text.remove_prefix(count);
    if (count < 0 && errno != EINTR) error_ = errno;
  }
}

Result<> OutputFile::Close() {
  if (close(file_.Detach()) != 0 && error_ == 0) error_ = errno;
  return error_ == 0 ? Result<>() : CannotWrite(option_, error_);
}

Result<> WriteFile(const OutputOption& option, std::string_view content) {
  CUSEAM_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Open(option));
  file.Write(content);
  return file.Close();
}

}  // namespace cuseam::cli
