// cuBLAS's enumerations, with their documented values, and how a call is refused.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_TYPES_H_
#define CUSEAM_FAKE_DRIVER_BLAS_TYPES_H_

#include <complex>
#include <cstdint>
#include <string>
#include <utility>

namespace cuseam::blas {

enum class Status : int {
  kSuccess = 0,
  kNotInitialized = 1,
  kAllocFailed = 3,
  kInvalidValue = 7,
  kArchMismatch = 8,
  kMappingError = 11,
  kExecutionFailed = 13,
  kInternalError = 14,
  kNotSupported = 15,
  kLicenseError = 16,
};

enum class DataType : int {
  kUnset = -1,
  k32F = 0,
  k64F = 1,
  k16F = 2,
  k8I = 3,
  kComplex32F = 4,
  kComplex64F = 5,
  kComplex8I = 7,
  k32I = 10,
  k16Bf = 14,
  kE4m3 = 28,
  kE5m2 = 29,
};

enum class Compute : int {
  k16F = 64,
  k16FPedantic = 65,
  k32F = 68,
  k32FPedantic = 69,
  k64F = 70,
  k64FPedantic = 71,
  k32I = 72,
  k32IPedantic = 73,
  k32FFast16F = 74,
  k32FFast16Bf = 75,
  k32FFastTf32 = 77,
  k32FEmulated = 78,
  k64FEmulated = 79,
};

enum class Transform : int { kNone, kTranspose, kAdjoint, kConjugate };
enum class Fill : int { kLower, kUpper, kFull };
enum class Side : int { kLeft, kRight };
enum class Diagonal : int { kStored, kUnit };

// A parameter that is an int, and has 64 bits in a function whose name ends in _64.
using Count = long;
// One that always has 64.
using Stride = long long;

using Address = std::uint64_t;

// It holds every value of every DataType exactly.
using Number = std::complex<double>;

struct Refusal {
  Status status;
  std::string reason;
};

[[noreturn]] inline void Refuse(Status status, std::string reason) {
  throw Refusal{status, std::move(reason)};
}

inline void Require(bool holds, const char* reason) {
  if (!holds) Refuse(Status::kInvalidValue, reason);
}

inline void RequireSupport(bool holds, const char* reason) {
  if (!holds) Refuse(Status::kNotSupported, reason);
}

template <class Enum>
constexpr bool IsUpTo(Enum last, Enum value) {
  return static_cast<unsigned>(value) <= static_cast<unsigned>(last);
}

template <class T, class... Choices>
constexpr bool IsOneOf(T value, Choices... choices) {
  return ((value == choices) || ...);
}

constexpr bool IsComplex(DataType type) {
  return IsOneOf(type, DataType::kComplex32F, DataType::kComplex64F, DataType::kComplex8I);
}

constexpr bool Is8BitFloat(DataType type) {
  return IsOneOf(type, DataType::kE4m3, DataType::kE5m2);
}

constexpr bool Is16BitFloat(DataType type) {
  return IsOneOf(type, DataType::k16F, DataType::k16Bf);
}

constexpr DataType RealPartOf(DataType type) {
  return type == DataType::kComplex32F   ? DataType::k32F
         : type == DataType::kComplex64F ? DataType::k64F
                                         : type;
}

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_TYPES_H_
