#include "cuseam/fake_driver/nccl/reduction.h"

#include <cmath>
#include <cstring>
#include <type_traits>

#include "cuseam/fake_driver/libraries/formats.h"

namespace cuseam::nccl {
namespace {

using libraries::BrainHalf;
using libraries::Half;
using libraries::Native;
using libraries::Quarter;

template <class Visitor>
auto WithFormat(ncclDataType_t type, Visitor visit) {
  switch (type) {
    case ncclInt8:
      return visit(Native<std::int8_t>());
    case ncclUint8:
      return visit(Native<std::uint8_t>());
    case ncclInt32:
      return visit(Native<std::int32_t>());
    case ncclUint32:
      return visit(Native<std::uint32_t>());
    case ncclInt64:
      return visit(Native<std::int64_t>());
    case ncclUint64:
      return visit(Native<std::uint64_t>());
    case ncclFloat16:
      return visit(Half());
    case ncclFloat32:
      return visit(Native<float>());
    case ncclFloat64:
      return visit(Native<double>());
    case ncclBfloat16:
      return visit(BrainHalf());
    case ncclFloat8e4m3:
      return visit(Quarter<ptx::Type::kE4m3>());
    default:
      return visit(Quarter<ptx::Type::kE5m2>());
  }
}

template <class Format>
auto Load(const std::byte* element) {
  typename Format::Stored stored;
  std::memcpy(&stored, element, sizeof stored);
  return Format::Widen(stored);
}

// Replaces each element with `change(its value, its offset)`.
template <class Format, class Change>
void Update(std::span<std::byte> elements, Change change) {
  for (std::size_t at = 0; at < elements.size(); at += sizeof(typename Format::Stored)) {
    const auto stored = Format::Narrow(change(Load<Format>(&elements[at]), at));
    std::memcpy(&elements[at], &stored, sizeof stored);
  }
}

// Integers wrap. Of a number and a NaN, the number is both the greater and the less.
template <ncclRedOp_t kOp, class T>
T Apply(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    if constexpr (kOp == ncclMax) return std::fmax(a, b);
    if constexpr (kOp == ncclMin) return std::fmin(a, b);
    return kOp == ncclProd ? a * b : a + b;
  } else {
    if constexpr (kOp == ncclMax) return std::max(a, b);
    if constexpr (kOp == ncclMin) return std::min(a, b);
    const auto wide = static_cast<std::uint64_t>(a);  // NOLINT(bugprone-signed-char-misuse)
    return static_cast<T>(kOp == ncclProd ? wide * b : wide + b);
  }
}

template <ncclRedOp_t kOp>
void CombineBy(ncclDataType_t type, std::span<std::byte> totals, const std::byte* values) {
  WithFormat(type, [&]<class Format>(Format) {
    Update<Format>(totals, [values](auto total, std::size_t at) {
      return Apply<kOp>(total, Load<Format>(values + at));
    });
  });
}

}  // namespace

std::size_t SizeOf(ncclDataType_t type) {
  return WithFormat(type, []<class Format>(Format) { return sizeof(typename Format::Stored); });
}

const char* NameOf(ncclDataType_t type) {
  constexpr const char* kNames[ncclNumTypes] = {"ncclInt8",     "ncclUint8",      "ncclInt32",
                                                "ncclUint32",   "ncclInt64",      "ncclUint64",
                                                "ncclFloat16",  "ncclFloat32",    "ncclFloat64",
                                                "ncclBfloat16", "ncclFloat8e4m3", "ncclFloat8e5m2"};
  return kNames[type];
}

void Combine(ncclDataType_t type, ncclRedOp_t op, std::span<std::byte> totals,
             std::span<const std::byte> values) {
  const auto combine = op == ncclProd  ? CombineBy<ncclProd>
                       : op == ncclMax ? CombineBy<ncclMax>
                       : op == ncclMin ? CombineBy<ncclMin>
                                       : CombineBy<ncclSum>;
  combine(type, totals, values.data());
}

void Multiply(ncclDataType_t type, std::span<std::byte> values, const Scalar& factor) {
  WithFormat(type, [&]<class Format>(Format) {
    Update<Format>(values, [by = Load<Format>(factor.data())](auto value, std::size_t /*at*/) {
      return Apply<ncclProd>(value, by);
    });
  });
}

void DivideIntegers(ncclDataType_t type, std::span<std::byte> values, int divisor) {
  WithFormat(type, [&]<class Format>(Format) {
    Update<Format>(values, [&]<class T>(T value, std::size_t /*at*/) {
      return static_cast<T>(value / static_cast<T>(divisor));
    });
  });
}

Scalar Reciprocal(ncclDataType_t type, int divisor) {
  Scalar scalar{};
  WithFormat(type, [&]<class Format>(Format) {
    Update<Format>({scalar.data(), SizeOf(type)},
                   [&]<class T>(T /*zero*/, std::size_t /*at*/) { return T(1.0 / divisor); });
  });
  return scalar;
}

}  // namespace cuseam::nccl
