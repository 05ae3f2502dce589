// The faces of a cubemap, which are in the order +x, -x, +y, -y, +z, -z.
#ifndef CUSEAM_FAKE_DRIVER_PTX_TEXTURING_CUBES_H_
#define CUSEAM_FAKE_DRIVER_PTX_TEXTURING_CUBES_H_

#include <array>

namespace cuseam::ptx {

inline constexpr unsigned kFaces = 6;

// A place on a face. Each coordinate is from -1 to 1.
struct OnFace {
  unsigned face;
  double s, t;
};

OnFace Project(const std::array<double, 3>& direction);

// The direction of a place, which may be beyond an edge of its face.
std::array<double, 3> DirectionOf(const OnFace& place);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_TEXTURING_CUBES_H_
