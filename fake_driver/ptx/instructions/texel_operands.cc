#include "cuseam/fake_driver/ptx/instructions/texel_operands.h"

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/ptx/execution/device_memory.h"

namespace cuseam::ptx {

TexelOperands::TexelOperands(const Spelling& spelling)
    : is_of_surface_(spelling.opcode().starts_with("su")),
      is_layered_(spelling.Which({"a1d", "a2d", "acube"}) < 3),
      is_cube_(spelling.Which({"cube", "acube"}) < 2),
      dimensions_(is_cube_ || spelling.Has("3d")      ? 3
                  : spelling.Which({"2d", "a2d"}) < 2 ? 2
                                                      : spelling.Which({"1d", "a1d"}) < 2) {}

const Texture& TexelOperands::Find(Warp& warp, const Operand* operands, int lane) const {
  const u64 handle = warp.Read(operands[0], lane);
  const auto name = [&] {
    return (is_of_surface_ ? "the surface object " : "the texture object ") + internal::Hex(handle);
  };
  const Texture* texture = nullptr;
  try {
    texture = &warp.memory().FindTexture(handle);
  } catch (const model::Failure& failure) {
    Fault(lane, failure.code, name() + " " + failure.reason);
  }
  if (texture->is_surface != is_of_surface_) {
    Fault(lane, CUDA_ERROR_ILLEGAL_ADDRESS,
          name() + (is_of_surface_ ? " is a texture" : " is a surface"));
  }
  if (!Suits(*texture)) FaultAsNotModelled(lane, "using " + name() + " with another geometry");
  return *texture;
}

std::array<u32, 3> TexelOperands::Position(const Warp& warp, const Operand* operands,
                                           int lane) const {
  std::array<u32, 3> position{};
  for (unsigned i = 0; i < dimensions_; ++i)
    position[i] = warp.Read(operands[1 + is_layered_ + i], lane);
  return position;
}

u32 TexelOperands::Layer(const Warp& warp, const Operand* operands, int lane) const {
  return is_layered_ ? warp.Read(operands[1], lane) : 0;
}

// To a GPU, a 1D texture is a 2D one with one row, and a cube's surface has a layer for each face.
bool TexelOperands::Suits(const Texture& texture) const {
  using enum Texture::Geometry;
  if (dimensions_ == 0) return true;
  if (texture.geometry == kCube && is_of_surface_) return is_layered_ && dimensions_ == 2;
  if (texture.is_layered != is_layered_ || (texture.geometry == kCube) != is_cube_) return false;
  if (texture.geometry == kBuffer || is_of_surface_) return dimensions_ == texture.dimensions();
  return is_cube_ || (texture.geometry == k3D) == (dimensions_ == 3);
}

void FaultAsNotModelled(int lane, const std::string& what) {
  Fault(lane, CUDA_ERROR_NOT_SUPPORTED, what + " is not modelled");
}

}  // namespace cuseam::ptx
