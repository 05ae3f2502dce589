// Which bytes of memory hold no value, and why.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_VALUES_DEFINEDNESS_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_VALUES_DEFINEDNESS_H_

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "cuseam/fake_driver/checks/shadow.h"

namespace cuseam::checks {

// Why a byte holds no value. Those after the named ones are skipped kernels.
enum class Origin : std::uint8_t { kDefined, kDeviceMemory, kSharedMemory };

// Memory that it has not been told of is defined.
class Definedness {
 public:
  struct Hole {
    std::size_t offset;
    Origin origin;
  };

  void Set(Bytes range, Origin origin);

  // These two are quick for the few bytes that a warp takes.
  void Define(Bytes range) {
    if (!IsDefined(range)) Set(range, Origin::kDefined);
  }

  bool IsDefined(Bytes range) {
    if (OffsetInPage(range.data()) + range.size() > kShadowPage) [[unlikely]]
      return !FindHole(range, 1);
    Origins::Page* page = origins_.Find(range.data());
    if (page == nullptr || page->is_uniform())
      return page == nullptr || page->every_cell() == Origin::kDefined;
    return AreAllDefined({page->CellAt(range.data()), range.size()});
  }

  // Changes only the bytes that are undefined.
  void Blame(Bytes range, Origin origin);

  // `to` has the size of `from`.
  void Copy(const std::byte* to, Bytes from);

  // The first aligned word, of `size` bytes or as many as are in the range, that is all undefined.
  std::optional<Hole> FindHole(Bytes range, std::size_t size);

  // That of its first byte if all are undefined. A word that is partly written is most often a
  // structure with padding, so it counts as defined.
  Origin OriginOfWhole(Bytes range);

  Origin OriginOfSkipped(const std::string& kernel);

  // "device memory that was never written"
  std::string Describe(Origin origin) const;

 private:
  using Origins = Shadow<Origin, 1>;

  static bool AreAllDefined(std::span<const Origin> origins) {
    std::uint32_t any = 0;
    std::size_t done = 0;
    for (std::uint32_t word = 0; done + sizeof word <= origins.size(); done += sizeof word) {
      std::memcpy(&word, &origins[done], sizeof word);
      any |= word;
    }
    for (; done < origins.size(); ++done) any |= static_cast<std::uint8_t>(origins[done]);
    return any == 0;
  }

  // Calls `visit(offset, origins, size)` for each part. A uniform part gives one origin.
  template <class Visit>
  void ForEachPart(Bytes range, Visit visit);

  Origins origins_;
  std::vector<std::string> skipped_kernels_;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_VALUES_DEFINEDNESS_H_
