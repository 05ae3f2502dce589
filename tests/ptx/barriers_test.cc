// Barriers that only part of a block reaches.

#include "cuseam/tests/ptx/one_kernel.h"

namespace cuseam::test {
namespace {

// `q` holds for the threads below `some`. `x` is each thread's own word, since blocks run side by
// side.
std::vector<std::string> MisuseOf(const std::string& body, int some) {
  OneKernel gpu;
  EXPECT_OK(gpu.Run("mad.lo.u32 w, b, 64, t; mad.wide.u32 x, w, 4, p; setp.lt.u32 q, t, " +
                        std::to_string(some) + ";" + body,
                    gpu.Allocate(std::size_t{3} * 256), 3, 64));
  return gpu.Inspect().misuse;
}

TEST(PartialBarrier, IsReportedOnceWhetherLanesOrWarpsStayAway) {
  const std::pair<const char*, const char*> cases[] = {
      {"@q bar.sync 0; st.u32 [x], t;", "at PTX line 10: the other threads go round it"},
      {"@!q bra on; bar.red.popc.u32 u, 0, q; on: st.u32 [x], t;", "go round it"},
      {"selp.u32 u, 2, 1, q; again: bar.sync 0; sub.u32 u, u, 1; setp.ne.u32 q, u, 0; @q bra again;"
       "st.u32 [x], t;",
       "go round it"},
      {"@q bar.sync 0;\n bar.sync 0;", "wait at another, at PTX line 11"},
      {"@q bra other; bar.sync 0; ret;\n other: bar.sync 0;",
       "at PTX line 10: the other threads wait"},
  };
  for (const auto& [body, says] : cases) {
    for (const int some : {16, 32}) {
      EXPECT_THAT(MisuseOf(body, some),
                  testing::ElementsAre(testing::AllOf(
                      testing::StartsWith("kernel work has a barrier that only part of a block"),
                      testing::HasSubstr(says))))
          << body << some;
    }
  }
}

TEST(PartialBarrier, IsNoEarlyReturnAndNoBarrierThatMayBeApart) {
  for (const char* body :
       {"@q ret; bar.sync 0; st.u32 [x], t;", "@q bra end; bar.sync 0; st.u32 [x], t; end: ret;",
        "@q bra early; bar.sync 0; st.u32 [x], t; ret; early: st.u32 [x], 0;",
        "@q bra early; bar.sync 0; st.u32 [x], t; bra end; early: st.u32 [x], 0; end: ret;",
        "@q barrier.sync 0;\n @!q barrier.sync 0; st.u32 [x], t;",
        "setp.lt.u32 q, t, 32; @q bar.sync 1, 32; st.u32 [x], t;",
        "setp.eq.u32 q, b, 1; @q bar.sync 0; st.u32 [x], t;"}) {
    for (const int some : {16, 32}) EXPECT_THAT(MisuseOf(body, some), testing::IsEmpty()) << body;
  }
}

}  // namespace
}  // namespace cuseam::test
