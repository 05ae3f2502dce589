// The GEMM family.

#include "cuseam/fake_driver/blas/arguments.h"
#include "cuseam/fake_driver/blas/handle.h"
#include "cuseam/fake_driver/blas/product_types.h"

namespace cuseam::blas {
namespace {

constexpr int kDefaultAlgorithm = -1;

struct Operand {
  const void* first;
  DataType type;
  Count lead;
  Transform transform = Transform::kNone;
};

struct Request {
  Count m, n, k;
  const void* alpha;
  Operand a, b;
  const void* beta;
  Operand c;
  Compute compute;
  int algorithm = kDefaultAlgorithm;
  Batch batch;
};

// Before CUDA 11 this parameter was a DataType, and such programs still work.
Compute ComputeFor(DataType type) {
  switch (RealPartOf(type)) {
    case DataType::k16F:
      return Compute::k16F;
    case DataType::k32F:
      return Compute::k32F;
    case DataType::k64F:
      return Compute::k64F;
    case DataType::k32I:
      return Compute::k32I;
    default:
      return static_cast<Compute>(type);
  }
}

Compute UnderMathMode(Compute compute, Math math) {
  if (compute != Compute::k32F) return compute;
  if (math == Math::kTf32) return Compute::k32FFastTf32;
  return math == Math::kTensorOperations ? Compute::k32FFast16F : compute;
}

bool IsKnownAlgorithm(int algorithm) {
  constexpr int kAutotune = 999;
  return (algorithm >= kDefaultAlgorithm && algorithm <= 23) ||
         (algorithm >= 99 && algorithm <= 115) || algorithm == kAutotune;
}

void RequireWordsOfBytes(const Request& it) {
  for (const Operand& operand : {it.a, it.b}) {
    RequireSupport(reinterpret_cast<Address>(operand.first) % 4 == 0 && operand.lead % 4 == 0,
                   "a matrix of bytes, or its leading dimension, is not a multiple of 4");
  }
  if (it.b.transform == Transform::kNone) return;
  const Count of_both = it.a.transform == Transform::kNone ? 0 : it.n | it.k;
  RequireSupport((it.m | it.c.lead | of_both) % 4 == 0,
                 "with B transposed, a product of bytes needs dimensions in multiples of 4");
}

void Submit(const Call& call, Handle* handle, const Request& it) {
  const Handle& found = Find(call, handle);
  const auto check = [&](const Operand& operand, Count rows, Count columns, int which) {
    return it.batch.Of(
        CheckMatrix(operand.first, operand.type, rows, columns, operand.lead, operand.transform),
        which);
  };
  Product product = {.a = check(it.a, it.m, it.k, 0),
                     .b = check(it.b, it.k, it.n, 1),
                     .c = check(it.c, it.m, it.n, 2),
                     .d = product.c,
                     .batches = it.batch.count};
  Require(IsKnownAlgorithm(it.algorithm), "the algorithm is unknown");
  if (it.m == 0 || it.n == 0 || it.batch.count == 0) return;
  if (it.a.type == DataType::kComplex8I) call.NotModelled("complex bytes");
  Require(!Is8BitFloat(it.a.type), "only cuBLASLt takes 8-bit floats");
  RequireSupport(it.a.type == it.b.type, "the types of A and B differ");
  const Compute compute =
      UnderMathMode(ComputeFor(static_cast<DataType>(it.compute)), found.math());
  const DataType scalars = CheckProductTypes(compute, it.a.type, it.c.type);
  if (it.c.type == DataType::k32I) RequireWordsOfBytes(it);
  product.alpha = found.ScalarAt(call, it.alpha, scalars);
  product.beta = found.ScalarAt(call, it.beta, scalars);
  product.skips_zero_term = found.pointer_mode == 0 && !it.batch.has_pointers;
  product.rounding = RoundingOf(compute, it.a.type, found.architecture);
  found.Launch(call, product);
}

// clang-format off
void GemmStridedEx(const Call& call, Handle* handle, Transform of_a, Transform of_b,
                   Count m, Count n, Count k, const void* alpha,
                   const void* a, DataType a_type, Count a_lead, Stride a_stride,
                   const void* b, DataType b_type, Count b_lead, Stride b_stride, const void* beta,
                   void* c, DataType c_type, Count c_lead, Stride c_stride,
                   Count count, Compute compute, int algorithm) {
  Submit(call, handle, {m, n, k, alpha, {a, a_type, a_lead, of_a}, {b, b_type, b_lead, of_b}, beta,
                        {c, c_type, c_lead}, compute, algorithm,
                        {count, {a_stride, b_stride, c_stride}}});
}

void GemmBatchedEx(const Call& call, Handle* handle, Transform of_a, Transform of_b,
                   Count m, Count n, Count k, const void* alpha,
                   const void* a, DataType a_type, Count a_lead,
                   const void* b, DataType b_type, Count b_lead, const void* beta,
                   void* c, DataType c_type, Count c_lead,
                   Count count, Compute compute, int algorithm) {
  Submit(call, handle, {m, n, k, alpha, {a, a_type, a_lead, of_a}, {b, b_type, b_lead, of_b}, beta,
                        {c, c_type, c_lead}, compute, algorithm, Batch::OfPointers(count)});
}

void GemmEx(const Call& call, Handle* handle, Transform of_a, Transform of_b,
            Count m, Count n, Count k, const void* alpha,
            const void* a, DataType a_type, Count a_lead,
            const void* b, DataType b_type, Count b_lead, const void* beta,
            void* c, DataType c_type, Count c_lead, Compute compute, int algorithm) {
  GemmStridedEx(call, handle, of_a, of_b, m, n, k, alpha, a, a_type, a_lead, 0, b, b_type, b_lead, 0,
                beta, c, c_type, c_lead, 0, 1, compute, algorithm);
}

// Its name gives the compute type, and not the matrices'.
void MixedGemm(const Call& call, Handle* handle, Transform of_a, Transform of_b,
               Count m, Count n, Count k, const void* alpha,
               const void* a, DataType a_type, Count a_lead,
               const void* b, DataType b_type, Count b_lead, const void* beta,
               void* c, DataType c_type, Count c_lead) {
  Find(call, handle);
  RequireSupport(IsComplex(c_type) == IsComplex(call.type), "only one of the routine and C is complex");
  RequireSupport(!Is8BitFloat(a_type), "only cuBLASLt takes 8-bit floats");
  GemmEx(call, handle, of_a, of_b, m, n, k, alpha, a, a_type, a_lead, b, b_type, b_lead, beta,
         c, c_type, c_lead, ComputeFor(call.type), kDefaultAlgorithm);
}

void GemmStrided(const Call& call, Handle* handle, Transform of_a, Transform of_b,
                 Count m, Count n, Count k, const void* alpha,
                 const void* a, Count a_lead, Stride a_stride,
                 const void* b, Count b_lead, Stride b_stride, const void* beta,
                 void* c, Count c_lead, Stride c_stride, Count count) {
  GemmStridedEx(call, handle, of_a, of_b, m, n, k, alpha, a, call.type, a_lead, a_stride,
                b, call.type, b_lead, b_stride, beta, c, call.type, c_lead, c_stride,
                count, ComputeFor(call.type), kDefaultAlgorithm);
}

void GemmBatched(const Call& call, Handle* handle, Transform of_a, Transform of_b,
                 Count m, Count n, Count k, const void* alpha, const void* a, Count a_lead,
                 const void* b, Count b_lead, const void* beta, void* c, Count c_lead, Count count) {
  GemmBatchedEx(call, handle, of_a, of_b, m, n, k, alpha, a, call.type, a_lead, b, call.type, b_lead,
                beta, c, call.type, c_lead, count, ComputeFor(call.type), kDefaultAlgorithm);
}

void Gemm(const Call& call, Handle* handle, Transform of_a, Transform of_b,
          Count m, Count n, Count k, const void* alpha, const void* a, Count a_lead,
          const void* b, Count b_lead, const void* beta, void* c, Count c_lead) {
  GemmStrided(call, handle, of_a, of_b, m, n, k, alpha, a, a_lead, 0, b, b_lead, 0, beta,
              c, c_lead, 0, 1);
}
// clang-format on

}  // namespace

// clang-format off
CUSEAM_BLAS_ROUTINE(cublasSgemm_v2, Gemm, k32F)
CUSEAM_BLAS_ROUTINE(cublasDgemm_v2, Gemm, k64F)
CUSEAM_BLAS_ROUTINE(cublasCgemm_v2, Gemm, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgemm_v2, Gemm, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasHgemm, Gemm, k16F)
CUSEAM_BLAS_ROUTINE(cublasCgemm3m, Gemm, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgemm3m, Gemm, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSgemmBatched, GemmBatched, k32F)
CUSEAM_BLAS_ROUTINE(cublasDgemmBatched, GemmBatched, k64F)
CUSEAM_BLAS_ROUTINE(cublasCgemmBatched, GemmBatched, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgemmBatched, GemmBatched, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasHgemmBatched, GemmBatched, k16F)
CUSEAM_BLAS_ROUTINE(cublasSgemmStridedBatched, GemmStrided, k32F)
CUSEAM_BLAS_ROUTINE(cublasDgemmStridedBatched, GemmStrided, k64F)
CUSEAM_BLAS_ROUTINE(cublasCgemmStridedBatched, GemmStrided, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZgemmStridedBatched, GemmStrided, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasHgemmStridedBatched, GemmStrided, k16F)
CUSEAM_BLAS_ROUTINE(cublasSgemmEx, MixedGemm, k32F)
CUSEAM_BLAS_ROUTINE(cublasCgemmEx, MixedGemm, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasGemmEx, GemmEx, kUnset)
CUSEAM_BLAS_ROUTINE(cublasGemmBatchedEx, GemmBatchedEx, kUnset)
CUSEAM_BLAS_ROUTINE(cublasGemmStridedBatchedEx, GemmStridedEx, kUnset)
// clang-format on

}  // namespace cuseam::blas
