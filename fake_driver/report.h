// What the programs on a fake machine did wrong, or could not be shown to do right.

#ifndef CUSEAM_FAKE_DRIVER_REPORT_H_
#define CUSEAM_FAKE_DRIVER_REPORT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cuseam {

// A handle that was made and not released. What a context took with it is released.
struct Leak {
  std::string kind;  // "device memory", "stream"
  std::uint64_t handle = 0;
  std::uint64_t size = 0;        // 0 unless it is memory.
  std::string call;              // The entry point that made it,
  std::uint64_t occurrence = 0;  // and which of the process's calls of that, from 1.
  int process = 0;
  std::optional<int> rank;
  std::string caller;       // The function that made the call, if that is known.
  std::string caller_line;  // "pool.cc:41", where there is debug information.

  // "device memory 0x7f0000200000 (256 bytes) from cuMemAlloc@3 on rank 1 in Grow() at pool.cc:41"
  std::string ToString() const;
};

struct Report {
  std::vector<Leak> leaks;
  std::vector<std::string> misuse;
  std::vector<std::string> hangs;
  std::vector<std::string> unmodelled;                 // Calls, and kernels that could not run.
  std::map<std::string, std::size_t> skipped_kernels;  // Launches of each.
  std::vector<std::string> unfired_rules;
  std::vector<std::string> incomplete;                // Why findings may be missing.
  std::map<std::string, std::size_t> host_operators;  // Calls of each, under --torch-on-host.

  // Whether all but the unfired rules and the operators are empty, which is what --strict asks.
  bool clean() const;

  // "3 PyTorch operators ran on the host (7 calls)", or nothing.
  std::string HostOperatorsInBrief() const;

  // For people: a line for each finding, or for each group of alike leaks.
  std::vector<std::string> Summary() const;
};

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_REPORT_H_
