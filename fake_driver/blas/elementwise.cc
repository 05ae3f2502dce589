// Routines that treat each element of a matrix alone: geam and dgmm.

#include "cuseam/fake_driver/blas/arguments.h"
#include "cuseam/fake_driver/blas/handle.h"
#include "cuseam/fake_driver/blas/numbers.h"

namespace cuseam::blas {
namespace {

// c = alpha * a + beta * b. A term whose factor is 0 is not read.
struct Sum {
  void Run(const KernelLaunch& launch) const {
    std::vector<std::pair<Number, MatrixView>> terms;
    if (const Number it = alpha.Get(launch); it != 0.0)
      terms.emplace_back(it, ForReading(launch, a));
    if (const Number it = beta.Get(launch); it != 0.0)
      terms.emplace_back(it, ForReading(launch, b));
    const MatrixView result = ForWriting(launch, c);
    for (Count column = 0; column < c.columns; ++column) {
      std::vector<Number> sums(c.rows);
      for (const auto& [factor, term] : terms) {
        const std::vector<Number> values = term.Column(column);
        for (Count row = 0; row < c.rows; ++row) sums[row] += Times(factor, values[row]);
      }
      result.Write(column, sums);
    }
  }

  Matrix a, b, c;
  Scalar alpha, beta;
};

void Geam(const Call& call, Handle* handle, Transform of_a, Transform of_b, Count m, Count n,
          const void* alpha, const void* a, Count a_lead, const void* beta, const void* b,
          Count b_lead, void* c, Count c_lead) {
  const Handle& found = Find(call, handle);
  Sum sum = {CheckMatrix(a, call.type, m, n, a_lead, of_a),
             CheckMatrix(b, call.type, m, n, b_lead, of_b),
             CheckMatrix(c, call.type, m, n, c_lead)};
  Require(a != c || (of_a == Transform::kNone && a_lead == c_lead), "A is C, in another layout");
  Require(b != c || (of_b == Transform::kNone && b_lead == c_lead), "B is C, in another layout");
  if (m == 0 || n == 0) return;
  sum.alpha = found.ScalarAt(call, alpha, call.type);
  sum.beta = found.ScalarAt(call, beta, call.type);
  found.Launch(call, sum);
}

// c is a, with each row, or from the right each column, times its element of x.
struct DiagonalProduct {
  void Run(const KernelLaunch& launch) const {
    const std::vector<Number> factors = ForReading(launch, x).Column(0);
    const MatrixView input = ForReading(launch, a);
    const MatrixView result = ForWriting(launch, c);
    for (Count column = 0; column < c.columns; ++column) {
      std::vector<Number> values = input.Column(column);
      for (Count row = 0; row < c.rows; ++row)
        values[row] = Times(factors[side == Side::kLeft ? row : column], values[row]);
      result.Write(column, values);
    }
  }

  Side side;
  Matrix a, x, c;
};

void Dgmm(const Call& call, Handle* handle, Side side, Count m, Count n, const void* a,
          Count a_lead, const void* x, Count step, void* c, Count c_lead) {
  const Handle& found = Find(call, handle);
  Require(IsUpTo(Side::kRight, side), "the side is unknown");
  const DiagonalProduct product = {side, CheckMatrix(a, call.type, m, n, a_lead),
                                   Matrix::Vector(x, call.type, side == Side::kLeft ? m : n, step),
                                   CheckMatrix(c, call.type, m, n, c_lead)};
  if (m > 0 && n > 0) found.Launch(call, product);
}

}  // namespace

// clang-format off
CUSEAM_BLAS_ROUTINE(cublasSgeam, Geam, k32F)
CUSEAM_BLAS_ROUTINE(cublasDgeam, Geam, k64F)
CUSEAM_BLAS_ROUTINE(cublasCgeam, Geam, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgeam, Geam, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSdgmm, Dgmm, k32F)
CUSEAM_BLAS_ROUTINE(cublasDdgmm, Dgmm, k64F)
CUSEAM_BLAS_ROUTINE(cublasCdgmm, Dgmm, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZdgmm, Dgmm, kComplex64F)
// clang-format on

}  // namespace cuseam::blas
