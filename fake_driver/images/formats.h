// Internal: the parser of each format, and what they share.
#ifndef CUSEAM_FAKE_DRIVER_IMAGES_FORMATS_H_
#define CUSEAM_FAKE_DRIVER_IMAGES_FORMATS_H_

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "cuseam/fake_driver/images/image.h"

namespace cuseam::images {

inline constexpr std::size_t kLargestImage = std::size_t{1} << 30;

inline constexpr std::string_view kElfMagic = "\177ELF";
inline constexpr std::string_view kFatbinMagic = "\x50\xed\x55\xba";

inline void Expect(bool holds, const char* reason, CUresult code = CUDA_ERROR_INVALID_IMAGE) {
  if (!holds) model::Fail(code, reason);
}

inline std::string_view Slice(std::string_view bytes, std::size_t offset, std::size_t size) {
  Expect(offset <= bytes.size() && size <= bytes.size() - offset, "the image is truncated");
  return bytes.substr(offset, size);
}

template <class T>
T Read(std::string_view bytes, std::size_t offset = 0) {
  T value;
  const std::string_view slice = Slice(bytes, offset, sizeof value);
  std::memcpy(&value, slice.data(), slice.size());
  return value;
}

// sm_90, sm_90a or sm_100f.
struct Architecture {
  enum class Scope { kAndLater, kFamily, kExactly };

  int number;
  Scope scope;

  // Machine code never crosses a major version, and PTX may.
  bool RunsOn(int compute_capability, bool is_ptx) const {
    if (scope == Scope::kExactly) return number == compute_capability;
    const bool same_major = number / 10 == compute_capability / 10;
    return number <= compute_capability && (same_major || (is_ptx && scope == Scope::kAndLater));
  }
};

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t size;
};

Image ParsePtx(std::string_view text, Target target);
Image ParseCubin(std::string_view bytes, Target target);
Image ParseFatbin(std::string_view bytes, Target target);

// The PTX in a fatbin that best stands for a cubin of that architecture.
Source SourceInFatbin(std::string_view bytes, int cubin_architecture, Target target);

}  // namespace cuseam::images

#endif  // CUSEAM_FAKE_DRIVER_IMAGES_FORMATS_H_
