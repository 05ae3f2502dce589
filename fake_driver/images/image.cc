#include "cuseam/fake_driver/images/image.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <span>

#include "cuseam/fake_driver/images/formats.h"

namespace cuseam::images {
namespace {

// Then the size of the rest, and then each input after its own size.
constexpr std::string_view kLinkedMagic = "\177cuseam1";
// The same, for a fatbin and then those that nvlink made it from, which alone have PTX.
constexpr std::string_view kPrelinkedMagic = "\177cuseam2";
constexpr std::size_t kSizeField = sizeof(std::uint64_t);

// As the toolkit's fatbinary_section.h lays it out.
constexpr std::string_view kWrapperMagic = "\xb1\x43\x62\x46";
struct FatbinWrapper {
  static constexpr int kLinkedVersion = 2;

  int magic;
  int version;
  const void* fatbin;
  const void* const* prelinked;  // Of that version. Null ends it.
};

// Reads the caller's memory through a pipe, so that the kernel reports a bad address.
class CarefulReader {
 public:
  explicit CarefulReader(const void* start) : start_(static_cast<const char*>(start)) {
    Expect(pipe2(ends_, O_CLOEXEC) == 0, "no descriptor is left", CUDA_ERROR_OPERATING_SYSTEM);
  }
  CarefulReader(const CarefulReader&) = delete;
  CarefulReader& operator=(const CarefulReader&) = delete;
  ~CarefulReader() { std::ranges::for_each(ends_, close); }

  std::string_view UpTo(std::size_t size) {
    Expect(size <= kLargestImage, "the image claims to be larger than 1 GiB");
    while (bytes_.size() < size) ReadMore();
    return std::string_view(bytes_).substr(0, size);
  }

  std::string_view Text() {
    for (std::size_t searched = 0;; ReadMore()) {
      if (const auto end = bytes_.find('\0', searched); end != std::string::npos) return UpTo(end);
      searched = bytes_.size();
    }
  }

 private:
  void ReadMore() {
    constexpr std::size_t kPage = 4096;
    const char* next = start_ + bytes_.size();
    const std::size_t size = kPage - reinterpret_cast<std::uintptr_t>(next) % kPage;
    bytes_.resize(bytes_.size() + size);
    // Not write(), which the sanitizers would check against the caller's allocation.
    Expect(syscall(SYS_write, ends_[1], next, size) > 0 &&
               read(ends_[0], bytes_.data() + bytes_.size() - size, size) > 0,
           "the image runs into unreadable memory");
  }

  const char* start_;
  int ends_[2] = {-1, -1};
  std::string bytes_;
};

std::size_t Sum(std::uint64_t offset, std::uint64_t size) {
  Expect(offset <= kLargestImage && size <= kLargestImage,
         "the image claims to be larger than 1 GiB");
  return offset + size;
}

std::size_t SizeOfElf(CarefulReader& reader) {
  const auto header = Read<Elf64_Ehdr>(reader.UpTo(sizeof(Elf64_Ehdr)));
  std::size_t size =
      std::max({sizeof header, Sum(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)),
                Sum(header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr))});
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    const auto section =
        Read<Elf64_Shdr>(reader.UpTo(size), header.e_shoff + i * sizeof(Elf64_Shdr));
    const bool in_file = section.sh_type != SHT_NOBITS && section.sh_type < SHT_LOPROC;
    if (in_file) size = std::max(size, Sum(section.sh_offset, section.sh_size));
  }
  return size;
}

std::string Sized(std::string_view bytes) {
  const std::uint64_t size = bytes.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size).append(bytes);
}

Image ParseInput(std::string_view bytes, Target target) {
  if (bytes.starts_with(kElfMagic)) return ParseCubin(bytes, target);
  if (bytes.starts_with(kFatbinMagic)) return ParseFatbin(bytes, target);
  return ParsePtx(bytes, target);
}

std::string Bundle(std::string_view magic, const std::vector<std::string>& inputs) {
  std::string body;
  for (const std::string& input : inputs) body += Sized(input);
  return std::string(magic) + Sized(body);
}

std::vector<std::string_view> Unbundle(std::string_view bytes) {
  bytes.remove_prefix(kLinkedMagic.size());
  std::vector<std::string_view> inputs;
  for (bytes = Slice(bytes, kSizeField, Read<std::uint64_t>(bytes)); !bytes.empty();) {
    inputs.push_back(Slice(bytes, kSizeField, Read<std::uint64_t>(bytes)));
    bytes.remove_prefix(kSizeField + inputs.back().size());
  }
  return inputs;
}

void AddSource(Source& to, Source from) {
  std::ranges::move(from.units, std::back_inserter(to.units));
  if (!to.other_architecture) to.other_architecture = from.other_architecture;
}

Image ParseLinked(std::string_view bytes, Target target) {
  Image linked{.source_architecture = target.compute_capability,
               .binary_architecture = target.compute_capability};
  std::set<std::string> kernels;
  std::set<std::string> exports;
  std::vector<std::vector<Variable>> variables;
  for (const std::string_view input : Unbundle(bytes)) {
    Image part = ParseInput(input, target);
    for (const Kernel& kernel : part.kernels) {
      Expect(!kernel.is_exported || kernels.insert(kernel.name).second, "a kernel is defined twice",
             CUDA_ERROR_INVALID_SOURCE);
    }
    std::ranges::move(part.kernels, std::back_inserter(linked.kernels));
    std::ranges::move(part.imports, std::back_inserter(linked.imports));
    exports.insert(part.exports.begin(), part.exports.end());
    variables.push_back(std::move(part.variables));
    AddSource(linked.source, std::move(part.source));
  }
  linked.variables = ptx::MergeGlobals(std::move(variables));
  std::erase_if(linked.imports, [&](const std::string& name) { return exports.contains(name); });
  return linked;
}

Image ParsePrelinked(std::string_view bytes, Target target) {
  const std::vector<std::string_view> fatbins = Unbundle(bytes);
  Expect(!fatbins.empty(), "the image is truncated");
  Image image = ParseFatbin(fatbins[0], target);
  Source source;
  for (const std::string_view input : std::span(fatbins).subspan(1))
    AddSource(source, SourceInFatbin(input, image.source_architecture, target));
  if (image.source.units.empty()) image.source = std::move(source);
  return image;
}

std::string CopyWrapped(const FatbinWrapper& wrapper) {
  std::vector<std::string> fatbins = {CopyImage(wrapper.fatbin, false)};
  if (wrapper.version != FatbinWrapper::kLinkedVersion || wrapper.prelinked == nullptr)
    return std::move(fatbins[0]);
  CarefulReader list(static_cast<const void*>(wrapper.prelinked));
  for (std::size_t at = 0; const auto* next = Read<const void*>(list.UpTo(at + sizeof(void*)), at);
       at += sizeof next)
    fatbins.push_back(CopyImage(next, false));
  return Bundle(kPrelinkedMagic, fatbins);
}

}  // namespace

std::string CopyImage(const void* image, bool may_be_wrapper) {
  CarefulReader reader(image);
  // A byte at a time, because text may be shorter than any magic number.
  const auto starts_with = [&](std::string_view magic) {
    std::size_t matched = 0;
    while (matched < magic.size() && reader.UpTo(matched + 1).back() == magic[matched]) ++matched;
    return matched == magic.size();
  };
  if (starts_with(kElfMagic)) return std::string(reader.UpTo(SizeOfElf(reader)));
  if (starts_with(kFatbinMagic)) {
    const auto header = Read<FatbinHeader>(reader.UpTo(sizeof(FatbinHeader)));
    return std::string(reader.UpTo(Sum(header.header_size, header.size)));
  }
  if (may_be_wrapper && starts_with(kWrapperMagic))
    return CopyWrapped(Read<FatbinWrapper>(reader.UpTo(sizeof(FatbinWrapper))));
  if (starts_with(kLinkedMagic)) {
    constexpr std::size_t kHeader = kLinkedMagic.size() + kSizeField;
    const auto size = Read<std::uint64_t>(reader.UpTo(kHeader), kLinkedMagic.size());
    return std::string(reader.UpTo(Sum(kHeader, size)));
  }
  return std::string(reader.Text());
}

Image ParseImage(std::string_view bytes, Target target) {
  if (bytes.starts_with(kPrelinkedMagic)) return ParsePrelinked(bytes, target);
  return bytes.starts_with(kLinkedMagic) ? ParseLinked(bytes, target) : ParseInput(bytes, target);
}

std::string LinkImages(const std::vector<std::string>& inputs) {
  return Bundle(kLinkedMagic, inputs);
}

}  // namespace cuseam::images
