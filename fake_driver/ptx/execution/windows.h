// Where each state space lies among generic addresses: above all that a host's process can map.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_WINDOWS_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_WINDOWS_H_

#include <cstdint>

namespace cuseam::ptx {

inline constexpr std::uint64_t kWindowSize = std::uint64_t{1} << 32;
inline constexpr std::uint64_t kSharedWindow = 0xff'fe00'0000'0000;
inline constexpr std::uint64_t kLocalWindow = 0xff'fd00'0000'0000;
inline constexpr std::uint64_t kGridWorkspace = 0xff'fc00'0000'0000;  // For a grid's barrier.
inline constexpr std::uint64_t kFunctionWindow = 0xfe'0000'0000'0000;
inline constexpr std::uint64_t kFunctionWindowSize = std::uint64_t{1} << 48;

// As on a GPU, a shared address has its block's rank in the cluster above this bit.
inline constexpr unsigned kRankShift = 24;

// A function's parameters are on its thread's stack, and a kernel's at this local address.
inline constexpr std::uint64_t kKernelParameters = 1 << 20;

constexpr bool IsInWindow(std::uint64_t address, std::uint64_t window) {
  return address - window < kWindowSize;
}

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_WINDOWS_H_
