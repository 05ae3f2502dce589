#include "cuseam/fake_driver/report.h"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "cuseam/driver/text.h"

namespace cuseam {
namespace {

auto SiteOf(const Leak& leak) { return std::tie(leak.call, leak.caller, leak.caller_line); }

std::string Readable(const std::string& unmodelled) {
  constexpr std::string_view kKernel = "kernel ";
  if (!unmodelled.starts_with(kKernel)) return unmodelled;
  return std::string(kKernel) + internal::Demangle(unmodelled.substr(kKernel.size()));
}

std::string Repeats(std::size_t count) {
  return count > 1 ? " (found " + std::to_string(count) + " times)" : "";
}

}  // namespace

std::string Leak::ToString() const {
  return kind + " " + internal::Hex(handle) +
         (size > 0 ? " (" + std::to_string(size) + " bytes)" : "") + " from " + call + "@" +
         std::to_string(occurrence) + (rank ? " on rank " + std::to_string(*rank) : "") +
         (caller.empty() ? "" : " in " + caller) +
         (caller_line.empty() ? "" : " at " + caller_line);
}

std::string MemoryAccess::Where() const {
  return by + (line.empty() ? "" : " at " + line) + " (" + (thread.empty() ? "" : thread + ", ") +
         stream + ", GPU " + std::to_string(gpu) + ")";
}

std::string Race::ToString() const {
  return first.kind + " by " + first.Where() + " and " + second.kind + " by " + second.Where() +
         ", at " + memory + "; missing: " + missing + Repeats(count);
}

std::string UninitializedUse::ToString() const {
  const char* reached = use.kind == "branch"    ? "a branch"
                        : use.kind == "address" ? "an address"
                                                : "the host";
  return origin + " (" + memory + ") reaches " + reached + " in " + use.Where() + Repeats(count);
}

bool Report::clean() const {
  return leaks.empty() && misuse.empty() && hangs.empty() && unmodelled.empty() &&
         skipped_kernels.empty() && incomplete.empty() && races.empty() && uninitialized.empty();
}

std::string Report::HostOperatorsInBrief() const {
  if (host_operators.empty()) return "";
  std::size_t calls = 0;
  for (const auto& [name, count] : host_operators) calls += count;
  return internal::Counted(host_operators.size(), "PyTorch operator") + " ran on the host (" +
         internal::Counted(calls, "call") + ")";
}

std::vector<std::string> Report::Summary() const {
  std::vector<std::pair<const Leak*, std::size_t>> groups;
  for (const Leak& leak : leaks) {
    const auto alike =
        std::ranges::find(groups, SiteOf(leak), [](const auto& it) { return SiteOf(*it.first); });
    ++(alike != groups.end() ? *alike : groups.emplace_back(&leak, 0)).second;
  }

  std::vector<std::string> lines;
  lines.reserve(groups.size());
  for (const auto& [first, count] : groups) {
    lines.push_back(
        "leak: " + first->ToString() +
        (count > 1 ? ", and " + std::to_string(count - 1) + " more from that call" : ""));
  }
  for (const std::string& what : misuse) lines.push_back("misuse: " + what);
  for (const std::string& what : hangs) lines.push_back("hang: " + what);
  for (const Race& race : races) lines.push_back("race: " + race.ToString());
  for (const UninitializedUse& use : uninitialized)
    lines.push_back("uninitialized: " + use.ToString());
  for (const std::string& what : unmodelled) lines.push_back("not modelled: " + Readable(what));
  for (const auto& [kernel, launches] : skipped_kernels) {
    lines.push_back("skipped kernel: " + internal::Demangle(kernel) + " x" +
                    std::to_string(launches));
  }
  for (const std::string& why : incomplete) lines.push_back("incomplete: " + why);
  for (const std::string& rule : unfired_rules) lines.push_back("rule never fired: " + rule);
  return lines;
}

}  // namespace cuseam
