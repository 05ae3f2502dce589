#include "cuseam/tools/inspect/needs.h"

#include <algorithm>
#include <cctype>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/profiles/exports.h"
#include "cuseam/fake_driver/profiles/releases.h"

namespace cuseam::inspect {
namespace {

// "cuInit" is of the family "cu", and "cublasCreate" is not.
bool IsOfFamily(const std::string& symbol, std::string_view family) {
  return symbol.starts_with(family) &&
         std::isupper(static_cast<unsigned char>(symbol[family.size()])) != 0;
}

const std::string* FindLibrary(const ElfFile& file, std::string_view stem) {
  const auto found = std::ranges::find_if(file.libraries, [&](const std::string& name) {
    return name.starts_with(stem) &&
           (name[stem.size()] == '.' || name[stem.size()] == '-');  // Wheels add a hash.
  });
  return found != file.libraries.end() ? &*found : nullptr;
}

// Those with 32-bit addresses, and the stream memory operations that a kernel option guards.
bool FailsOnCurrentDrivers(const internal::Export& function) {
  return std::ranges::any_of(
      internal::RevisionsOf(function.name), [&](const internal::Export& later) {
        const bool is_memory_operation =
            later.version == 11070 && later.name.starts_with("cuStream");
        return later.version > function.version && (later.version == 3020 || is_memory_operation) &&
               later.name != "cuDeviceTotalMem";
      });
}

void FindDriverNeeds(const ElfFile& file, Needs& needs) {
  const std::string* library = FindLibrary(file, "libcuda");
  std::vector<std::string> failing;
  for (const std::string& symbol : file.imports) {
    if (const internal::Export* function = internal::FindExport(symbol)) {
      needs.driver.Raise(std::max(function->first_driver, Releases().front().version), symbol);
      if (FailsOnCurrentDrivers(*function)) failing.push_back(symbol);
    } else if (library != nullptr && IsOfFamily(symbol, "cu")) {
      needs.driver.Raise(Floor::kNewerThanAnyKnown, symbol);
    }
  }
  if (library != nullptr) {
    if (needs.driver.version == 0) needs.driver.Raise(Releases().front().version, *library);
    needs.warnings.push_back(
        {"direct_link",
         "links " + *library +
             " directly, so it cannot load without a driver. Open the library at run time"});
  }
  if (failing.empty()) return;
  needs.warnings.push_back(
      {"first_revision",
       "imports first revisions that fail on current drivers: " + internal::Join(failing) +
           ". Declare them through cuda.h, which renames them"});
}

void FindRuntimeNeeds(const ElfFile& file, Needs& needs) {
  const std::string* library = FindLibrary(file, "libcudart");
  const std::size_t dot = library != nullptr ? library->find(".so.") : std::string::npos;
  const auto major = dot != std::string::npos
                         ? internal::ParseCount(internal::Split(library->substr(dot + 4), '.')[0])
                         : std::nullopt;
  const int oldest = major && *major < 99 ? static_cast<int>(*major) * 1000 : 0;
  if (oldest != 0) {
    needs.runtime.Raise(oldest, *library);
    needs.driver.Raise(oldest, *library);  // A runtime works on any driver of its major version.
  }
  for (const internal::PlainExport& known : internal::RuntimeExports()) {
    // The table starts at 12.0, so what it dates there may be older.
    const bool says_more = known.first_release > std::max(oldest, 12000) || oldest == 0;
    if (says_more && file.imports.contains(std::string(known.symbol)))
      needs.runtime.Raise(known.first_release, std::string(known.symbol));
  }

  if (file.imports.contains("cudaGetDriverEntryPoint") ||
      file.imports.contains("cudaGetDriverEntryPoint_ptsz")) {
    needs.warnings.push_back({"unversioned_lookup",
                              "calls cudaGetDriverEntryPoint, whose answers change with the "
                              "runtime. Ask for a version"});
  }
  if (file.has_runtime_inside && !file.soname.starts_with("libcudart")) {
    needs.warnings.push_back(
        {"static_runtime",
         "has a static CUDA runtime, whose needs cannot be seen. Link with -cudart shared"});
  }
}

void FindNvmlNeeds(const ElfFile& file, Needs& needs) {
  const std::span<const internal::PlainExport> exports = internal::NvmlExports();
  const std::string* library = FindLibrary(file, "libnvidia-ml");
  for (const std::string& symbol : file.imports) {
    if (!IsOfFamily(symbol, "nvml")) continue;
    const auto known = std::ranges::find(exports, symbol, &internal::PlainExport::symbol);
    if (known != exports.end() || library != nullptr) {
      needs.nvml.Raise(known != exports.end() ? known->first_release : Floor::kNewerThanAnyKnown,
                       symbol);
    }
  }
  if (library != nullptr && needs.nvml.version == 0)
    needs.nvml.Raise(Releases().front().version, *library);
}

}  // namespace

void Floor::Raise(int needed, const std::string& symbol) {
  if (needed > version) *this = {needed};
  if (needed == version) symbols.push_back(symbol);
}

std::string Floor::Name() const {
  return version == kNewerThanAnyKnown ? "after " + Releases().back().name()
                                       : FormatVersion(version);
}

Needs NeedsOf(const ElfFile& file) {
  Needs needs;
  FindDriverNeeds(file, needs);
  FindRuntimeNeeds(file, needs);
  FindNvmlNeeds(file, needs);
  return needs;
}

}  // namespace cuseam::inspect
