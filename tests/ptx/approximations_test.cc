// Approximate instructions are within the errors that the ISA states, on the fake and on a GPU.

#include <cmath>
#include <cstring>

#include "cuseam/fake_driver/ptx/instructions/formats.h"
#include "cuseam/tests/ptx/trial.h"

namespace cuseam::test {
namespace {

using ptx::Type;

struct Bound {
  const char* spelling;
  long double (*exact)(long double);
  double least;
  double most;
  double relative;
  double absolute = 0;
};

long double Reciprocal(long double x) { return 1 / x; }
long double ReciprocalRoot(long double x) { return 1 / sqrtl(x); }
long double Third(long double x) { return x / 3; }

const Bound kBounds[] = {
    {"rcp.approx.f32 y, x", Reciprocal, -1e6, 1e6, 0x1p-23},
    {"sqrt.approx.f32 y, x", sqrtl, 0, 1e6, 0x1p-23},
    {"rsqrt.approx.f32 y, x", ReciprocalRoot, 0, 1e6, std::exp2(-22.9)},
    {"ex2.approx.f32 y, x", exp2l, -120, 120, 0x1p-22},
    {"lg2.approx.f32 y, x", log2l, 0, 1e3, 0x1p-22, 0x1p-22},
    {"sin.approx.f32 y, x", sinl, -2 * M_PI, 2 * M_PI, 0, std::exp2(-20.5)},
    {"cos.approx.f32 y, x", cosl, -2 * M_PI, 2 * M_PI, 0, std::exp2(-20.5)},
    {"tanh.approx.f32 y, x", tanhl, -9, 9, 0x1p-11},
    {"div.approx.f32 y, x, 0f40400000", Third, -1e9, 1e9, 0x1p-22},
    {"div.full.f32 y, x, 0f40400000", Third, -1e9, 1e9, 0x1p-22},
    {"rsqrt.approx.f64 y, x", ReciprocalRoot, 0, 1e6, 0x1p-50},
    {"rcp.approx.ftz.f64 y, x", Reciprocal, -1e6, 1e6, 0x1p-18},
    {"rsqrt.approx.ftz.f64 y, x", ReciprocalRoot, 0, 1e6, 0x1p-18},
    {"ex2.approx.f16 y, x", exp2l, -13, 15, std::exp2(-9.9)},
    {"tanh.approx.f16 y, x", tanhl, -5, 5, 0, std::exp2(-10.987)},
    {"ex2.approx.ftz.bf16 y, x", exp2l, -100, 100, 0x1p-7},
    {"tanh.approx.bf16 y, x", tanhl, -5, 5, 0, 0x1.01p-8},  // An H200 just exceeds the stated 2^-8.
};

TEST(Approximations, AreWithinTheirBounds) {
  constexpr unsigned kCount = 1024;
  Session gpu;
  if (gpu.Attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) != 9)
    GTEST_SKIP() << "not a Hopper";
  for (const Bound& bound : kBounds) {
    const std::string_view line = bound.spelling;
    const Type type = ptx::Spelling(line.substr(0, line.find(' '))).type();
    std::vector<ptx::Bits> sources(kCount);
    for (unsigned i = 0; i < kCount; ++i)
      sources[i] = ptx::Narrow(std::lerp(bound.least, bound.most, (i + 0.37) / kCount), type);
    const auto bytes = std::as_bytes(std::span(sources));
    const std::string body =
        ".reg .BITS x, y; .reg .b32 t; mov.u32 t, %tid.x; mad.wide.u32 in, t, 8, in; mad.wide.u32 "
        "out, t, 8, out;\n"
        "ld.global.BITS x, [in]; " +
        std::string(line) + "; st.global.BITS [out], y;";
    const std::vector<std::byte> results =
        RunTrial(gpu, {.body = Replace(body, "BITS", "b" + std::to_string(BitsOf(type))),
                       .threads = kCount,
                       .input = {bytes.begin(), bytes.end()},
                       .parts = {{bound.spelling, bytes.size()}}})[0];
    for (unsigned i = 0; i < kCount; ++i) {
      const auto exact = static_cast<double>(bound.exact(ptx::Widen(sources[i], type)));
      const double result = ptx::Widen(reinterpret_cast<const ptx::Bits*>(results.data())[i], type);
      ASSERT_NEAR(result, exact, std::max(bound.absolute, bound.relative * std::abs(exact)))
          << line << " of " << ptx::Widen(sources[i], type);
    }
  }
}

}  // namespace
}  // namespace cuseam::test
