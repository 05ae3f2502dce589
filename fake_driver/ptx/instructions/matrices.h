// Matrices that are spread over the registers of a warp, and their products.
#ifndef CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_MATRICES_H_
#define CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_MATRICES_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "cuseam/fake_driver/ptx/execution/warp.h"
#include "cuseam/fake_driver/ptx/instructions/row.h"

namespace cuseam::ptx {

struct Shape {
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;
};

// From a word such as "m16n8k16".
Shape ShapeOf(const Spelling& spelling);

// One layout serves every instruction. The matrix is cut into tiles of 8 rows, which are taken down
// and then across. In a tile, four lanes share a row, and each has a few columns side by side. B is
// laid out as its transpose, with a row for each n.
struct Fragment {
  Type type;
  unsigned rows;
  unsigned columns;
  unsigned run;  // Columns that a lane has in a tile.
  bool is_transposed = false;

  static Fragment OfFactor(Type type, unsigned rows, unsigned k);
  static Fragment OfAccumulator(Type type, unsigned m, unsigned n);

  unsigned PerRegister() const { return BitsOf(type) >= 32 ? 1 : 32 / BitsOf(type); }
  unsigned Registers() const { return rows * columns / kLanes / PerRegister(); }

  // Calls `visit(register, shift, row, column)` for each element of lane 0, before any transposing.
  template <class Visit>
  void ForEachOfFirstLane(Visit visit) const {
    const unsigned width = std::min(BitsOf(type), 32U);
    unsigned bit = 0;
    for (unsigned left = 0; left < columns; left += 4 * run) {
      for (unsigned top = 0; top < rows; top += 8) {
        for (unsigned i = 0; i < run; ++i, bit += width) visit(bit / 32, bit % 32, top, left + i);
      }
    }
  }

  // Calls `visit(register, lane, shift, row, column)` for each element.
  template <class Visit>
  void ForEach(Visit visit) const {
    ForEachOfFirstLane([&](unsigned place, unsigned shift, unsigned top, unsigned left) {
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        const unsigned row = top + lane / 4;
        const unsigned column = left + lane % 4 * run;
        visit(place, lane, shift, is_transposed ? column : row, is_transposed ? row : column);
      }
    });
  }
};

// D = A * B + D, with each matrix dense and by rows. T is float, double or std::int64_t.
template <class T>
void MultiplyAccumulate(const T* a, const T* b, T* d, Shape shape);

// Puts a fragment's element at `row * row_step + column * column_step`.
template <class T>
void Unpack(Warp& warp, const Operand* registers, const Fragment& fragment, T* to,
            unsigned row_step, unsigned column_step);

// With `saturates`, an integer is clamped to 32 bits, and does not wrap.
template <class T>
void PackResult(Warp& warp, const Operand* registers, const Fragment& fragment, const T* from,
                unsigned row_step, bool saturates);

// The value of an element, whose bits are the low ones.
template <class T>
T ElementValue(Bits bits, Type type);

// Faults unless the whole warp is there.
void RequireWholeWarp(Mask lanes);

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_INSTRUCTIONS_MATRICES_H_
