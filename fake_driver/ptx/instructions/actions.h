// Ways to make an Action from a function. What the function captures is kept for the spelling.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_ACTIONS_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_ACTIONS_H_

#include <bit>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "cuseam/fake_driver/ptx/execution/warp.h"
#include "cuseam/fake_driver/ptx/instructions/row.h"

namespace cuseam::ptx {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

namespace detail {

template <class Body>
void Invoke(Warp& warp, const Instruction& instruction, Mask lanes) {
  (*static_cast<const Body*>(instruction.closure))(warp, instruction, lanes);
}

// The same code, with all that it calls compiled into it for wider vectors.
template <class Body>
#ifdef __x86_64__
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]]
#endif
void InvokeWithAvx2(Warp& warp, const Instruction& instruction, Mask lanes) {
  (*static_cast<const Body*>(instruction.closure))(warp, instruction, lanes);
}

bool UsesAvx2();

// Copies the closure's bytes.
Action MakeAction(Handler run, const void* closure, std::size_t size);

inline constexpr int kMostScalarSources = 4;
using ScalarThunk = Bits (*)(const void* closure, const Bits* sources);
Action MakeScalarAction(ScalarThunk thunk, const void* closure, std::size_t size);

void Blend(u32* to, const u32* from, Mask lanes);
void Blend(u64* to, const u64* from, Mask lanes);

}  // namespace detail

// `body(warp, instruction, lanes)` does all of the work.
template <class Body>
Action OnWarp(Body body) {
  static_assert(std::is_trivially_copyable_v<Body>);
  return detail::MakeAction(detail::Invoke<Body>, &body, sizeof body);
}

// The same, for an instruction that is common enough to be compiled twice.
template <class Body>
Action Vectorized(Body body) {
  static_assert(std::is_trivially_copyable_v<Body>);
  return detail::MakeAction(
      detail::UsesAvx2() ? detail::InvokeWithAvx2<Body> : detail::Invoke<Body>, &body, sizeof body);
}

// `body(warp, operands, lane)` is called for each lane in turn.
template <class Body>
Action OnEachLane(Body body) {
  return OnWarp([body](Warp& warp, const Instruction& instruction, Mask lanes) {
    for (const int lane : LanesOf(lanes)) body(warp, instruction.operands, lane);
  });
}

// The result is a function of up to four sources, each given as Bits that its type has extended.
// It costs little code, and suits all that is rare.
template <class Function>
Action Scalar(Function function) {
  static_assert(std::is_trivially_copyable_v<Function>);
  const auto thunk = [](const void* closure, const Bits* in) -> Bits {
    const Function& call = *static_cast<const Function*>(closure);
    if constexpr (std::is_invocable_v<Function, Bits>) {
      return call(in[0]);
    } else if constexpr (std::is_invocable_v<Function, Bits, Bits>) {
      return call(in[0], in[1]);
    } else if constexpr (std::is_invocable_v<Function, Bits, Bits, Bits>) {
      return call(in[0], in[1], in[2]);
    } else {
      return call(in[0], in[1], in[2], in[3]);
    }
  };
  return detail::MakeScalarAction(thunk, &function, sizeof function);
}

// How a lane's value of a C++ type is kept.
template <class T>
using Stored = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
T FromBits(Stored<T> bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

template <class T>
Stored<T> ToBits(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<Stored<T>>(value);
  } else {
    return static_cast<Stored<T>>(value);
  }
}

// Looked up and not shifted, so that a loop over them becomes vector code.
template <class Word>
inline constexpr std::array<Word, kLanes> kLaneBits = [] {
  std::array<Word, kLanes> bits{};
  for (int lane = 0; lane < kLanes; ++lane) bits[lane] = Word{1} << lane;
  return bits;
}();

// A loop whose lanes do not depend on each other, though a result may be one of the sources.
#ifdef __clang__
#define CUSEAM_FOR_ALL_LANES(lane) for (int lane = 0; lane < kLanes; ++lane)
#else
#define CUSEAM_FOR_ALL_LANES(lane) _Pragma("GCC ivdep") for (int lane = 0; lane < kLanes; ++lane)
#endif

// Sets a result to `value(lane)` in some lanes. It may call `value` for the others too.
template <class Word, class Value>
void WriteLanes(Warp& warp, const Operand& result, Mask lanes, Value value) {
  Word* const held = warp.Storage<Word>(result);
  Word* const out = warp.AreAll(lanes) ? held : warp.Spare<Word>();
  CUSEAM_FOR_ALL_LANES(lane) out[lane] = value(lane);
  if (out != held) detail::Blend(held, out, lanes);
}

namespace detail {

template <class Function, class Result, class... Sources>
Action MakeLanewise(Function function, Result (Function::*)(Sources...) const) {
  return Vectorized([function](Warp& warp, const Instruction& instruction, Mask lanes) {
    [&]<std::size_t... kPlaces>(std::index_sequence<kPlaces...>) {
      [&](const Stored<Sources>*... in) {
        WriteLanes<Stored<Result>>(warp, instruction.operands[0], lanes, [=](int lane) {
          return ToBits(function(FromBits<Sources>(in[lane])...));
        });
      }(warp.Storage<Stored<Sources>>(instruction.operands[1 + kPlaces])...);
    }(std::index_sequence_for<Sources...>());
  });
}

}  // namespace detail

// As Scalar, but with C++ types and for all lanes at once. The function is also given the garbage
// of lanes that are off, so no value may make it trap.
template <class Function>
Action Lanewise(Function function) {
  return detail::MakeLanewise(function, &Function::operator());
}

// Runs an action with the host rounding that way.
Action WithRounding(Rounding rounding, Action nearest);

// Calls `make(T{})` with the C++ type for a type of 32 or 64 bits.
template <class Make>
Action ForWidth(Type type, Make make) {
  return IsWide(type) ? make(u64{}) : make(u32{});
}

template <class Make>
Action ForInteger(Type type, Make make) {
  if (!IsSigned(type)) return ForWidth(type, make);
  return IsWide(type) ? make(s64{}) : make(s32{});
}

template <class Make>
Action ForFloat(Type type, Make make) {
  return IsWide(type) ? make(double{}) : make(float{});
}

// Applies a function of up to three values to a type's elements, which are two if it is a pair.
template <class Function>
Action Elementwise(Type type, Function function) {
  return Scalar([type, function](Bits a, Bits b, Bits c) -> Bits {
    if (!IsPair(type)) return function(a, b, c);
    const Type element = ElementOf(type);
    const auto half = [&](unsigned shift) {
      return (function(Extend(a >> shift, element), Extend(b >> shift, element),
                       Extend(c >> shift, element)) &
              LowBits(16))
             << shift;
    };
    return half(0) | half(16);
  });
}

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_ACTIONS_H_
