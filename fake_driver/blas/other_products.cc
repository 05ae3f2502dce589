// Routines that are a matrix product in another shape: gemv, ger and syrk.

#include "cuseam/fake_driver/blas/arguments.h"
#include "cuseam/fake_driver/blas/handle.h"
#include "cuseam/fake_driver/blas/product.h"

namespace cuseam::blas {
namespace {

void SubmitGemv(const Call& call, Handle* handle, Transform of_a, Count m, Count n,
                const void* alpha, const void* a, Count lead, const void* x, Count x_step,
                const void* beta, void* y, Count y_step, const Batch& batch) {
  const Handle& found = Find(call, handle);
  if (of_a != Transform::kNone) std::swap(m, n);
  const Matrix result = batch.Of(CheckVector(y, call.type, m, y_step), 2);
  Product product = {.a = batch.Of(CheckMatrix(a, call.type, m, n, lead, of_a), 0),
                     .b = batch.Of(CheckVector(x, call.type, n, x_step), 1),
                     .c = result,
                     .d = result,
                     .batches = batch.count,
                     .skips_zero_term = true};
  if (m == 0 || n == 0 || batch.count == 0) return;
  product.alpha = found.ScalarAt(call, alpha, call.type);
  product.beta = found.ScalarAt(call, beta, call.type);
  found.Launch(call, product);
}

void Gemv(const Call& call, Handle* handle, Transform of_a, Count m, Count n, const void* alpha,
          const void* a, Count lead, const void* x, Count x_step, const void* beta, void* y,
          Count y_step) {
  SubmitGemv(call, handle, of_a, m, n, alpha, a, lead, x, x_step, beta, y, y_step, {});
}

void GemvBatched(const Call& call, Handle* handle, Transform of_a, Count m, Count n,
                 const void* alpha, const void* a, Count lead, const void* x, Count x_step,
                 const void* beta, void* y, Count y_step, Count count) {
  SubmitGemv(call, handle, of_a, m, n, alpha, a, lead, x, x_step, beta, y, y_step,
             Batch::OfPointers(count));
}

void GemvStrided(const Call& call, Handle* handle, Transform of_a, Count m, Count n,
                 const void* alpha, const void* a, Count lead, Stride a_stride, const void* x,
                 Count x_step, Stride x_stride, const void* beta, void* y, Count y_step,
                 Stride y_stride, Count count) {
  SubmitGemv(call, handle, of_a, m, n, alpha, a, lead, x, x_step, beta, y, y_step,
             {count, {a_stride, x_stride, y_stride}});
}

template <Transform kOfY>
void Ger(const Call& call, Handle* handle, Count m, Count n, const void* alpha, const void* x,
         Count x_step, const void* y, Count y_step, void* a, Count lead) {
  const Handle& found = Find(call, handle);
  const Matrix result = CheckMatrix(a, call.type, m, n, lead);
  Product product = {.a = CheckVector(x, call.type, m, x_step),
                     .b = CheckVector(y, call.type, n, y_step).Transformed(kOfY),
                     .c = result,
                     .d = result,
                     .skips_zero_term = true};
  if (m == 0 || n == 0) return;
  product.alpha = found.ScalarAt(call, alpha, call.type);
  found.Launch(call, product);
}

void Syrk(const Call& call, Handle* handle, Fill fill, Transform of_a, Count n, Count k,
          const void* alpha, const void* a, Count a_lead, const void* beta, void* c, Count c_lead) {
  const Handle& found = Find(call, handle);
  RequireTriangle(fill);
  Require(of_a != Transform::kAdjoint || !IsComplex(call.type), "the product would be Hermitian");
  const Matrix left = CheckMatrix(a, call.type, n, k, a_lead, of_a);
  const Matrix result = CheckMatrix(c, call.type, n, n, c_lead);
  if (n == 0) return;
  found.Launch(call, Product{.a = left,
                             .b = left.Transformed(Transform::kTranspose),
                             .c = result,
                             .d = result,
                             .alpha = found.ScalarAt(call, alpha, call.type),
                             .beta = found.ScalarAt(call, beta, call.type),
                             .fill = fill});
}

}  // namespace

// clang-format off
CUSEAM_BLAS_ROUTINE(cublasSgemv_v2, Gemv, k32F)
CUSEAM_BLAS_ROUTINE(cublasDgemv_v2, Gemv, k64F)
CUSEAM_BLAS_ROUTINE(cublasCgemv_v2, Gemv, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgemv_v2, Gemv, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSgemvBatched, GemvBatched, k32F)
CUSEAM_BLAS_ROUTINE(cublasDgemvBatched, GemvBatched, k64F)
CUSEAM_BLAS_ROUTINE(cublasCgemvBatched, GemvBatched, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgemvBatched, GemvBatched, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSgemvStridedBatched, GemvStrided, k32F)
CUSEAM_BLAS_ROUTINE(cublasDgemvStridedBatched, GemvStrided, k64F)
CUSEAM_BLAS_ROUTINE(cublasCgemvStridedBatched, GemvStrided, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgemvStridedBatched, GemvStrided, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSger_v2, Ger<Transform::kTranspose>, k32F)
CUSEAM_BLAS_ROUTINE(cublasDger_v2, Ger<Transform::kTranspose>, k64F)
CUSEAM_BLAS_ROUTINE(cublasCgeru_v2, Ger<Transform::kTranspose>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgeru_v2, Ger<Transform::kTranspose>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasCgerc_v2, Ger<Transform::kAdjoint>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgerc_v2, Ger<Transform::kAdjoint>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSsyrk_v2, Syrk, k32F)
CUSEAM_BLAS_ROUTINE(cublasDsyrk_v2, Syrk, k64F)
CUSEAM_BLAS_ROUTINE(cublasCsyrk_v2, Syrk, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZsyrk_v2, Syrk, kComplex64F)
// clang-format on

}  // namespace cuseam::blas
