#include "cuseam/fake_driver/checks/reporter.h"

#include "cuseam/driver/text.h"

namespace cuseam::checks {

std::string Reporter::DescribeMemory(std::uint64_t address, bool is_shared) const {
  return is_shared ? "shared address " + internal::Hex(address) : locate_(address);
}

void Reporter::Report(const model::NotedRace& race) {
  Count(model::NoteKind::kRace, race.Identity(), race.ToSubject());
}

void Reporter::Report(const model::NotedUse& use) {
  Count(model::NoteKind::kUninitialized, use.Identity(), use.ToSubject());
}

void Reporter::ReportGap(const std::string& why) const {
  notices_.journal().Append(model::NoteKind::kIncomplete, why);
}

void Reporter::Count(model::NoteKind kind, const std::string& identity,
                     const std::string& subject) {
  notices_.journal().Append(kind, first_subjects_.try_emplace(identity, subject).first->second);
}

}  // namespace cuseam::checks
