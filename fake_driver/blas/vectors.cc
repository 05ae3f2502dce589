// Level 1: routines of vectors.

#include <algorithm>
#include <cmath>
#include <memory>

#include "cuseam/fake_driver/blas/handle.h"
#include "cuseam/fake_driver/blas/numbers.h"

namespace cuseam::blas {
namespace {

// So that a long vector needs little host memory.
template <class Body>
void InPieces(Count length, Body body) {
  constexpr Count kPiece = 4096;
  std::vector<Number> x;
  std::vector<Number> y;
  for (Count start = 0; start < length; start += kPiece) {
    x.resize(std::min(kPiece, length - start));
    y.resize(x.size());
    body(start, std::span(x), std::span(y));
  }
}

struct Update {
  enum class Kind { kAdd, kScale, kScaleByComplex, kCopy, kSwap };

  void Run(const KernelLaunch& launch) const {
    const Number factor = alpha.Get(launch);
    if (kind == Kind::kAdd && factor == 0.0) return;
    const MatrixView from = kind == Kind::kSwap ? ForWriting(launch, x) : ForReading(launch, x);
    const MatrixView to = ForWriting(launch, y);
    InPieces(x.rows, [&](Count start, std::span<Number> of_x, std::span<Number> of_y) {
      from.Read(0, of_x, start);
      to.Read(0, of_y, start);
      if (kind == Kind::kSwap) from.Write(0, of_y, start);
      for (std::size_t i = 0; i < of_x.size(); ++i) {
        of_x[i] = kind == Kind::kScaleByComplex ? factor * of_x[i] : Times(factor, of_x[i]);
        if (kind == Kind::kAdd) of_x[i] += of_y[i];
      }
      to.Write(0, of_x, start);
    });
  }

  Kind kind;
  Matrix x, y;
  Scalar alpha;
};

struct Reduction {
  enum class Kind { kDot, kSumOfSizes, kNorm, kLargest, kSmallest };

  bool gives_index() const { return IsOneOf(kind, Kind::kLargest, Kind::kSmallest); }
  std::size_t result_size() const { return gives_index() ? index_size : SizeOf(result_type); }

  void Run(const KernelLaunch& launch) const {
    std::byte* out =
        on_host != nullptr ? on_host : &launch.View<std::byte>(on_device, result_size())[0];
    const MatrixView left = ForReading(launch, x);
    const MatrixView right = ForReading(launch, y);
    Number sum;
    long double squares = 0;  // Its range keeps a norm from overflowing.
    double extreme = 0;
    std::int64_t place = 0;  // From 1.
    InPieces(x.rows, [&](Count start, std::span<Number> of_x, std::span<Number> of_y) {
      left.Read(0, of_x, start);
      if (kind == Kind::kDot) right.Read(0, of_y, start);
      for (Count i = 0; i < std::ssize(of_x); ++i) {
        const double size = std::abs(of_x[i].real()) + std::abs(of_x[i].imag());
        sum += kind == Kind::kDot ? Times(of_x[i], of_y[i]) : size;
        if (kind == Kind::kNorm) squares += std::norm(std::complex<long double>(of_x[i]));
        if (place != 0 && !(kind == Kind::kLargest ? size > extreme : size < extreme)) continue;
        extreme = size;
        place = start + i + 1;
      }
    });
    if (gives_index()) {
      std::memcpy(out, &place, index_size);
    } else {
      Store(result_type, out, kind == Kind::kNorm ? static_cast<double>(std::sqrt(squares)) : sum);
    }
  }

  Kind kind;
  Matrix x, y;
  DataType result_type;
  std::size_t index_size = 0;
  Address on_device = 0;
  std::byte* on_host = nullptr;
};

// A result for the host makes the call wait.
void Reduce(const Call& call, const Handle& handle, Reduction reduction, void* result) {
  Require(result != nullptr, "the pointer for the result is null");
  reduction.index_size = call.has_64_bit_counts ? sizeof(std::int64_t) : sizeof(int);
  if (handle.pointer_mode != 0) {
    reduction.on_device = reinterpret_cast<Address>(result);
    return handle.Launch(call, reduction);
  }
  // If the wait fails, the kernel may yet run, and this is left to it.
  auto* slot = new Number;
  reduction.on_host = reinterpret_cast<std::byte*>(slot);
  handle.Launch(call, reduction);
  libraries::Check(libraries::Driver().StreamSynchronize(handle.stream));
  std::memcpy(result, std::unique_ptr<Number>(slot).get(), reduction.result_size());
}

// Empty unless its increment is positive.
Matrix AscendingVector(const void* x, DataType type, Count length, Count step) {
  return Matrix::Vector(x, type, step > 0 ? std::max<Count>(length, 0) : 0, step);
}

// Of the Ex routines: 16-bit vectors are worked on in 32 bits, and others as they are.
void RequireExecutionType(DataType of_vectors, DataType execution) {
  RequireSupport(IsOneOf(RealPartOf(execution), DataType::k32F, DataType::k64F) &&
                     execution == (Is16BitFloat(of_vectors) ? DataType::k32F : of_vectors),
                 "the execution type does not go with the vectors'");
}

template <Reduction::Kind kKind>
void Measure(const Call& call, Handle* handle, Count n, const void* x, Count step, void* result) {
  Reduce(call, Find(call, handle),
         {kKind, AscendingVector(x, call.type, n, step), {}, RealPartOf(call.type)}, result);
}

void NormEx(const Call& call, Handle* handle, Count n, const void* x, DataType type, Count step,
            void* result, DataType result_type, DataType execution) {
  const Handle& found = Find(call, handle);
  RequireExecutionType(RealPartOf(type), execution);
  RequireSupport(result_type == RealPartOf(type),
                 "the result's type does not go with the vector's");
  Reduce(call, found, {Reduction::Kind::kNorm, AscendingVector(x, type, n, step), {}, result_type},
         result);
}

template <Transform kOfX>
void DotEx(const Call& call, Handle* handle, Count n, const void* x, DataType type, Count x_step,
           const void* y, DataType y_type, Count y_step, void* result, DataType result_type,
           DataType execution) {
  const Handle& found = Find(call, handle);
  RequireExecutionType(type, execution);
  RequireSupport(y_type == type && result_type == type,
                 "the vectors and the result differ in type");
  // cuBLAS does not check it, and the handle's next call hangs.
  if (result == nullptr) call.Misuse(Status::kMappingError, "was given a null pointer");
  n = std::max<Count>(n, 0);
  Reduce(call, found,
         {Reduction::Kind::kDot, Matrix::Vector(x, type, n, x_step).Transformed(kOfX),
          Matrix::Vector(y, type, n, y_step), type},
         result);
}

template <Transform kOfX>
void Dot(const Call& call, Handle* handle, Count n, const void* x, Count x_step, const void* y,
         Count y_step, void* result) {
  const DataType type = call.type;
  DotEx<kOfX>(call, handle, n, x, type, x_step, y, type, y_step, result, type, type);
}

void AxpyEx(const Call& call, Handle* handle, Count n, const void* alpha, DataType alpha_type,
            const void* x, DataType type, Count x_step, void* y, DataType y_type, Count y_step,
            DataType execution) {
  const Handle& found = Find(call, handle);
  RequireExecutionType(type, execution);
  RequireSupport(y_type == type && alpha_type == execution, "the types do not go together");
  if (n <= 0) return;
  found.Launch(call,
               Update{Update::Kind::kAdd, Matrix::Vector(x, type, n, x_step),
                      Matrix::Vector(y, type, n, y_step), found.ScalarAt(call, alpha, alpha_type)});
}

void Axpy(const Call& call, Handle* handle, Count n, const void* alpha, const void* x, Count x_step,
          void* y, Count y_step) {
  const DataType type = call.type;
  AxpyEx(call, handle, n, alpha, type, x, type, x_step, y, type, y_step, type);
}

void SubmitScale(const Call& call, const Handle& handle, const void* alpha, DataType alpha_type,
                 const Matrix& vector) {
  if (vector.rows == 0) return;
  const auto kind = IsComplex(alpha_type) ? Update::Kind::kScaleByComplex : Update::Kind::kScale;
  handle.Launch(call, Update{kind, vector, vector, handle.ScalarAt(call, alpha, alpha_type)});
}

void ScaleEx(const Call& call, Handle* handle, Count n, const void* alpha, DataType alpha_type,
             void* x, DataType type, Count step, DataType execution) {
  const Handle& found = Find(call, handle);
  RequireExecutionType(type, execution);
  RequireSupport(alpha_type == execution, "alpha's type does not go with the vector's");
  SubmitScale(call, found, alpha, alpha_type, AscendingVector(x, type, n, step));
}

template <bool kIsAlphaReal>
void Scale(const Call& call, Handle* handle, Count n, const void* alpha, void* x, Count step) {
  SubmitScale(call, Find(call, handle), alpha, kIsAlphaReal ? RealPartOf(call.type) : call.type,
              AscendingVector(x, call.type, n, step));
}

template <Update::Kind kKind>
void Move(const Call& call, Handle* handle, Count n, void* x, Count x_step, void* y, Count y_step) {
  const Handle& found = Find(call, handle);
  if (n <= 0) return;
  found.Launch(call, Update{kKind, Matrix::Vector(x, call.type, n, x_step),
                            Matrix::Vector(y, call.type, n, y_step)});
}

}  // namespace

// clang-format off
CUSEAM_BLAS_ROUTINE(cublasIsamax_v2, Measure<Reduction::Kind::kLargest>, k32F)
CUSEAM_BLAS_ROUTINE(cublasIdamax_v2, Measure<Reduction::Kind::kLargest>, k64F)
CUSEAM_BLAS_ROUTINE(cublasIcamax_v2, Measure<Reduction::Kind::kLargest>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasIzamax_v2, Measure<Reduction::Kind::kLargest>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasIsamin_v2, Measure<Reduction::Kind::kSmallest>, k32F)
CUSEAM_BLAS_ROUTINE(cublasIdamin_v2, Measure<Reduction::Kind::kSmallest>, k64F)
CUSEAM_BLAS_ROUTINE(cublasIcamin_v2, Measure<Reduction::Kind::kSmallest>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasIzamin_v2, Measure<Reduction::Kind::kSmallest>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSasum_v2, Measure<Reduction::Kind::kSumOfSizes>, k32F)
CUSEAM_BLAS_ROUTINE(cublasDasum_v2, Measure<Reduction::Kind::kSumOfSizes>, k64F)
CUSEAM_BLAS_ROUTINE(cublasScasum_v2, Measure<Reduction::Kind::kSumOfSizes>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasDzasum_v2, Measure<Reduction::Kind::kSumOfSizes>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSnrm2_v2, Measure<Reduction::Kind::kNorm>, k32F)
CUSEAM_BLAS_ROUTINE(cublasDnrm2_v2, Measure<Reduction::Kind::kNorm>, k64F)
CUSEAM_BLAS_ROUTINE(cublasScnrm2_v2, Measure<Reduction::Kind::kNorm>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasDznrm2_v2, Measure<Reduction::Kind::kNorm>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasNrm2Ex, NormEx, kUnset)
CUSEAM_BLAS_ROUTINE(cublasSdot_v2, Dot<Transform::kNone>, k32F)
CUSEAM_BLAS_ROUTINE(cublasDdot_v2, Dot<Transform::kNone>, k64F)
CUSEAM_BLAS_ROUTINE(cublasCdotu_v2, Dot<Transform::kNone>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZdotu_v2, Dot<Transform::kNone>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasCdotc_v2, Dot<Transform::kConjugate>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZdotc_v2, Dot<Transform::kConjugate>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasDotEx, DotEx<Transform::kNone>, kUnset)
CUSEAM_BLAS_ROUTINE(cublasDotcEx, DotEx<Transform::kConjugate>, kUnset)
CUSEAM_BLAS_ROUTINE(cublasSaxpy_v2, Axpy, k32F)
CUSEAM_BLAS_ROUTINE(cublasDaxpy_v2, Axpy, k64F)
CUSEAM_BLAS_ROUTINE(cublasCaxpy_v2, Axpy, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZaxpy_v2, Axpy, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasAxpyEx, AxpyEx, kUnset)
CUSEAM_BLAS_ROUTINE(cublasSscal_v2, Scale<false>, k32F)
CUSEAM_BLAS_ROUTINE(cublasDscal_v2, Scale<false>, k64F)
CUSEAM_BLAS_ROUTINE(cublasCscal_v2, Scale<false>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZscal_v2, Scale<false>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasCsscal_v2, Scale<true>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZdscal_v2, Scale<true>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasScalEx, ScaleEx, kUnset)
CUSEAM_BLAS_ROUTINE(cublasScopy_v2, Move<Update::Kind::kCopy>, k32F)
CUSEAM_BLAS_ROUTINE(cublasDcopy_v2, Move<Update::Kind::kCopy>, k64F)
CUSEAM_BLAS_ROUTINE(cublasCcopy_v2, Move<Update::Kind::kCopy>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZcopy_v2, Move<Update::Kind::kCopy>, kComplex64F)
CUSEAM_BLAS_ROUTINE(cublasSswap_v2, Move<Update::Kind::kSwap>, k32F)
CUSEAM_BLAS_ROUTINE(cublasDswap_v2, Move<Update::Kind::kSwap>, k64F)
CUSEAM_BLAS_ROUTINE(cublasCswap_v2, Move<Update::Kind::kSwap>, kComplex32F)
CUSEAM_BLAS_ROUTINE(cublasZswap_v2, Move<Update::Kind::kSwap>, kComplex64F)
// clang-format on

}  // namespace cuseam::blas
