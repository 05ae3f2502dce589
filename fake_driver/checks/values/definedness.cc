#include "cuseam/fake_driver/checks/values/definedness.h"

#include "cuseam/driver/text.h"

namespace cuseam::checks {
namespace {

constexpr std::size_t kFirstSkipped = static_cast<std::size_t>(Origin::kSharedMemory) + 1;
constexpr std::size_t kOtherSkipped = UINT8_MAX;

}  // namespace

template <class Visit>
void Definedness::ForEachPart(Bytes range, Visit visit) {
  static constexpr Origin kAbsent = Origin::kDefined;
  ForEachPageOf(range, [&](Bytes part) {
    Origins::Page* page = origins_.Find(part.data());
    visit(part.data() - range.data(),
          page == nullptr      ? std::span(&kAbsent, 1)
          : page->is_uniform() ? std::span<const Origin>(&page->every_cell(), 1)
                               : std::span<const Origin>(page->CellAt(part.data()), part.size()),
          part.size());
  });
}

void Definedness::Set(Bytes range, Origin origin) {
  ForEachPageOf(range, [&](Bytes part) {
    if (origin == Origin::kDefined && origins_.Find(part.data()) == nullptr) return;
    if (origin == Origin::kDefined && part.size() == kShadowPage)
      return origins_.Remove(part.data());
    Origins::Page& page = origins_.At(part.data());
    if (part.size() == kShadowPage) return page.MakeUniform(origin);
    if (!page.is_uniform() || page.every_cell() != origin)
      std::fill_n(page.CellAt(part.data()), part.size(), origin);
  });
}

void Definedness::Blame(Bytes range, Origin origin) {
  ForEachPageOf(range, [&](Bytes part) {
    Origins::Page* page = origins_.Find(part.data());
    if (page == nullptr) return;
    const bool is_one = page->is_uniform() && part.size() == kShadowPage;
    std::ranges::replace_if(
        is_one ? std::span(&page->every_cell(), 1)
               : std::span(page->CellAt(part.data()), part.size()),
        [](Origin it) { return it != Origin::kDefined; }, origin);
  });
}

void Definedness::Copy(const std::byte* to, Bytes from) {
  ForEachPart(from, [&](std::size_t offset, std::span<const Origin> origins, std::size_t size) {
    if (origins.size() == 1 || AreAllDefined(origins)) return Set({to + offset, size}, origins[0]);
    const std::vector<Origin> kept(origins.begin(), origins.end());  // The two may share a page.
    ForEachPageOf({to + offset, size}, [&](Bytes part) {
      std::copy_n(&kept[part.data() - to - offset], part.size(),
                  origins_.At(part.data()).CellAt(part.data()));
    });
  });
}

std::optional<Definedness::Hole> Definedness::FindHole(Bytes range, std::size_t size) {
  std::optional<Hole> hole;
  ForEachPart(range, [&](std::size_t offset, std::span<const Origin> origins, std::size_t) {
    if (hole || AreAllDefined(origins)) return;
    for (std::size_t at = 0, end = 0; !hole && at < origins.size(); at = end) {
      end = std::min(origins.size(), at + size - OffsetInPage(range.data() + offset + at) % size);
      if (std::ranges::count(origins.subspan(at, end - at), Origin::kDefined) == 0)
        hole = {offset + at, origins[at]};
    }
  });
  return hole;
}

Origin Definedness::OriginOfWhole(Bytes range) {
  Origin whole = Origin::kDefined;
  ForEachPart(range, [&](std::size_t offset, std::span<const Origin> origins, std::size_t) {
    if (offset == 0) whole = origins[0];
    if (whole != Origin::kDefined && std::ranges::find(origins, Origin::kDefined) != origins.end())
      whole = Origin::kDefined;
  });
  return whole;
}

Origin Definedness::OriginOfSkipped(const std::string& kernel) {
  const std::size_t place = std::ranges::find(skipped_kernels_, kernel) - skipped_kernels_.begin();
  if (place == skipped_kernels_.size() && kFirstSkipped + place < kOtherSkipped)
    skipped_kernels_.push_back(kernel);
  return static_cast<Origin>(kFirstSkipped + place);
}

std::string Definedness::Describe(Origin origin) const {
  if (origin == Origin::kDeviceMemory) return "device memory that was never written";
  if (origin == Origin::kSharedMemory) return "shared memory that was never written";
  const auto number = static_cast<std::size_t>(origin);
  return "memory that " +
         (number == kOtherSkipped
              ? "a skipped kernel"
              : "the skipped kernel " +
                    internal::Demangle(skipped_kernels_[number - kFirstSkipped])) +
         " should have written";
}

}  // namespace cuseam::checks
