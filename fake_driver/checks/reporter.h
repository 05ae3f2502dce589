// Where findings go: it merges repeats, and drops what is suppressed.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_REPORTER_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_REPORTER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "cuseam/fake_driver/live_machine/finding_notes.h"
#include "cuseam/fake_driver/live_machine/notices.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::checks {

class Reporter {
 public:
  // Gives "8 bytes into the allocation of 64 bytes at 0x..." for a device address.
  using Locator = std::function<std::string(std::uint64_t address)>;

  Reporter(const MachineDescription& machine, model::Notices& notices, Locator locate)
      : machine_(machine), notices_(notices), locate_(std::move(locate)) {}

  std::string DescribeMemory(std::uint64_t address, bool is_shared) const;

  void Report(const model::NotedRace& race);
  void Report(const model::NotedUse& use);

  // Says why findings may be missing.
  void ReportGap(const std::string& why) const;

 private:
  bool IsSuppressed(const std::string& check, const MemoryAccess& access) const;
  void Count(model::NoteKind kind, const std::string& identity, const std::string& subject);

  const MachineDescription& machine_;
  model::Notices& notices_;
  const Locator locate_;
  std::map<std::string, std::string> first_subjects_;  // By identity.
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_REPORTER_H_
