// All that a running kernel knows of the world outside it.
#ifndef CUSEAM_FAKE_DRIVER_PTX_MACHINE_H_
#define CUSEAM_FAKE_DRIVER_PTX_MACHINE_H_

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/ptx/texture.h"

namespace cuseam::ptx {

// Device addresses that are all in one allocation, and side by side in the host's memory.
struct Region {
  std::uint64_t base = 0;
  std::uint64_t size = 0;
  std::byte* bytes = nullptr;
  bool is_readable = true;
  bool is_writable = true;
  bool is_seen_by_host = false;       // Pinned or managed.
  std::vector<std::byte*> replicas;   // Of multicast memory, each member's bytes. Otherwise empty.
  std::shared_ptr<const void> owner;  // Keeps the bytes alive.
};

// What one of a launch's threads of the host has done since it last checked in.
struct Status {
  bool has_progressed = false;
  bool is_waiting = false;  // Then nothing of its share can go on until something else does.
  std::string wait;         // If it has not progressed: who waits, where, and for what.
  std::uint64_t turns = 0;  // That its warps have had in all. A seeded launch repeats this.
};

// Several threads may call these at once.
class Machine {
 public:
  enum class Output { kStandard, kErrors };

  virtual ~Machine() = default;

  // Empty if nothing is allocated there.
  virtual std::optional<Region> Find(std::uint64_t address) = 0;

  // Changes when a region that Find gave may no longer be used so.
  virtual const std::atomic<std::uint64_t>& revocations() const = 0;

  // A texture or surface object, which lasts as a region does. If a kernel may not use the handle,
  // it throws a Failure whose reason says what the handle is: "has been destroyed".
  virtual std::shared_ptr<const Texture> FindTexture(std::uint64_t handle) = 0;

  // For a fault's message: "4 bytes after an allocation of 64 bytes at 0x...".
  virtual std::string DescribeSurroundings(std::uint64_t address) = 0;

  // The heap of `malloc`. They give 0 if it is full, and false if it did not give that address.
  virtual std::uint64_t Allocate(std::size_t size) = 0;
  virtual bool Free(std::uint64_t address) = 0;

  virtual void Print(Output output, std::string_view text) = 0;

  // The kernel does what CUDA leaves undefined, though a GPU lets it go on: "has a barrier
  // that...".
  virtual void ReportMisuse(const std::string& what) = 0;

  // Called every few milliseconds, and as a thread starts to wait. False stops the launch.
  virtual bool CheckIn(const Status& status) = 0;

  virtual void Sleep(std::chrono::nanoseconds length) = 0;

  // False if the handle is not a condition of a graph of this context.
  virtual bool SetCondition(std::uint64_t handle, unsigned value) = 0;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_MACHINE_H_
