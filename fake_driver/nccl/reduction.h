// NCCL's types of element, and their arithmetic.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_REDUCTION_H_
#define CUSEAM_FAKE_DRIVER_NCCL_REDUCTION_H_

#include <array>
#include <cstddef>
#include <span>

#include "cuseam/fake_driver/nccl/types.h"

namespace cuseam::nccl {

// One element of any type.
using Scalar = std::array<std::byte, 8>;

// Every type and operator that is given here is a built-in one.
std::size_t SizeOf(ncclDataType_t type);
const char* NameOf(ncclDataType_t type);
inline bool IsInteger(ncclDataType_t type) { return type <= ncclUint64; }

// Each of these rounds to the type, as a hop of a ring does. ncclAvg only adds.
void Combine(ncclDataType_t type, ncclRedOp_t op, std::span<std::byte> totals,
             std::span<const std::byte> values);
void Multiply(ncclDataType_t type, std::span<std::byte> values, const Scalar& factor);

// An average of integers divides their sum. Any other multiplies each term by the reciprocal.
void DivideIntegers(ncclDataType_t type, std::span<std::byte> values, int divisor);
Scalar Reciprocal(ncclDataType_t type, int divisor);

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_REDUCTION_H_
