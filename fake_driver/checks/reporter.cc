#include "cuseam/fake_driver/checks/reporter.h"

#include <algorithm>

#include "cuseam/driver/text.h"

namespace cuseam::checks {

std::string Reporter::DescribeMemory(std::uint64_t address, bool is_shared) const {
  return is_shared ? "shared address " + internal::Hex(address) : locate_(address);
}

void Reporter::Report(const model::NotedRace& race) {
  if (IsSuppressed("races", race.first.access) || IsSuppressed("races", race.second.access)) return;
  Count(model::NoteKind::kRace, race.Identity(), race.ToSubject());
}

void Reporter::Report(const model::NotedUse& use) {
  if (IsSuppressed("uninitialized", use.use.access)) return;
  Count(model::NoteKind::kUninitialized, use.Identity(), use.ToSubject());
}

void Reporter::ReportGap(const std::string& why) const {
  notices_.journal().Append(model::NoteKind::kIncomplete, why);
}

bool Reporter::IsSuppressed(const std::string& check, const MemoryAccess& access) const {
  return std::ranges::any_of(machine_.suppressions, [&](const Suppression& it) {
    return it.check == check && (it.Matches(access.by) || it.Matches(access.line));
  });
}

void Reporter::Count(model::NoteKind kind, const std::string& identity,
                     const std::string& subject) {
  notices_.journal().Append(kind, first_subjects_.try_emplace(identity, subject).first->second);
}

}  // namespace cuseam::checks
