#include "cuseam/fake_driver/live_machine/shared_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/base/standard_error.h"

namespace cuseam::model {
namespace {

constexpr std::uint64_t kFileSize = kZoneSize * kZoneCount;
constexpr char kClosed[] = "the program closed the descriptor of the fake's device memory";

std::atomic<std::uint64_t> next_mark = kFileSize - 1;

tl::unexpected<Error> HostError(const std::string& message) {
  return tl::unexpected(Error{.code = CUDA_ERROR_OPERATING_SYSTEM, .message = message});
}

tl::unexpected<Error> CallFailed(const std::string& call) {
  return HostError("the fake's device memory needs " + call +
                   ", which failed: " + std::strerror(errno));
}

struct flock TokenLock(short type, std::uint64_t token) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(token), .l_len = 1};
}

bool SetLock(int file, short type, std::uint64_t token) {
  struct flock lock = TokenLock(type, token);
  return fcntl(file, F_OFD_SETLK, &lock) == 0;
}

}  // namespace

SharedFile::SharedFile(internal::Descriptor file, Finder find) : find_(find), mark_(next_mark--) {
  struct stat status{};
  fstat(file.get(), &status);
  device_ = status.st_dev;
  inode_ = status.st_ino;
  number_ = Claim(std::move(file)).Detach();
}

SharedFile::SharedFile(SharedFile&& other) noexcept { *this = std::move(other); }

SharedFile& SharedFile::operator=(SharedFile&& other) noexcept {
  std::swap(find_, other.find_);
  std::swap(device_, other.device_);
  std::swap(inode_, other.inode_);
  std::swap(mark_, other.mark_);
  number_ = other.number_.exchange(number_);
  return *this;
}

SharedFile::~SharedFile() {
  if (IsOwn(number_)) close(number_);
}

Result<SharedFile> SharedFile::Create() {
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < kFileSize) {
    return HostError(
        "the fake's device memory needs a huge sparse file, which 'ulimit -f' forbids");
  }
  internal::Descriptor file(memfd_create("cuseam-machine", MFD_CLOEXEC));
  if (!file) return CallFailed("memfd_create");
  if (ftruncate(file.get(), kFileSize) != 0) return CallFailed("ftruncate");
  return SharedFile(std::move(file), nullptr);
}

Result<SharedFile> SharedFile::Find(Finder find) {
  internal::Descriptor file = find();
  if (!file) return HostError("the machine's file is out of reach");
  return SharedFile(std::move(file), find);
}

Result<SharedFile> SharedFile::Reopen() const {
  internal::Descriptor file = OpenAnew();
  if (file) return SharedFile(std::move(file), find_);
  return IsOwn(number_) ? CallFailed("to open /proc/self/fd") : HostError(kClosed);
}

internal::Descriptor SharedFile::OpenAnew() const {
  if (const int number = number_; IsOwn(number)) {
    const std::string path = "/proc/self/fd/" + std::to_string(number);
    if (internal::Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC)); file) return file;
  }
  return find_ != nullptr ? find_() : internal::Descriptor();
}

// Marks a description, and moves it clear of the standard streams, which a program writes to even
// when they are closed, and of the numbers that scripts pick.
internal::Descriptor SharedFile::Claim(internal::Descriptor file) const {
  lseek(file.get(), static_cast<off_t>(mark_), SEEK_SET);
  for (const int lowest : {32, STDERR_FILENO + 1}) {
    if (file.get() >= lowest) return file;
    if (internal::Descriptor moved(fcntl(file.get(), F_DUPFD_CLOEXEC, lowest)); moved) return moved;
  }
  return internal::Descriptor();
}

bool SharedFile::IsOwn(int number) const {
  return number >= 0 && std::cmp_equal(lseek(number, 0, SEEK_CUR), mark_);
}

bool SharedFile::IsSameFile(int other) const {
  struct stat status{};
  return fstat(other, &status) == 0 && status.st_dev == device_ && status.st_ino == inode_;
}

int SharedFile::descriptor() const {
  int number = number_;
  if (IsOwn(number)) return number;
  internal::Descriptor found = find_ != nullptr ? find_() : internal::Descriptor();
  if (!found) return -1;
  found = Claim(std::move(found));
  // Otherwise another thread was first.
  return number_.compare_exchange_strong(number, found.get()) ? found.Detach() : number;
}

std::byte* SharedFile::Map(std::uint64_t offset, std::size_t size, void* fixed) const {
  const int file = descriptor();
  Require(file >= 0, CUDA_ERROR_OPERATING_SYSTEM, kClosed);
  void* mapped = mmap(fixed, size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_NORESERVE | (fixed != nullptr ? MAP_FIXED : 0), file,
                      static_cast<off_t>(offset));
  if (mapped == MAP_FAILED) FailToMap();
  madvise(mapped, size, MADV_DONTDUMP);  // A core dump would touch every page.
  return static_cast<std::byte*>(mapped);
}

bool SharedFile::Read(std::uint64_t offset, void* bytes, std::size_t size) const {
  return size == 0 ||
         std::cmp_equal(pread(descriptor(), bytes, size, static_cast<off_t>(offset)), size);
}

void SharedFile::Discard(std::uint64_t offset, std::uint64_t size) const {
  if (size == 0) return;
  fallocate(descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
            static_cast<off_t>(size));
}

bool SharedFile::HoldToken(std::uint64_t token) const {
  return SetLock(descriptor(), F_RDLCK, token);
}

void SharedFile::DropToken(std::uint64_t token) const { SetLock(descriptor(), F_UNLCK, token); }

bool SharedFile::IsTokenHeldElsewhere(std::uint64_t token) const {
  struct flock lock = TokenLock(F_WRLCK, token);
  return fcntl(descriptor(), F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

// The label is the position, past the end of the file so that reading gives nothing.
internal::Descriptor SharedFile::Export(std::uint64_t token, std::uint64_t label) const {
  internal::Descriptor file = OpenAnew();
  const bool made = file && SetLock(file.get(), F_RDLCK, token) &&
                    lseek(file.get(), static_cast<off_t>(label), SEEK_END) >= 0;
  return made ? std::move(file) : internal::Descriptor();
}

std::optional<std::uint64_t> SharedFile::LabelOfExported(int exported) const {
  if (!IsSameFile(exported)) return std::nullopt;
  return lseek(exported, 0, SEEK_CUR) - kFileSize;
}

void FailToMap() {
  std::string reason = "the host has no address space left for the fake";
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    reason += ": 'ulimit -v' limits it to " + std::to_string(limit.rlim_cur / 1024) + " KiB";
    static std::atomic_flag said;
    if (!said.test_and_set()) Say(reason);
  }
  Fail(CUDA_ERROR_OUT_OF_MEMORY, reason);
}

}  // namespace cuseam::model
