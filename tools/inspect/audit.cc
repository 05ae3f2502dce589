#include "cuseam/tools/inspect/audit.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>

#include <nlohmann/json.hpp>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/releases.h"
#include "cuseam/tools/inspect/needs.h"
#include "cuseam/tools/inspect/wheel.h"

namespace cuseam::inspect {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::pair<const char*, Floor Needs::*> kFloors[] = {
    {"driver", &Needs::driver}, {"runtime", &Needs::runtime}, {"nvml", &Needs::nvml}};

struct Findings {
  std::map<std::string, Needs> binaries;  // Those that were named, or that use CUDA.
  std::set<fs::path> opened;              // So that a file that has several names is read once.
  std::size_t read = 0;
  std::vector<std::string> unreadable;
  std::optional<Release> gate;

  bool IsFirstVisit(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return error || opened.insert(real).second;
  }

  // NVML comes with the driver.
  bool Fails(const Needs& needs) const {
    return gate && std::max(needs.driver.version, needs.nvml.version) > gate->version;
  }
};

bool UsesCuda(const Needs& needs) {
  return needs.driver.version + needs.runtime.version + needs.nvml.version > 0 ||
         !needs.warnings.empty();
}

// For a file that was found in a folder or a wheel, and not named.
void AddFound(const std::string& path, const Result<ElfFile>& file, Findings& findings) {
  ++findings.read;
  const Result<Needs> needs = file.map(NeedsOf);
  if (!needs) findings.unreadable.push_back(needs.error().message);
  if (needs && UsesCuda(*needs)) findings.binaries[path] = *needs;
}

Result<> ReadWheel(const std::string& wheel, Findings& findings) {
  if (!findings.IsFirstVisit(wheel)) return {};
  return ForEachElfInWheel(wheel, [&](const std::string& path, std::span<char> image) {
    AddFound(path, ReadElfImage(path, image), findings);
  });
}

// A folder may hold anything, so what is neither ELF nor a wheel is passed over.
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
    if (IsNamedAsWheel(path)) {
      CUSEAM_RETURN_IF_ERROR(ReadWheel(path, findings));
    } else if (StartsAsElf(path) && findings.IsFirstVisit(path)) {
      AddFound(path, ReadElfFile(path), findings);
    }
  }
  return {};
}

// What it takes to load every binary. Each floor lists paths in place of symbols.
struct Overall {
  Floor driver;  // For NVML too.
  Floor runtime;
  std::size_t unknown = 0;  // Files whose needs cannot all be seen.
};

Overall OverallOf(const Findings& findings) {
  Overall overall{.unknown = findings.unreadable.size()};
  for (const auto& [path, needs] : findings.binaries) {
    if (const int driver = std::max(needs.driver.version, needs.nvml.version); driver != 0)
      overall.driver.Raise(driver, path);
    if (needs.runtime.version != 0) overall.runtime.Raise(needs.runtime.version, path);
    overall.unknown +=
        std::ranges::count(needs.warnings, std::string_view("static_runtime"), &Warning::kind);
  }
  return overall;
}

std::string SomeOf(std::vector<std::string> symbols) {
  constexpr std::size_t kMostShown = 4;
  if (symbols.size() <= kMostShown) return internal::Join(symbols);
  const std::size_t more = symbols.size() - kMostShown;
  symbols.resize(kMostShown);
  return internal::Join(symbols) + " and " + std::to_string(more) + " more";
}

std::string OverallAnswer(const Findings& findings, std::size_t failed) {
  const Overall overall = OverallOf(findings);
  std::vector<std::string> floors;
  for (const auto& [label, floor] :
       {std::pair{"driver ", overall.driver}, std::pair{"runtime ", overall.runtime}}) {
    if (floor.version != 0)
      floors.push_back(label + floor.Name() + " (" + SomeOf(floor.symbols) + ")");
  }
  std::string answer =
      floors.empty() ? "needs no CUDA library to load" : "needs " + internal::Join(floors, " and ");
  if (findings.gate) {
    const char* passed = overall.unknown == 0 ? "; loads" : "; what can be seen loads";
    answer += (failed == 0 ? passed : "; does not load") + (" on driver " + findings.gate->name());
  }
  if (overall.unknown == 0) return answer;
  return answer + "; " + internal::Counted(overall.unknown, "file") + " may need more";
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
  std::cout << findings.read << " read"
            << (findings.gate ? ", " + std::to_string(failed) + " failed" : "") << "\n";
  std::cout << "overall: " << OverallAnswer(findings, failed) << "\n";
}

Json JsonOf(const Floor& floor, const char* causes) {
  return floor.version != 0 ? Json{{"release", floor.Name()}, {causes, floor.symbols}} : Json();
}

void PrintJson(const Findings& findings, std::size_t failed) {
  Json binaries = Json::array();
  for (const auto& [path, needs] : findings.binaries) {
    Json& binary = binaries.emplace_back(
        Json{{"path", path}, {"failed", findings.Fails(needs)}, {"warnings", Json::array()}});
    for (const auto& [label, field] : kFloors) binary[label] = JsonOf(needs.*field, "symbols");
    for (const auto& [kind, text] : needs.warnings)
      binary["warnings"].push_back({{"kind", kind}, {"text", text}});
  }
  const Overall overall = OverallOf(findings);
  const Json report = {{"format", kAuditReportFormat},
                       {"min_driver", findings.gate ? Json(findings.gate->name()) : Json()},
                       {"read", findings.read},
                       {"failed", failed},
                       {"binaries", binaries},
                       {"unreadable", findings.unreadable},
                       {"overall",
                        {{"driver", JsonOf(overall.driver, "paths")},
                         {"runtime", JsonOf(overall.runtime, "paths")},
                         {"unknown", overall.unknown}}}};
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
    return BadArgument("no binary. Name ELF files, wheels or folders, as in: cuseam audit lib/");
  for (const std::string& path : options.paths) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      CUSEAM_RETURN_IF_ERROR(ReadFolder(path, findings));
    } else if (IsNamedAsWheel(path)) {
      CUSEAM_RETURN_IF_ERROR(ReadWheel(path, findings));
    } else {
      CUSEAM_ASSIGN_OR_RETURN(findings.binaries[path], ReadElfFile(path).map(NeedsOf));
      if (findings.IsFirstVisit(path)) ++findings.read;
    }
  }
  if (findings.read == 0)
    return BadArgument("there is no ELF file in " + internal::Join(options.paths));

  const std::size_t failed = std::ranges::count_if(
      findings.binaries, [&](const auto& entry) { return findings.Fails(entry.second); });
  (options.json ? PrintJson : PrintText)(findings, failed);
  if (!std::cout.flush()) return BadArgument("cannot write to standard output");
  return failed == 0;
}

}  // namespace cuseam::inspect
