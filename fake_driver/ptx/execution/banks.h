// Reading and filling the storage of operands.
#ifndef CUSEAM_FAKE_DRIVER_PTX_EXECUTION_BANKS_H_
#define CUSEAM_FAKE_DRIVER_PTX_EXECUTION_BANKS_H_

#include <algorithm>

#include "cuseam/fake_driver/ptx/decoding/program.h"

namespace cuseam::ptx {

inline std::byte* BytesOf(BankStorage& storage) {
  return reinterpret_cast<std::byte*>(storage.data());
}

// What was never written holds this, so that code which expects zeros fails.
inline constexpr std::byte kGarbage{0xcd};

inline BankStorage NewBank(std::size_t bytes) {
  CacheLine line;
  std::ranges::fill(line.bytes, kGarbage);
  return BankStorage((bytes + sizeof line - 1) / sizeof line, line);
}

// The value is extended as the operand's type says.
inline Bits ReadLane(const std::byte* bank, const Operand& operand, int lane) {
  const std::byte* at = bank + operand.offset;
  if (operand.type == Type::kPred)
    return (*reinterpret_cast<const Mask*>(at) >> lane & 1) ^ operand.is_negated;
  if (IsWide(operand.type)) return reinterpret_cast<const std::uint64_t*>(at)[lane];
  return Extend(reinterpret_cast<const std::uint32_t*>(at)[lane], operand.type);
}

// Likewise, since `ld` and `cvt` may write to a wider register than their type.
inline void WriteLane(std::byte* bank, const Operand& operand, int lane, Bits value) {
  std::byte* at = bank + operand.offset;
  if (operand.type == Type::kPred) {
    Mask& mask = *reinterpret_cast<Mask*>(at);
    mask = (mask & ~(Mask{1} << lane)) | static_cast<Mask>(value & 1) << lane;
  } else if (IsWide(operand.type)) {
    reinterpret_cast<std::uint64_t*>(at)[lane] = value;
  } else {
    reinterpret_cast<std::uint32_t*>(at)[lane] = Extend(value, operand.type);
  }
}

inline void Broadcast(std::byte* bank, const Operand& operand, Bits value) {
  std::byte* at = bank + operand.offset;
  if (operand.type == Type::kPred) {
    *reinterpret_cast<Mask*>(at) = value != 0 ? kAllLanes : 0;
  } else if (IsWide(operand.type)) {
    std::fill_n(reinterpret_cast<std::uint64_t*>(at), kLanes, value);
  } else {
    std::fill_n(reinterpret_cast<std::uint32_t*>(at), kLanes, value);
  }
}

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_EXECUTION_BANKS_H_
