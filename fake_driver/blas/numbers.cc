#include "cuseam/fake_driver/blas/numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "cuseam/fake_driver/libraries/formats.h"

namespace cuseam::blas {
namespace {

// A real format, with Numbers in place of what it is computed in.
template <class Format>
struct Real {
  using Stored = Format::Stored;
  using Computed = decltype(Format::Widen({}));
  static Number Widen(Stored stored) { return Format::Widen(stored); }
  static Stored Narrow(Number value) { return Format::Narrow(static_cast<Computed>(value.real())); }
};

template <class T>
struct Complex {
  using Stored = std::complex<T>;
  static Number Widen(Stored stored) { return stored; }
  static Stored Narrow(Number value) { return Stored(value); }
};

struct Byte : Real<libraries::Native<std::int8_t>> {
  static Stored Narrow(Number value) {
    return static_cast<Stored>(std::lrint(std::clamp(value.real(), -128.0, 127.0)));
  }
};

struct Word : Real<libraries::Native<std::int32_t>> {
  static Stored Narrow(Number value) {
    return static_cast<Stored>(std::llrint(std::fmod(value.real(), 0x1p32)));
  }
};

template <class Visitor>
void VisitFormat(DataType type, Visitor visit) {
  switch (type) {
    case DataType::k32F:
      return visit(Real<libraries::Native<float>>());
    case DataType::k64F:
      return visit(Real<libraries::Native<double>>());
    case DataType::kComplex32F:
      return visit(Complex<float>());
    case DataType::kComplex64F:
      return visit(Complex<double>());
    case DataType::k16F:
      return visit(Real<libraries::Half>());
    case DataType::k16Bf:
      return visit(Real<libraries::BrainHalf>());
    case DataType::kE4m3:
      return visit(Real<libraries::Quarter<ptx::Type::kE4m3>>());
    case DataType::kE5m2:
      return visit(Real<libraries::Quarter<ptx::Type::kE5m2>>());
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
