#include "cuseam/tools/inspect/audit.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>

#include <nlohmann/json.hpp>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/releases.h"
#include "cuseam/tools/inspect/needs.h"

namespace cuseam::inspect {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::pair<const char*, Floor Needs::*> kFloors[] = {
    {"driver", &Needs::driver}, {"runtime", &Needs::runtime}, {"nvml", &Needs::nvml}};

struct Findings {
  std::map<std::string, Needs> binaries;  // Those that were named, or that use CUDA.
  std::set<fs::path> read;
  std::vector<std::string> unreadable;
  std::optional<Release> gate;

  // NVML comes with the driver.
  bool Fails(const Needs& needs) const {
    return gate && std::max(needs.driver.version, needs.nvml.version) > gate->version;
  }
};

bool UsesCuda(const Needs& needs) {
  return needs.driver.version + needs.runtime.version + needs.nvml.version > 0 ||
         !needs.warnings.empty();
}

// A folder may hold anything, so what is not ELF is passed over. A file that has several names is
// read once.
Result<> ReadFolder(const std::string& folder, Findings& findings) {
  std::error_code error;
  std::set<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (std::error_code broken_link; entry->is_regular_file(broken_link))
      files.insert(entry->path());
  }
  if (error) return BadArgument(folder + ": " + error.message());
  for (const fs::path& path : files) {
    if (!StartsAsElf(path) || !findings.read.insert(fs::canonical(path, error)).second) continue;
    const Result<Needs> needs = ReadElfFile(path).map(NeedsOf);
    if (!needs) findings.unreadable.push_back(needs.error().message);
    if (needs && UsesCuda(*needs)) findings.binaries[path] = *needs;
  }
  return {};
}

std::string SomeOf(std::vector<std::string> symbols) {
  constexpr std::size_t kMostShown = 4;
  if (symbols.size() <= kMostShown) return internal::Join(symbols);
  const std::size_t more = symbols.size() - kMostShown;
  symbols.resize(kMostShown);
  return internal::Join(symbols) + " and " + std::to_string(more) + " more";
}

void PrintText(const Findings& findings, std::size_t failed) {
  for (const auto& [path, needs] : findings.binaries) {
    std::cout << path << "\n" << (UsesCuda(needs) ? "" : "  needs no CUDA library to load\n");
    for (const auto& [label, field] : kFloors) {
      if (const Floor& floor = needs.*field; floor.version != 0)
        std::cout << "  " << label << " " << floor.Name() << ": " << SomeOf(floor.symbols) << "\n";
    }
    for (const Warning& warning : needs.warnings)
      std::cout << "  warning: " << warning.text << "\n";
    if (findings.Fails(needs))
      std::cout << "  does not load on driver " << findings.gate->name() << "\n";
  }
  for (const std::string& reason : findings.unreadable) std::cout << "warning: " << reason << "\n";
  std::cout << findings.read.size() << " read"
            << (findings.gate ? ", " + std::to_string(failed) + " failed" : "") << "\n";
}

void PrintJson(const Findings& findings, std::size_t failed) {
  Json binaries = Json::array();
  for (const auto& [path, needs] : findings.binaries) {
    Json& binary = binaries.emplace_back(
        Json{{"path", path}, {"failed", findings.Fails(needs)}, {"warnings", Json::array()}});
    for (const auto& [label, field] : kFloors) {
      const Floor& floor = needs.*field;
      binary[label] =
          floor.version != 0 ? Json{{"release", floor.Name()}, {"symbols", floor.symbols}} : Json();
    }
    for (const auto& [kind, text] : needs.warnings)
      binary["warnings"].push_back({{"kind", kind}, {"text", text}});
  }
  const Json report = {{"format", kAuditReportFormat},
                       {"min_driver", findings.gate ? Json(findings.gate->name()) : Json()},
                       {"read", findings.read.size()},
                       {"failed", failed},
                       {"binaries", binaries},
                       {"unreadable", findings.unreadable}};
  std::cout << report.dump(2, ' ', false, Json::error_handler_t::replace) << "\n";
}

}  // namespace

Result<bool> Audit(const AuditOptions& options) {
  Findings findings;
  if (options.min_driver) {
    const Result<Release> release = ParseRelease(*options.min_driver);
    if (!release) return BadArgument("--min-driver: " + release.error().message);
    findings.gate = *release;
  }
  if (options.paths.empty())
    return BadArgument("no binary. Name ELF files or folders, as in: cuseam audit lib/");
  for (const std::string& path : options.paths) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      CUSEAM_RETURN_IF_ERROR(ReadFolder(path, findings));
    } else {
      CUSEAM_ASSIGN_OR_RETURN(findings.binaries[path], ReadElfFile(path).map(NeedsOf));
      findings.read.insert(fs::canonical(path, ignored));
    }
  }
  if (findings.read.empty())
    return BadArgument("there is no ELF file in " + internal::Join(options.paths));

  const std::size_t failed = std::ranges::count_if(
      findings.binaries, [&](const auto& entry) { return findings.Fails(entry.second); });
  (options.json ? PrintJson : PrintText)(findings, failed);
  if (!std::cout.flush()) return BadArgument("cannot write to standard output");
  return failed == 0;
}

}  // namespace cuseam::inspect
