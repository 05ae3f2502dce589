#include "cuseam/fake_driver/ptx/texturing/cubes.h"

#include <cmath>

namespace cuseam::ptx {
namespace {

// The axis that each of a face's coordinates runs along, and which way.
constexpr struct {
  int s_axis, s_sign, t_axis, t_sign;
} kAxesOfFaces[kFaces] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1},
                          {0, 1, 2, -1},  {0, 1, 1, -1}, {0, -1, 1, -1}};

}  // namespace

OnFace Project(const std::array<double, 3>& direction) {
  unsigned major = 2;
  for (const unsigned axis : {1, 0}) {
    if (std::abs(direction[axis]) > std::abs(direction[major])) major = axis;
  }
  const unsigned face = 2 * major + (direction[major] < 0);
  const double length = std::abs(direction[major]);
  if (length == 0 || std::isinf(length)) return {4, 0, 0};
  const auto& axes = kAxesOfFaces[face];
  return {face, axes.s_sign * direction[axes.s_axis] / length,
          axes.t_sign * direction[axes.t_axis] / length};
}

std::array<double, 3> DirectionOf(const OnFace& place) {
  const auto& axes = kAxesOfFaces[place.face];
  std::array<double, 3> direction{};
  direction[place.face / 2] = place.face % 2 == 0 ? 1 : -1;
  direction[axes.s_axis] = axes.s_sign * place.s;
  direction[axes.t_axis] = axes.t_sign * place.t;
  return direction;
}

}  // namespace cuseam::ptx
