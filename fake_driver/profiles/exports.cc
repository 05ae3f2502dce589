#include "cuseam/fake_driver/profiles/exports.h"

#include <algorithm>

namespace cuseam::internal {
namespace {

using enum Export::Mode;

constexpr Export kExports[] = {
#include "cuseam/fake_driver/profiles/libcuda_exports.inc"
};
static_assert(std::ranges::is_sorted(kExports, {}, &Export::name));

}  // namespace

std::span<const PlainExport> NvmlExports() {
  static constexpr PlainExport kNvmlExports[] = {
#include "cuseam/fake_driver/profiles/libnvml_exports.inc"
  };
  return kNvmlExports;
}

std::span<const PlainExport> RuntimeExports() {
  static constexpr PlainExport kRuntimeExports[] = {
#include "cuseam/fake_driver/profiles/libcudart_exports.inc"
  };
  return kRuntimeExports;
}

std::span<const Export> Exports() { return kExports; }

std::span<const Export> RevisionsOf(std::string_view name) {
  return std::ranges::equal_range(kExports, name, {}, &Export::name);
}

const Export* FindExport(std::string_view symbol) {
  for (const Export& revision : RevisionsOf(symbol.substr(0, symbol.find('_')))) {
    if (revision.symbol == symbol) return &revision;
  }
  return nullptr;
}

Selection SelectExport(int driver_version, std::string_view name, unsigned requested_version,
                       StreamMode mode) {
  const Export::Mode wanted = mode == StreamMode::kLegacy ? kLegacy : kPerThread;
  Selection selection{nullptr, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND};
  for (const Export& revision : RevisionsOf(name)) {
    if (revision.first_driver > driver_version) continue;
    if (revision.mode != kAny && revision.mode != wanted) continue;
    if (static_cast<unsigned>(revision.version) <= requested_version) {
      selection = {&revision, CU_GET_PROC_ADDRESS_SUCCESS};
    } else if (selection.selected == nullptr) {
      selection.status = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
    }
  }
  return selection;
}

}  // namespace cuseam::internal
