// One host thread's cache of the machine's regions, so that an access takes no lock.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_DEVICE_MEMORY_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_DEVICE_MEMORY_H_

#include <array>
#include <cstdint>
#include <map>

#include "cuseam/fake_driver/ptx/decoding/program.h"
#include "cuseam/fake_driver/ptx/machine.h"

namespace cuseam::ptx {

class DeviceMemory {
 public:
  // Part of an ordinary region that can be read. It may be empty.
  struct Extent {
    std::uint64_t base = 0;
    std::uint64_t size = 0;
    std::byte* bytes = nullptr;
    bool is_writable = false;
  };

  DeviceMemory(Machine& machine, Region grid_workspace)
      : machine_(machine),
        revocations_(machine.revocations()),
        grid_workspace_(std::move(grid_workspace)) {}

  Machine& machine() const { return machine_; }

  // Null if nothing is there. It lasts until the cache is next cleared.
  const Region* Find(std::uint64_t address);

  // An instruction mostly goes where it went last time.
  const Extent& ExtentAt(const Instruction& instruction, std::uint64_t address) {
    Extent& guess = guesses_[reinterpret_cast<std::uintptr_t>(&instruction) / sizeof instruction %
                             guesses_.size()];
    if (address - guess.base >= guess.size) [[unlikely]]
      Correct(guess, address);
    return guess;
  }

  // It lasts as a region does. Throws as the machine's does.
  const Texture& FindTexture(std::uint64_t handle);

  void Clear();
  void ClearIfRevoked() {
    if (revocations_.load(std::memory_order_acquire) != revocations_seen_) Clear();
  }

 private:
  void Correct(Extent& guess, std::uint64_t address);

  Machine& machine_;
  const std::atomic<std::uint64_t>& revocations_;
  std::uint64_t revocations_seen_ = revocations_.load();
  const Region grid_workspace_;
  std::map<std::uint64_t, Region> by_end_;
  const Region* last_found_ = nullptr;
  std::array<Extent, 64> guesses_;
  std::map<std::uint64_t, std::shared_ptr<const Texture>> textures_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_DEVICE_MEMORY_H_
