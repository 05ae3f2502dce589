// The operand [x] of the instructions for textures and surfaces: a handle and four coordinates.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_TEXEL_OPERANDS_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_TEXEL_OPERANDS_H_

#include <array>
#include <string>

#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/texture.h"

namespace cuseam::ptx {

// What a spelling says of the object that it takes.
class TexelOperands {
 public:
  static constexpr int kCount = 5;

  explicit TexelOperands(const Spelling& spelling);

  unsigned dimensions() const { return dimensions_; }

  // Faults unless the handle is of a live object that the instruction suits.
  const Texture& Find(Warp& warp, const Operand* operands, int lane) const;

  // The bits of the coordinates. Those that the geometry lacks are 0.
  std::array<u32, 3> Position(const Warp& warp, const Operand* operands, int lane) const;
  u32 Layer(const Warp& warp, const Operand* operands, int lane) const;

 private:
  bool Suits(const Texture& texture) const;

  bool is_of_surface_;
  bool is_layered_;
  bool is_cube_;
  unsigned dimensions_;  // 0 for a query, which suits any.
};

// Ends the launch as one that the executor cannot run.
[[noreturn]] void FaultAsNotModelled(int lane, const std::string& what);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_TEXEL_OPERANDS_H_
