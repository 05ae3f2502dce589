// A fatbin is a list of cubins and PTX for several GPUs, each of which may be compressed.

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <climits>
#include <optional>
#include <tuple>
#include <utility>

#include "cuseam/fake_driver/images/formats.h"
#include "cuseam/fake_driver/profiles/behaviours.h"

namespace cuseam::images {
namespace {

struct EntryHeader {
  static constexpr std::uint16_t kPtx = 1;
  static constexpr std::uint16_t kCubin = 2;

  static constexpr std::uint64_t kLz4 = 0x2000;
  static constexpr std::uint64_t kZstd = 0x8000;
  static constexpr std::uint64_t kArchitectureSpecific = 0x100000;
  static constexpr std::uint64_t kFamilySpecific = 0x200000;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t padded_size;
  std::uint32_t compressed_size;
  std::uint32_t unused_before_architecture[2];
  std::uint32_t architecture;
  std::uint32_t unused_before_flags[2];
  std::uint64_t flags;
  std::uint64_t unused_before_size;
  std::uint64_t uncompressed_size;
};

struct Entry {
  EntryHeader header;
  std::string_view payload;

  int architecture() const { return static_cast<int>(header.architecture & 0xffff); }

  bool RunsOn(int compute_capability) const {
    using enum Architecture::Scope;
    const Architecture own{architecture(),
                           (header.flags & EntryHeader::kArchitectureSpecific) != 0 ? kExactly
                           : (header.flags & EntryHeader::kFamilySpecific) != 0     ? kFamily
                                                                                    : kAndLater};
    return (header.kind == EntryHeader::kPtx || header.kind == EntryHeader::kCubin) &&
           own.RunsOn(compute_capability, header.kind == EntryHeader::kPtx);
  }

  // Any cubin beats any PTX, and then the newer wins.
  auto Rank() const { return std::pair(header.kind, header.architecture); }
};

std::string Unpack(const Entry& entry, int driver_version) {
  const EntryHeader& header = entry.header;
  if ((header.flags & (EntryHeader::kLz4 | EntryHeader::kZstd)) == 0)
    return std::string(entry.payload);
  const std::string_view packed = Slice(entry.payload, 0, header.compressed_size);
  // Neither method packs tighter, and a false size must not cost a gigabyte.
  constexpr std::size_t kBestRatio = 1 << 15;
  Expect(header.uncompressed_size <= std::min(kLargestImage, kBestRatio * packed.size()),
         "a compressed part claims an impossible size");
  std::string bytes(header.uncompressed_size, '\0');
  std::size_t size = 0;
  if ((header.flags & EntryHeader::kZstd) != 0) {
    Expect(behaviour::kZstdFatbins.IsIn(driver_version), "this compression needs driver 12.4");
    size = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
  } else {
    size = LZ4_decompress_safe(packed.data(), bytes.data(), static_cast<int>(packed.size()),
                               static_cast<int>(bytes.size()));
  }
  Expect(size == bytes.size(), "a compressed part is corrupt");
  return bytes;
}

std::vector<Entry> EntriesOf(std::string_view bytes) {
  const auto header = Read<FatbinHeader>(bytes);
  std::vector<Entry> entries;
  for (std::string_view rest = Slice(bytes, header.header_size, header.size); !rest.empty();) {
    Entry& entry = entries.emplace_back(Entry{Read<EntryHeader>(rest)});
    Expect(entry.header.header_size >= sizeof(EntryHeader), "a part's header is too short");
    entry.payload = Slice(rest, entry.header.header_size, entry.header.padded_size);
    rest.remove_prefix(entry.header.header_size + entry.payload.size());
  }
  return entries;
}

}  // namespace

Source SourceInFatbin(std::string_view bytes, int cubin_architecture, Target target) {
  // The cubin's own comes first, then the nearest older one, and then the nearest newer one.
  const auto rank = [&](const Entry& entry) {
    return std::tuple(entry.RunsOn(target.compute_capability),
                      entry.architecture() <= cubin_architecture,
                      -std::abs(entry.architecture() - cubin_architecture),
                      entry.header.flags & EntryHeader::kArchitectureSpecific);
  };
  std::vector<Entry> entries = EntriesOf(bytes);
  std::erase_if(entries, [](const Entry& entry) { return entry.header.kind != EntryHeader::kPtx; });
  Source source;
  if (entries.empty()) return source;
  const Entry& best = *std::ranges::max_element(entries, {}, rank);
  const bool runs = best.RunsOn(target.compute_capability);
  if (!runs || best.architecture() != cubin_architecture)
    source.other_architecture = best.architecture();
  if (!runs) return source;
  // No driver unpacks this, so no driver's limits apply.
  source.units.emplace_back([header = best.header, payload = std::string(best.payload)] {
    std::string text = Unpack({header, payload}, INT_MAX);
    text.resize(std::min(text.find('\0'), text.size()));
    return std::make_shared<const ptx::Unit>(std::move(text));
  });
  return source;
}

Image ParseFatbin(std::string_view bytes, Target target) {
  std::optional<Entry> best;
  for (const Entry& entry : EntriesOf(bytes)) {
    if (entry.RunsOn(target.compute_capability) && (!best || entry.Rank() > best->Rank()))
      best = entry;
  }
  Expect(best.has_value(), "no part of the fatbin is for this GPU", CUDA_ERROR_NO_BINARY_FOR_GPU);
  const std::string part = Unpack(*best, target.driver_version);
  if (best->header.kind == EntryHeader::kPtx) return ParsePtx(part, target);

  // What a cubin's line information holds is its own PTX too, but names no source lines.
  Image image = ParseCubin(part, target);
  Source beside = SourceInFatbin(bytes, image.source_architecture, target);
  if (image.source.units.empty() || (!beside.units.empty() && !beside.other_architecture))
    image.source = std::move(beside);
  return image;
}

}  // namespace cuseam::images
