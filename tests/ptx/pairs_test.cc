// Blackwell's .f32x2. No recording has it, so the yardstick is .f32, which one does have.

#include "cuseam/tests/ptx/one_kernel.h"

namespace cuseam::test {
namespace {

TEST(Pairs, GiveInEachHalfWhatOneFloatDoes) {
  // Each thread takes other operands. The second of a pair is subnormal, or nearly so.
  constexpr char kOperands[] = R"(
      .reg .b32 a, c, low, high;
      mad.lo.u32 u, t, 0x01234567, 0x3f812345; mad.lo.u32 v, t, 0x00031111, 0x00500001;
      mad.lo.u32 a, t, 0x00765431, 0x3e99999a; mov.b32 c, 0xbf7fffff;
      mov.b64 x, {u, v}; mov.b64 y, {a, c};)";
  constexpr char kComparison[] = R"(
      mov.b64 {u, v}, x; setp.eq.u32 q, u, low; setp.eq.and.u32 q, v, high, q;
      @q red.add.u32 [p], 1;)";
  OneKernel gpu{FakeMachine(ValueOrThrow(DescribeMachine("13.0", "1xB200")))};
  for (const std::string name :
       {"add", "sub.rz.ftz", "mul.rp", "mul.ftz", "fma.rn", "fma.rm.ftz"}) {
    const auto with_third = [&](const std::string& operand) {
      return name.starts_with("fma") ? ", " + operand + ";" : ";";
    };
    std::string body = kOperands;
    body += name + ".f32 low, u, a" + with_third("u");
    body += name + ".f32 high, v, c" + with_third("v");
    body += name + ".f32x2 x, x, y" + with_third("x");
    std::string text = OneKernel::Text(body + kComparison);
    text.replace(0, text.find(".address_size"), ".version 8.6\n.target sm_100\n");
    const CUdeviceptr agreed = gpu.Zeros(1);
    ASSERT_OK(gpu.Launch(text, agreed, 1, 256));
    ASSERT_OK(gpu.cu.CtxSynchronize());
    EXPECT_EQ(gpu.Read(agreed), 256) << name;
  }
}

}  // namespace
}  // namespace cuseam::test
