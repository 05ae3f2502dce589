// Runs a kernel.
#ifndef CUSEAM_FAKE_DRIVER_PTX_LAUNCH_H_
#define CUSEAM_FAKE_DRIVER_PTX_LAUNCH_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cuseam/fake_driver/ptx/machine.h"
#include "cuseam/fake_driver/ptx/unit.h"

namespace cuseam::ptx {

class Cluster;
class Observer;
struct Program;

// The driver has checked its shape and sizes.
struct Launch {
  Extent grid = {1, 1, 1};
  Extent block = {1, 1, 1};
  std::optional<Extent> cluster;
  bool is_cooperative = false;
  std::size_t dynamic_shared = 0;
  std::span<const std::byte> arguments;
  std::span<const Parameter> parameters;   // Where each is among those.
  std::span<const std::uint64_t> globals;  // The address of each of Code::globals().
  std::uint64_t id = 0;

  int compute_capability = 90;
  int clock_khz = 1'000'000;
  std::span<const unsigned> sms;  // Those that it may use. Not empty.
  unsigned sms_of_gpu = 1;
  unsigned warps_of_sm = 64;
  std::size_t most_resident_blocks = 1;

  // With a seed, one thread runs the warps and blocks in an order that follows from it.
  std::optional<std::uint64_t> seed;

  // For a program that shows instructions: makes a cluster's observers. One thread then runs it.
  std::function<std::vector<std::unique_ptr<Observer>>(Cluster&)> observe;
};

// Returns when every block has ended, or the machine has stopped it. A long launch borrows more
// threads. A fault throws a Failure with the GPU's error.
void Run(const Program& program, const Launch& launch, Machine& machine);

// Whether such a launch is sure to end in about a millisecond at most, whatever else happens.
bool IsBrief(const Program& program, const Extent& grid, const Extent& block);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_LAUNCH_H_
