#include "cuseam/tools/inspect/wheel.h"

#include <archive.h>
#include <archive_entry.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>

#include "cuseam/driver/descriptor.h"

namespace cuseam::inspect {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kLargestElfFile = 4096 * kMiB;

// Code deflates to about a third. The limit bounds the work that a small wheel can ask for.
constexpr std::uint64_t kMostInflation = 100;
constexpr std::uint64_t kAlwaysAllowed = 256 * kMiB;

// libarchive converts names to the thread's locale, and drops those that the locale cannot spell.
class ScopedUtf8 {
 public:
  ScopedUtf8() : utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), outer_(uselocale(utf8_)) {}
  ScopedUtf8(const ScopedUtf8&) = delete;
  ScopedUtf8& operator=(const ScopedUtf8&) = delete;
  ~ScopedUtf8() {
    uselocale(outer_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }

 private:
  locale_t utf8_;
  locale_t outer_;
};

// With no control characters, so that a name cannot add lines to the report.
std::string NameOf(archive_entry* entry, int index) {
  const char* stored = archive_entry_pathname(entry);
  std::string name = stored != nullptr ? stored : "(entry " + std::to_string(index) + ")";
  std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' ' || byte == 127; }, '?');
  return name;
}

tl::unexpected<Error> CannotUnpack(const std::string& path, archive* zip) {
  const char* reason = archive_error_string(zip);
  const std::string text = reason != nullptr ? reason : "it is not the size that the wheel gives";
  return BadArgument(path + ": cannot be unpacked: " + text.substr(0, text.find('\n')));
}

// Takes the size of the entry, if it is an ELF file, from `allowance`.
Result<> VisitIfElf(archive* zip, archive_entry* entry, const std::string& path,
                    std::uint64_t& allowance, const ElfVisitor& visit) {
  if (archive_entry_is_encrypted(entry) != 0) return BadArgument(path + ": it is encrypted");
  char magic[SELFMAG] = {};
  if (archive_read_data(zip, magic, SELFMAG) < 0) return CannotUnpack(path, zip);
  if (std::memcmp(magic, ELFMAG, SELFMAG) != 0) return {};

  const auto size = std::max<std::uint64_t>(archive_entry_size(entry), SELFMAG);
  const std::string large = path + ": it unpacks to " + std::to_string(size / kMiB) + " MiB";
  if (size > kLargestElfFile)
    return BadArgument(large + ", and the most is 4 GiB. Unpack the wheel, and name the folder");
  if (size > allowance) {
    return BadArgument(large + ", which makes the ELF files over " +
                       std::to_string(kMostInflation) + " times the size of the wheel");
  }
  allowance -= size;

  // Asking for a byte more reaches the end of the entry, where its checksum is tested.
  const std::unique_ptr<char[]> image(new (std::nothrow) char[size + 1]);
  if (image == nullptr) return BadArgument(large + ", and there is not that much memory");
  std::memcpy(image.get(), magic, SELFMAG);
  const auto rest = static_cast<la_ssize_t>(size - SELFMAG);
  if (archive_read_data(zip, image.get() + SELFMAG, rest + 1) != rest)
    return CannotUnpack(path, zip);
  visit(path, {image.get(), size});
  return {};
}

}  // namespace

bool IsNamedAsWheel(const std::string& path) { return path.ends_with(".whl"); }

Result<> ForEachElfInWheel(const std::string& path, const ElfVisitor& visit) {
  const internal::Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!descriptor || fstat(descriptor.get(), &status) != 0)
    return BadArgument(path + ": " + std::strerror(errno));

  const ScopedUtf8 names;
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
  // By the central directory, as pip reads it. A download that was cut short has none.
  archive_read_support_format_zip_seekable(zip.get());
  constexpr std::size_t kBlockSize = 64 << 10;
  if (!S_ISREG(status.st_mode) ||
      archive_read_open_fd(zip.get(), descriptor.get(), kBlockSize) != ARCHIVE_OK)
    return BadArgument(path + ": not a wheel: it is truncated, or is no zip file");

  std::uint64_t allowance = std::max(kAlwaysAllowed, kMostInflation * status.st_size);
  for (int index = 1;; ++index) {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(zip.get(), &entry);
    if (result == ARCHIVE_EOF) return {};
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return CannotUnpack(path, zip.get());
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    archive_clear_error(zip.get());
    CUSEAM_RETURN_IF_ERROR(
        VisitIfElf(zip.get(), entry, path + "/" + NameOf(entry, index), allowance, visit));
  }
}

}  // namespace cuseam::inspect
