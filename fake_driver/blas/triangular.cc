// Routines of a matrix of which one triangle is stored: trsm and sbmv.

#include "cuseam/fake_driver/blas/arguments.h"
#include "cuseam/fake_driver/blas/handle.h"
#include "cuseam/fake_driver/blas/numbers.h"

namespace cuseam::blas {
namespace {

// Replaces b by the x for which triangle * x = alpha * b.
struct Substitution {
  void Run(const KernelLaunch& launch) const {
    const Number factor = alpha.Get(launch);
    for (Count batch = 0; batch < batches; ++batch) {
      const MatrixView unknowns = ForWriting(launch, b, batch);
      const MatrixView known = ForReading(launch, triangle, batch);
      for (Count column = 0; column < b.columns; ++column) {
        std::vector<Number> x = unknowns.Column(column);
        for (Number& value : x) value = Times(factor, value);
        Solve(known, x);
        unknowns.Write(column, x);
      }
    }
  }

  void Solve(const MatrixView& known, std::span<Number> x) const {
    std::vector<Number> column(x.size());
    for (Count step = 0; step < b.rows; ++step) {
      const Count pivot = is_lower ? step : b.rows - 1 - step;
      known.Read(pivot, column);
      if (diagonal == Diagonal::kStored) x[pivot] /= column[pivot];
      for (Count row = is_lower ? pivot + 1 : 0; row < (is_lower ? b.rows : pivot); ++row)
        x[row] -= Times(column[row], x[pivot]);
    }
  }

  Matrix triangle, b;
  Scalar alpha;
  Count batches;
  bool is_lower;
  Diagonal diagonal;
};

void SubmitTrsm(const Call& call, Handle* handle, Side side, Fill fill, Transform of_a,
                Diagonal diagonal, Count m, Count n, const void* alpha, const void* a, Count a_lead,
                void* b, Count b_lead, const Batch& batch) {
  const Handle& found = Find(call, handle);
  Require(IsUpTo(Side::kRight, side), "the side is unknown");
  Require(IsUpTo(Diagonal::kUnit, diagonal), "the kind of diagonal is unknown");
  RequireTriangle(fill);
  const Count order = side == Side::kLeft ? m : n;
  // x * a = b is the transpose of a problem on the left.
  const Transform to_left = side == Side::kLeft ? Transform::kNone : Transform::kTranspose;
  const Matrix triangle = batch.Of(CheckMatrix(a, call.type, order, order, a_lead, of_a), 0);
  const Matrix unknowns = batch.Of(CheckMatrix(b, call.type, m, n, b_lead), 1);
  if (m == 0 || n == 0 || batch.count == 0) return;
  const bool is_flipped = (of_a != Transform::kNone) != (side == Side::kRight);
  found.Launch(call, Substitution{triangle.Transformed(to_left), unknowns.Transformed(to_left),
                                  found.ScalarAt(call, alpha, call.type), batch.count,
                                  (fill == Fill::kLower) != is_flipped, diagonal});
}

void Trsm(const Call& call, Handle* handle, Side side, Fill fill, Transform of_a, Diagonal diagonal,
          Count m, Count n, const void* alpha, const void* a, Count a_lead, void* b, Count b_lead) {
  SubmitTrsm(call, handle, side, fill, of_a, diagonal, m, n, alpha, a, a_lead, b, b_lead, {});
}

void TrsmBatched(const Call& call, Handle* handle, Side side, Fill fill, Transform of_a,
                 Diagonal diagonal, Count m, Count n, const void* alpha, const void* a,
                 Count a_lead, void* b, Count b_lead, Count count) {
  SubmitTrsm(call, handle, side, fill, of_a, diagonal, m, n, alpha, a, a_lead, b, b_lead,
             Batch::OfPointers(count));
}

// y = alpha * a * x + beta * y. Each row of `bands` is a diagonal of the symmetric a.
struct BandedProduct {
  void Run(const KernelLaunch& launch) const {
    const Number of_product = alpha.Get(launch);
    const Number of_y = beta.Get(launch);
    const MatrixView result = ForWriting(launch, y);
    std::vector<Number> sums = of_y == 0.0 ? std::vector<Number>(y.rows) : result.Column(0);
    for (Number& sum : sums) sum *= of_y.real();
    AddProduct(launch, of_product.real(), sums);
    result.Write(0, sums);
  }

  void AddProduct(const KernelLaunch& launch, double factor, std::span<Number> sums) const {
    const MatrixView stored = ForReading(launch, bands);
    const std::vector<Number> of_x = ForReading(launch, x).Column(0);
    for (Count column = 0; column < y.rows; ++column) {
      const std::vector<Number> entries = stored.Column(column);
      const Count top = fill == Fill::kLower ? column : column - (bands.rows - 1);
      for (Count row = std::max<Count>(top, 0); row < std::min(top + bands.rows, y.rows); ++row) {
        const double entry = factor * entries[row - top].real();
        sums[row] += entry * of_x[column];
        if (row != column) sums[column] += entry * of_x[row];
      }
    }
  }

  Matrix bands, x, y;
  Scalar alpha, beta;
  Fill fill;
};

void Sbmv(const Call& call, Handle* handle, Fill fill, Count n, Count k, const void* alpha,
          const void* a, Count lead, const void* x, Count x_step, const void* beta, void* y,
          Count y_step) {
  const Handle& found = Find(call, handle);
  RequireTriangle(fill);
  Require(k >= 0 && k < lead, "the count of diagonals is negative, or they do not fit");
  const Matrix input = CheckVector(x, call.type, n, x_step);
  const Matrix result = CheckVector(y, call.type, n, y_step);
  if (n == 0) return;
  found.Launch(call, BandedProduct{Matrix::ByColumns(a, call.type, k + 1, n, lead), input, result,
                                   found.ScalarAt(call, alpha, call.type),
                                   found.ScalarAt(call, beta, call.type), fill});
}

}  // namespace

// clang-format off
CUSEAM_BLAS_ROUTINE(cublasStrsm_v2, Trsm, k32F)
CUSEAM_BLAS_ROUTINE(cublasDtrsm_v2, Trsm, k64F)
CUSEAM_BLAS_ROUTINE(cublasCtrsm_v2, Trsm, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZtrsm_v2, Trsm, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasStrsmBatched, TrsmBatched, k32F)
CUSEAM_BLAS_ROUTINE(cublasDtrsmBatched, TrsmBatched, k64F)
CUSEAM_BLAS_ROUTINE(cublasCtrsmBatched, TrsmBatched, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZtrsmBatched, TrsmBatched, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSsbmv_v2, Sbmv, k32F)
CUSEAM_BLAS_ROUTINE(cublasDsbmv_v2, Sbmv, k64F)
// clang-format on

}  // namespace cuseam::blas
