#include "cuseam/fake_driver/blas/numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "cuseam/fake_driver/ptx/instructions/formats.h"

namespace cuseam::blas {
namespace {

template <class T>
struct Real {
  using Stored = T;
  static Number Widen(T stored) { return stored; }
  static T Narrow(Number value) { return static_cast<T>(value.real()); }
};

template <class T>
struct Complex {
  using Stored = std::complex<T>;
  static Number Widen(Stored stored) { return stored; }
  static Stored Narrow(Number value) { return Stored(value); }
};

template <float (*kWiden)(std::uint32_t), std::uint32_t (*kNarrow)(float)>
struct Half {
  using Stored = std::uint16_t;
  static Number Widen(Stored stored) { return kWiden(stored); }
  static Stored Narrow(Number value) { return kNarrow(static_cast<float>(value.real())); }
};

template <ptx::Type kType>
struct Quarter {
  using Stored = std::uint8_t;
  static Number Widen(Stored stored) { return ptx::Widen(stored, kType); }
  static Stored Narrow(Number value) {
    return ptx::Narrow(value.real(), kType, ptx::Rounding::kNearest, /*stays_finite=*/true);
  }
};

struct Byte : Real<std::int8_t> {
  static Stored Narrow(Number value) {
    return static_cast<Stored>(std::lrint(std::clamp(value.real(), -128.0, 127.0)));
  }
};

struct Word : Real<std::int32_t> {
  static Stored Narrow(Number value) {
    return static_cast<Stored>(std::llrint(std::fmod(value.real(), 0x1p32)));
  }
};

template <class Visitor>
void VisitFormat(DataType type, Visitor visit) {
  switch (type) {
    case DataType::k32F:
      return visit(Real<float>());
    case DataType::k64F:
      return visit(Real<double>());
    case DataType::kComplex32F:
      return visit(Complex<float>());
    case DataType::kComplex64F:
      return visit(Complex<double>());
    case DataType::k16F:
      return visit(Half<ptx::WidenF16, ptx::NearestF16>());
    case DataType::k16Bf:
      return visit(Half<ptx::WidenBf16, ptx::NearestBf16>());
    case DataType::kE4m3:
      return visit(Quarter<ptx::Type::kE4m3>());
    case DataType::kE5m2:
      return visit(Quarter<ptx::Type::kE5m2>());
    case DataType::k8I:
      return visit(Byte());
    case DataType::k32I:
      return visit(Word());
    default:
      return;
  }
}

}  // namespace

std::size_t SizeOf(DataType type) {
  std::size_t size = 0;
  VisitFormat(type, [&]<class Format>(Format) { size = sizeof(typename Format::Stored); });
  return size;
}

void Load(DataType type, const std::byte* first, std::ptrdiff_t step, std::span<Number> values) {
  VisitFormat(type, [&]<class Format>(Format) {
    for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i) {
      typename Format::Stored stored;
      std::memcpy(&stored, first + i * step, sizeof stored);
      values[i] = Format::Widen(stored);
    }
  });
}

void Store(DataType type, std::byte* first, std::ptrdiff_t step, std::span<const Number> values) {
  VisitFormat(type, [&]<class Format>(Format) {
    for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i) {
      const typename Format::Stored stored = Format::Narrow(values[i]);
      std::memcpy(first + i * step, &stored, sizeof stored);
    }
  });
}

Number Load(DataType type, const void* element) {
  Number value;
  Load(type, static_cast<const std::byte*>(element), 0, {&value, 1});
  return value;
}

void Store(DataType type, void* element, Number value) {
  Store(type, static_cast<std::byte*>(element), 0, {&value, 1});
}

float RoundToTf32(float value) {
  if (!std::isfinite(value)) return value;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return std::bit_cast<float>((bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU);
}

}  // namespace cuseam::blas
