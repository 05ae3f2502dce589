// Copies of vectors and matrices between the host and the device.

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/blas/call.h"
#include "cuseam/fake_driver/libraries/host.h"

namespace cuseam::blas {
namespace {

template <bool kWaits>
void CopyMatrix(const Call& call, Count rows, Count columns, Count size, const void* from,
                Count from_lead, void* to, Count to_lead, CUstream stream) {
  if (rows < 0 || columns < 0) call.Misuse(Status::kInvalidValue, "was given a negative count");
  Require(size > 0, "the size of an element is not positive");
  Require(from_lead > 0 && to_lead > 0, "a leading dimension or an increment is not positive");
  if (rows == 0 || columns == 0) return;
  const std::optional<model::Failure> failure = model::Attempt([&] {
    const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                                .srcDevice = model::AddressOf(from),
                                .srcPitch = model::CheckedSize(from_lead, size),
                                .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                                .dstDevice = model::AddressOf(to),
                                .dstPitch = model::CheckedSize(to_lead, size),
                                .WidthInBytes = model::CheckedSize(rows, size),
                                .Height = static_cast<std::size_t>(columns)};
    libraries::UseContext();
    model::IAllEntryPoints& driver = libraries::Driver();
    libraries::Check(kWaits ? driver.Memcpy2DUnaligned(&copy)
                            : driver.Memcpy2DAsync(&copy, stream));
  });
  if (failure) Refuse(Status::kMappingError, failure->reason);
}

void CopyMatrixNow(const Call& call, Count rows, Count columns, Count size, const void* from,
                   Count from_lead, void* to, Count to_lead) {
  CopyMatrix<true>(call, rows, columns, size, from, from_lead, to, to_lead, nullptr);
}

void CopyVector(const Call& call, Count length, Count size, const void* from, Count from_step,
                void* to, Count to_step, CUstream stream) {
  CopyMatrix<false>(call, 1, length, size, from, from_step, to, to_step, stream);
}

void CopyVectorNow(const Call& call, Count length, Count size, const void* from, Count from_step,
                   void* to, Count to_step) {
  CopyMatrixNow(call, 1, length, size, from, from_step, to, to_step);
}

}  // namespace

// clang-format off
CUSEAM_BLAS_ROUTINE(cublasSetVector, CopyVectorNow, kUnset)
CUSEAM_BLAS_ROUTINE(cublasGetVector, CopyVectorNow, kUnset)
CUSEAM_BLAS_ROUTINE(cublasSetVectorAsync, CopyVector, kUnset)
CUSEAM_BLAS_ROUTINE(cublasGetVectorAsync, CopyVector, kUnset)
CUSEAM_BLAS_ROUTINE(cublasSetMatrix, CopyMatrixNow, kUnset)
CUSEAM_BLAS_ROUTINE(cublasGetMatrix, CopyMatrixNow, kUnset)
CUSEAM_BLAS_ROUTINE(cublasSetMatrixAsync, CopyMatrix<false>, kUnset)
CUSEAM_BLAS_ROUTINE(cublasGetMatrixAsync, CopyMatrix<false>, kUnset)
// clang-format on

}  // namespace cuseam::blas
