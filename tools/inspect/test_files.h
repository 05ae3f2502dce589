#ifndef CUSEAM_TOOLS_INSPECT_TEST_FILES_H_
#define CUSEAM_TOOLS_INSPECT_TEST_FILES_H_

namespace cuseam::test {

inline constexpr char kCuseam[] = "tools/cuseam";
inline constexpr char kFragile[] = "tools/inspect/libfragile.so";

}  // namespace cuseam::test

#endif  // CUSEAM_TOOLS_INSPECT_TEST_FILES_H_
