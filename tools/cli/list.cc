#include "cuseam/tools/cli/list.h"

#include <algorithm>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/profiles/exports.h"
#include "cuseam/fake_driver/profiles/gpus.h"
#include "cuseam/fake_driver/profiles/releases.h"
#include "cuseam/tools/cli/changes.h"
#include "cuseam/tools/cli/table.h"

namespace cuseam::cli {
namespace {

const char* Describe(Evidence evidence) {
  if (evidence == Evidence::kLookups) return "exports and lookups recorded";
  return evidence == Evidence::kExports ? "exports recorded" : "inferred";
}

std::string ListReleases() {
  std::vector<Row> rows = {{"RELEASE", "BRANCH", "DRIVER", "EXPORTS", "SOURCE"}};
  for (const Release& release : Releases()) {
    const auto exports = std::ranges::count_if(internal::Exports(), [&](const auto& function) {
      return function.first_driver <= release.version;
    });
    rows.push_back({release.name(), "r" + std::to_string(release.branch()), release.driver,
                    std::to_string(exports), Describe(release.evidence)});
  }
  rows.push_back({"stub", "", "", "", "the toolkit's link stub"});
  rows.push_back({"absent", "", "", "", "no libcuda.so.1"});
  return AlignColumns(rows);
}

// As --drivers takes them.
std::string DriversOf(const GpuModel& gpu) {
  const std::optional<int> last = gpu.LastDriver();
  return FormatVersion(std::max(gpu.FirstDriver(), Releases().front().version)) + "-" +
         (last ? FormatVersion(*last) : "newest");
}

std::string ListGpus() {
  std::vector<Row> rows = {{"GPU", "NAME", "ARCH", "SMS", "MEMORY", "DRIVERS", "SOURCE"}};
  for (const GpuModel& gpu : BuiltInGpus()) {
    rows.push_back({gpu.key, gpu.name, "sm_" + std::to_string(gpu.compute_capability()),
                    std::to_string(gpu.sm_count()), std::to_string(gpu.memory >> 20) + " MiB",
                    DriversOf(gpu), gpu.recorded ? "recorded" : "public specifications"});
  }
  return AlignColumns(rows);
}

std::string ListEntryPoints() {
  std::vector<Row> rows = {{"NAME", "ASK FOR", "EXPORT", "FIRST RELEASE"}};
  for (const internal::Export& function : internal::Exports()) {
    rows.push_back({std::string(function.name), std::to_string(function.version),
                    std::string(function.symbol), FormatVersion(function.first_driver)});
  }
  return AlignColumns(rows);
}

}  // namespace

Result<std::string> List(const std::string& topic, const std::vector<std::string>& operands) {
  const std::string folded = internal::Fold(topic);
  if (folded == "changes") return ListChanges(operands);
  if (!operands.empty()) {
    return BadArgument("unexpected " + internal::Quote(operands[0]) +
                       ". Only the topic changes takes more words: cuseam list changes 12.4 12.8");
  }
  if (folded.empty()) return ListReleases() + "\n" + ListGpus();
  if (folded == "releases") return ListReleases();
  if (folded == "gpus") return ListGpus();
  if (folded == "entry-points") return ListEntryPoints();
  return BadArgument("unknown topic " + internal::Quote(topic) +
                     ". The topics are releases, gpus, entry-points and changes");
}

}  // namespace cuseam::cli
