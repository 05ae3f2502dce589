// Where findings go: into the journal, with repeats merged.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_REPORTER_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_REPORTER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "cuseam/fake_driver/live_machine/finding_notes.h"
#include "cuseam/fake_driver/live_machine/notices.h"

namespace cuseam::checks {

class Reporter {
 public:
  // Gives "8 bytes into the allocation of 64 bytes at 0x..." for a device address.
  using Locator = std::function<std::string(std::uint64_t address)>;

  Reporter(model::Notices& notices, Locator locate)
      : notices_(notices), locate_(std::move(locate)) {}

  std::string DescribeMemory(std::uint64_t address, bool is_shared) const;

  void Report(const model::NotedRace& race);
  void Report(const model::NotedUse& use);

  // Says why findings may be missing.
  void ReportGap(const std::string& why) const;

 private:
  void Count(model::NoteKind kind, const std::string& identity, const std::string& subject);

  model::Notices& notices_;
  const Locator locate_;
  std::map<std::string, std::string> first_subjects_;  // By identity.
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_REPORTER_H_
