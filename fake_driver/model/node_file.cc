#include "cuseam/fake_driver/model/node_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "cuseam/fake_driver/model/failure.h"

namespace cuseam::model {
namespace {

constexpr std::uint64_t kFileSize = kZoneSize * kZoneCount;

tl::unexpected<Error> HostError(const std::string& what) {
  return tl::unexpected(Error{.code = CUDA_ERROR_OPERATING_SYSTEM,
                              .message = "the fake's device memory needs " + what});
}

tl::unexpected<Error> CallFailed(const std::string& call) {
  return HostError(call + ", which failed: " + std::strerror(errno));
}

struct flock TokenLock(short type, std::uint64_t token) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(token), .l_len = 1};
}

}  // namespace

NodeFile::NodeFile(internal::Descriptor file) : file_(std::move(file)) {
  struct stat status{};
  if (fstat(file_.get(), &status) == 0) id_ = status.st_ino;
}

Result<NodeFile> NodeFile::Create() {
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < kFileSize) {
    return HostError("a huge sparse file, which 'ulimit -f' forbids");
  }
  internal::Descriptor file(memfd_create("cuseam-node", MFD_CLOEXEC));
  if (!file) return CallFailed("memfd_create");
  if (ftruncate(file.get(), kFileSize) != 0) return CallFailed("ftruncate");
  return NodeFile(std::move(file));
}

Result<NodeFile> NodeFile::Open(const std::string& path) {
  internal::Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (!file) return CallFailed("to open " + path);
  if (struct stat status{}; fstat(file.get(), &status) != 0 || status.st_size != kFileSize) {
    return HostError("another file than " + path);
  }
  return NodeFile(std::move(file));
}

Result<NodeFile> NodeFile::Reopen() const {
  return Open("/proc/self/fd/" + std::to_string(file_.get()));
}

bool NodeFile::IsSameFile(int other) const {
  struct stat status{};
  return fstat(other, &status) == 0 && status.st_ino == id_ && status.st_size == kFileSize;
}

std::byte* NodeFile::Map(std::uint64_t offset, std::size_t size, void* fixed) const {
  void* mapped = mmap(fixed, size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_NORESERVE | (fixed != nullptr ? MAP_FIXED : 0), file_.get(),
                      static_cast<off_t>(offset));
  Require(mapped != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  madvise(mapped, size, MADV_DONTDUMP);  // A core dump would touch every page.
  return static_cast<std::byte*>(mapped);
}

void NodeFile::Discard(std::uint64_t offset, std::uint64_t size) const {
  if (size == 0) return;
  fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
            static_cast<off_t>(size));
}

bool NodeFile::HoldToken(std::uint64_t token) const {
  struct flock lock = TokenLock(F_RDLCK, token);
  return fcntl(file_.get(), F_OFD_SETLK, &lock) == 0;
}

void NodeFile::DropToken(std::uint64_t token) const {
  struct flock lock = TokenLock(F_UNLCK, token);
  fcntl(file_.get(), F_OFD_SETLK, &lock);
}

bool NodeFile::IsTokenHeldElsewhere(std::uint64_t token) const {
  struct flock lock = TokenLock(F_WRLCK, token);
  return fcntl(file_.get(), F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

}  // namespace cuseam::model
