// What plain and tensor bulk copies share.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_BULK_COPY_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_BULK_COPY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "cuseam/fake_driver/ptx/execution/warp.h"
#include "cuseam/fake_driver/ptx/instructions/reduction.h"

namespace cuseam::ptx {

// `alignment` applies to the address.
void ReadGlobal(Warp& warp, int lane, std::uint64_t address, std::span<std::byte> to,
                unsigned alignment);

// Copies or, with a reduction, combines.
void WriteBytes(Warp& warp, int lane, Space space, std::uint64_t address,
                std::span<const std::byte> from, unsigned alignment,
                const std::optional<Reduction>& reduction);

// The same shared address in the block of that rank.
std::uint64_t InBlockOfRank(std::uint64_t address, unsigned rank);

// The ranks that a copy goes to: those of the mask if there is one, or else the address's own.
Mask RanksOf(Warp& warp, int lane, const Operand& mask, std::uint64_t address);

// Exchanges 16-byte chunks within spans of 32, 64 or 128 bytes. A span of 16 changes nothing.
constexpr std::uint64_t Swizzle(std::uint64_t address, unsigned span) {
  return address ^ (address >> 3 & (span - 16));
}

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_BULK_COPY_H_
