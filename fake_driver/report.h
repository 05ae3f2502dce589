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

// One side of a race, or the use of an undefined value.
struct MemoryAccess {
  // Of a race: "read", "write", "atomic", "asynchronous read" or "asynchronous write". Of an
  // undefined value, what it reached: "branch", "address" or "output".
  std::string kind;
  std::string by;      // The kernel, or the call.
  std::string thread;  // "thread (1,0,0) of block (2,0,0)". Empty but for a kernel.
  std::string stream;
  int gpu = 0;
  std::string line;  // "sum.cu:12" or "PTX line 40". Of a call, empty without debug information.

  // "Sum(int*) at sum.cu:12 (thread (1,0,0) of block (2,0,0), the legacy stream, GPU 0)"
  std::string Where() const;
};

// Two accesses of the same memory with no order between them, of which at least one writes.
struct Race {
  MemoryAccess first;  // In this run.
  MemoryAccess second;
  std::string memory;     // "8 bytes into the allocation of 64 bytes at 0x7f0000200000"
  std::string missing;    // What would order them.
  std::size_t count = 1;  // The times that it was found, at most once for two operations.

  std::string ToString() const;
};

// A value that was never written, where it makes a difference.
struct UninitializedUse {
  MemoryAccess use;
  std::string memory;  // Where it was read from.
  std::string origin;  // "device memory that was never written"
  std::size_t count = 1;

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
  std::vector<Race> races;                            // These two, under --check.
  std::vector<UninitializedUse> uninitialized;

  // Whether all but the unfired rules and the operators are empty, which is what --strict asks.
  bool clean() const;

  // "3 PyTorch operators ran on the host (7 calls)", or nothing.
  std::string HostOperatorsInBrief() const;

  // For people: a line for each finding, or for each group of alike leaks.
  std::vector<std::string> Summary() const;
};

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_REPORT_H_
