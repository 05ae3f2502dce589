// How much PTX the executor takes. docs/kernels.md lists these for users.
#ifndef CUSEAM_FAKE_DRIVER_PTX_BOUNDS_H_
#define CUSEAM_FAKE_DRIVER_PTX_BOUNDS_H_

#include <cstddef>

namespace cuseam::ptx {

inline constexpr std::size_t kDeepestNesting = 1024;  // Of braces, and of expressions.
inline constexpr std::size_t kMostRegisters = std::size_t{1} << 22;  // That a function declares.
inline constexpr std::size_t kMostOperands = 512;                    // Of an instruction.
inline constexpr std::size_t kLargestInitializer = std::size_t{1} << 30;
inline constexpr std::size_t kDeepestCalls = 4096;

// These are the GPU's.
inline constexpr std::size_t kLargestStack = 512 << 10;
inline constexpr std::size_t kLargestParameters = 32764;
inline constexpr std::size_t kMostConstantBytes = 64 << 10;

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_BOUNDS_H_
