#include "cuseam/tools/cli/changes.h"

#include <algorithm>

#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/profiles/declarations.h"
#include "cuseam/fake_driver/profiles/exports.h"
#include "cuseam/fake_driver/profiles/releases.h"
#include "cuseam/tools/cli/table.h"

namespace cuseam::cli {
namespace {

using behaviour::Basis;
using declared::Declaration;
using enum Basis;

constexpr Declaration kRuntimeDeclarations[] = {
#include "cuseam/fake_driver/profiles/declarations/as_elements.inc"
#include "cuseam/fake_driver/profiles/declarations/runtime.inc"
};

constexpr Declaration kNvmlDeclarations[] = {
#include "cuseam/fake_driver/profiles/declarations/as_elements.inc"
#include "cuseam/fake_driver/profiles/declarations/nvml.inc"
};

constexpr struct {
  const char* name;
  std::string_view type_of_results;
  std::span<const Declaration> declarations;
} kHeaders[] = {{"cuda.h", "CUresult", declared::kCuda},
                {"the runtime's headers", "cudaError", kRuntimeDeclarations},
                {"nvml.h", "nvmlReturn_t", kNvmlDeclarations}};

constexpr behaviour::Behaviour kBehaviours[] = {
#define CUSEAM_BEHAVIOUR(name, ...) behaviour::name,
#include "cuseam/fake_driver/profiles/behaviours.inc"
};

struct Interval {
  int from, to;

  bool Brings(int first_release) const { return from < first_release && first_release <= to; }
};

// One table of the text. Each row starts with the release that made the change.
class Section {
 public:
  Section(const char* title, Row columns) : title_(title), columns_(std::move(columns)) {
    columns_.insert(columns_.begin(), "RELEASE");
  }

  void Add(int release, Row row) {
    row.insert(row.begin(), FormatVersion(release));
    rows_.emplace_back(release, std::move(row));
  }

  std::string Text() {
    if (rows_.empty()) return "";
    std::ranges::stable_sort(rows_, {}, &std::pair<int, Row>::first);
    std::vector<Row> table = {columns_};
    for (const auto& [release, row] : rows_) table.push_back(row);
    return "\n" + title_ + " (" + std::to_string(rows_.size()) + ")\n" + AlignColumns(table);
  }

 private:
  std::string title_;
  Row columns_;
  std::vector<std::pair<int, Row>> rows_;
};

// Whether the libraries of a release, and of the one before it, were read that far.
const char* EvidenceAt(int version, Evidence needed) {
  const auto release = std::ranges::find(Releases(), version, &Release::version);
  const bool is_recorded = release != Releases().end() && release != Releases().begin() &&
                           release->evidence <= needed && std::prev(release)->evidence <= needed;
  return is_recorded ? "recorded" : "inferred";
}

void AddExports(Section& section, const char* library,
                std::span<const internal::PlainExport> exports, Interval interval) {
  for (const internal::PlainExport& function : exports) {
    const bool arrives = function.IsIn(interval.to);
    if (interval.from >= interval.to || arrives == function.IsIn(interval.from)) continue;
    const int release =
        arrives ? function.first_release
                : std::ranges::upper_bound(Releases(), function.last_release, {}, &Release::version)
                      ->version;
    section.Add(release, {library, arrives ? "adds" : "drops", std::string(function.symbol),
                          EvidenceAt(release, Evidence::kExports)});
  }
}

std::string ChangedExports(Interval interval) {
  Section section("Exports", {"LIBRARY", "CHANGE", "SYMBOL", "EVIDENCE"});
  for (const internal::Export& function : internal::Exports()) {
    if (!interval.Brings(function.first_driver)) continue;
    section.Add(function.first_driver, {"libcuda", "adds", std::string(function.symbol),
                                        EvidenceAt(function.first_driver, Evidence::kExports)});
  }
  AddExports(section, "libcudart", internal::RuntimeExports(),
             {std::max(interval.from, internal::kOldestRuntime), interval.to});
  AddExports(section, "libnvidia-ml", internal::NvmlExports(), interval);
  return section.Text();
}

std::string ChangedRevisions(Interval interval) {
  Section section("Revisions that lookups give",
                  {"NAME", "ASKED FOR", "GAVE", "GIVES", "EVIDENCE"});
  for (const internal::Export& function : internal::Exports()) {
    if (!interval.Brings(function.first_driver) || function.mode == internal::Export::kPerThread)
      continue;
    const internal::Export* before =
        internal::SelectExport(interval.from, function.name, function.version, StreamMode::kLegacy)
            .selected;
    if (before == nullptr) continue;
    section.Add(function.first_driver,
                {std::string(function.name), std::to_string(function.version) + " or more",
                 std::string(before->symbol), std::string(function.symbol),
                 EvidenceAt(function.first_driver, Evidence::kLookups)});
  }
  return section.Text();
}

std::string ChangedBehaviours(Interval interval) {
  Section section("Behaviours", {"BRINGS", "EVIDENCE"});
  for (const behaviour::Behaviour& it : kBehaviours) {
    if (!interval.Brings(it.first_release)) continue;
    const std::string basis = it.basis == kDriver   ? "recorded: "
                              : it.basis == kHeader ? "documented: "
                                                    : "inferred: ";
    section.Add(it.first_release, {it.summary, basis + it.evidence});
  }
  return section.Text();
}

std::string ChangedDeclarations(Interval interval) {
  Section results("Result codes", {"NAME", "VALUE", "EVIDENCE"});
  Section others("Flags, attributes, other enumerators and fields", {"NAME", "VALUE", "EVIDENCE"});
  for (const auto& [header, type_of_results, declarations] : kHeaders) {
    for (const Declaration& it : declarations) {
      if (!interval.Brings(it.first_release)) continue;
      (it.type == type_of_results ? results : others)
          .Add(it.first_release,
               {it.name, it.kind == Declaration::kField ? "field" : std::to_string(it.value),
                (it.basis == kInferred ? "inferred from " : "declared in ") + std::string(header)});
    }
  }
  return results.Text() + others.Text();
}

}  // namespace

Result<std::string> ListChanges(const std::vector<std::string>& releases) {
  if (releases.size() != 2) {
    return BadArgument("changes takes two releases, and was given " +
                       std::to_string(releases.size()) + ". Try: cuseam list changes 12.4 12.8");
  }
  CUSEAM_ASSIGN_OR_RETURN(Release older, ParseRelease(releases[0]));
  CUSEAM_ASSIGN_OR_RETURN(Release newer, ParseRelease(releases[1]));
  if (older.version > newer.version) std::swap(older, newer);
  const Interval interval{older.version, newer.version};
  const std::string changes = ChangedExports(interval) + ChangedRevisions(interval) +
                              ChangedBehaviours(interval) + ChangedDeclarations(interval);
  const auto describe = [](const Release& it) {
    return it.name() + " (r" + std::to_string(it.branch()) + ")";
  };
  return (changes.empty() ? "No change is known from " : "Changes from ") + describe(older) +
         " to " + describe(newer) + "\n" + changes;
}

}  // namespace cuseam::cli
