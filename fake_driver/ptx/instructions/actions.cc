#include "cuseam/fake_driver/ptx/instructions/actions.h"

#include <cfenv>
#include <cstdlib>
#include <cstring>

namespace cuseam::ptx {

// The work is done behind a pointer, so the compiler cannot move it out from between the switches.
Action WithRounding(Rounding rounding, Action nearest) {
  if (rounding == Rounding::kNearest) return nearest;
  struct Rounded {
    int mode;
    Action inner;
  };
  const auto run = [](Warp& warp, const Instruction& instruction, Mask lanes) {
    const auto& [mode, inner] = *static_cast<const Rounded*>(instruction.closure);
    Instruction unwrapped = instruction;
    unwrapped.closure = inner.closure.get();
    std::fesetround(mode);
    inner.run(warp, unwrapped, lanes);
    std::fesetround(FE_TONEAREST);
  };
  const int mode = rounding == Rounding::kDown ? FE_DOWNWARD
                   : rounding == Rounding::kUp ? FE_UPWARD
                                               : FE_TOWARDZERO;
  return {Action::Role::kOrdinary, run,
          std::make_shared<Rounded>(Rounded{mode, std::move(nearest)})};
}

namespace detail {
namespace {

// The thunk comes first, and its closure follows it.
void RunScalar(Warp& warp, const Instruction& instruction, Mask lanes) {
  const auto* thunk = static_cast<const ScalarThunk*>(instruction.closure);
  const int count = instruction.operand_count - 1;
  Bits sources[kMostScalarSources] = {};
  for (const int lane : LanesOf(lanes)) {
    for (int i = 0; i < count; ++i) sources[i] = warp.Read(instruction.operands[1 + i], lane);
    warp.Write(instruction.operands[0], lane, (*thunk)(thunk + 1, sources));
  }
}

template <class Word>
void BlendWords(Word* to, const Word* from, Mask lanes) {
  CUSEAM_FOR_ALL_LANES(lane)
  to[lane] ^= (to[lane] ^ from[lane]) & -static_cast<Word>((lanes & kLaneBits<u32>[lane]) != 0);
}

}  // namespace

bool UsesAvx2() {
#ifdef __x86_64__
  const char* plain = std::getenv("CUSEAM_NO_AVX2");
  return (plain == nullptr || *plain == '\0') && __builtin_cpu_supports("avx2") &&
         __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

[[gnu::noinline]] Action MakeAction(Handler run, const void* closure, std::size_t size) {
  const std::shared_ptr<void> copy(::operator new(size),
                                   [](void* bytes) { ::operator delete(bytes); });
  std::memcpy(copy.get(), closure, size);
  return {Action::Role::kOrdinary, run, copy};
}

[[gnu::noinline]] Action MakeScalarAction(ScalarThunk thunk, const void* closure,
                                          std::size_t size) {
  std::vector<std::byte> both(sizeof thunk + size);
  std::memcpy(both.data(), reinterpret_cast<const void*>(&thunk), sizeof thunk);
  std::memcpy(both.data() + sizeof thunk, closure, size);
  return MakeAction(RunScalar, both.data(), both.size());
}

[[gnu::noinline]] void Blend(u32* to, const u32* from, Mask lanes) { BlendWords(to, from, lanes); }
[[gnu::noinline]] void Blend(u64* to, const u64* from, Mask lanes) { BlendWords(to, from, lanes); }

}  // namespace detail
}  // namespace cuseam::ptx
