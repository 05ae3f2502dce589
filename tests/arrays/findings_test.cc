// What the fake says of mistakes with arrays, textures and surfaces.

#include <gmock/gmock.h>

#include "cuseam/tests/support/processes.h"

namespace cuseam::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

Finished Commit(const std::string& mistake, const std::string& option = "--ignore=leaks") {
  return Execute({"tools/cuseam", "run", "--strict", "--schedule=lazy", option, "--",
                  "tests/arrays/mistakes", mistake});
}

TEST(Findings, AMistakeFailsAndIsNamed) {
  const struct {
    const char* mistake;
    const char* result;
    const char* says;
  } cases[] = {
      {"destroyed texture", "700", "the texture object 0x.* has been destroyed"},
      {"destroyed array", "700", "the surface object 0x.* is of an array that has been destroyed"},
      {"destroyed twice", "400", "cuArrayDestroy was given a handle that is stale"},
      {"replayed copy", "700", "cuMemcpyHtoAAsync.* ran on memory that had been freed"},
      {"null handle", "700", "the texture object 0x0 has been destroyed, or was never made"},
      {"other kind", "700", "the surface object 0x.* is a texture"},
      {"other context", "700", "is of another context"},
      {"short buffer", "700", "0 bytes past the end of the allocation of 64 bytes"},
      {"outside", "700", "at .32,3,0. is outside its 32 bytes by 4 by 1"},
      {"misaligned", "716", "where x counts bytes, is not aligned to 4"},
      {"other geometry", "801", "with another geometry is not modelled"},
      {"compressed", "801", "a block-compressed format, which is not modelled"},
  };
  for (const auto& [mistake, result, says] : cases) {
    SCOPED_TRACE(mistake);
    const Finished finished = Commit(mistake);
    EXPECT_NE(finished.exit_code, 0);
    EXPECT_EQ(finished.output, result);
    EXPECT_THAT(finished.errors, ContainsRegex(says));
  }
}

TEST(Findings, QueuedWorkKeepsItsTextureAndArray) {
  const Finished finished = Commit("destroyed behind its kernel");
  EXPECT_EQ(finished.exit_code, 0) << finished.errors;
  EXPECT_EQ(finished.output, "0");
}

TEST(Findings, EachKindIsALeakUnlessItsContextTookIt) {
  const std::string errors = Commit("leaks", "--driver=13.0").errors;
  for (const char* call :
       {"cuArray3DCreate", "cuMipmappedArrayCreate", "cuTexObjectCreate", "cuSurfObjectCreate"})
    EXPECT_THAT(errors, HasSubstr(call));
  const Finished reset = Commit("reset", "--driver=13.0");
  EXPECT_EQ(reset.exit_code, 0) << reset.errors;
}

TEST(Findings, ATraceShowsAnArraysShape) {
  const std::string trace = WriteTemporary("trace.json", "");
  Commit("leaks", "--trace=" + trace);
  EXPECT_THAT(ReadFile(trace), HasSubstr(R"("Width":8,"Height":4,"Depth":0,"Format":32)"));
}

}  // namespace
}  // namespace cuseam::test
