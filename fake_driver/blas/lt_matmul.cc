// cuBLASLt's product, and its search for an algorithm, of which there is one.

#include <algorithm>
#include <numeric>

#include "cuseam/fake_driver/blas/handle.h"
#include "cuseam/fake_driver/blas/lt_descriptors.h"
#include "cuseam/fake_driver/blas/lt_problem.h"
#include "cuseam/fake_driver/blas/numbers.h"

namespace cuseam::blas {
namespace {

struct Algorithm {
  static constexpr std::uint64_t kMark = 0x6d6165737563;

  std::uint64_t mark = kMark;
  std::uint64_t alignments[3] = {1, 1, 1};  // That it needs of A, of B, and of C and D.
  std::uint64_t unused[4] = {};
};

struct Candidate {
  Algorithm algorithm;
  std::size_t workspace_size = 0;
  Status state = Status::kSuccess;
  float waves = 1;
  int reserved[4] = {};
};

void RequireOurs(const Algorithm* algorithm) {
  Require(algorithm != nullptr && algorithm->mark == Algorithm::kMark,
          "the algorithm is not one that a search gave");
}

// The algorithms that cuBLASLt prefers load up to 16 bytes at a time, if the layout lets them.
std::uint64_t AlignmentFor(const Layout& layout, std::uint64_t promised) {
  return std::gcd(std::gcd(promised, 16U), layout.lead * SizeOf(layout.type));
}

void Search(const Call& call, Handle* handle, const Operation* operation, const Layout* a,
            const Layout* b, const Layout* c, const Layout* d, const Preference* preference,
            int wanted, Candidate* candidates, int* count) {
  const Handle& found = Find(call, handle);
  Require(preference != nullptr && candidates != nullptr && count != nullptr, "a pointer is null");
  Require(wanted > 0, "no algorithm is asked for");
  // An address that has just the alignment which the caller promises.
  CheckProblem(call, found.architecture, operation, {a, preference->alignment_of_a},
               {b, preference->alignment_of_b}, {c, preference->alignment_of_c},
               {d, preference->alignment_of_d}, count);
  const unsigned of_output = std::min(preference->alignment_of_c, preference->alignment_of_d);
  candidates[0] = {
      {.alignments = {AlignmentFor(*a, preference->alignment_of_a),
                      AlignmentFor(*b, preference->alignment_of_b),
                      std::min(AlignmentFor(*c, of_output), AlignmentFor(*d, of_output))}}};
  for (int i = 1; i < wanted; ++i) candidates[i].state = Status::kNotSupported;
  *count = 1;
}

void CheckAlgorithm(const Call& call, Handle* handle, const Operation* operation, const Layout* a,
                    const Layout* b, const Layout* c, const Layout* d, const Algorithm* algorithm,
                    Candidate* result) {
  const Handle& found = Find(call, handle);
  RequireOurs(algorithm);
  Require(result != nullptr, "the pointer for the result is null");
  CheckProblem(call, found.architecture, operation, {a}, {b}, {c}, {d});
  *result = {result->algorithm};
}

Scalar FactorAt(const Call& call, const Operation& operation, const void* pointer) {
  call.RequireNotNull(pointer);
  if (operation.pointer_mode == PointerMode::kHost) return {Load(operation.scalars, pointer)};
  return {.on_device = Matrix::Vector(pointer, operation.scalars, 1, 1)};
}

void Matmul(const Call& call, Handle* handle, const Operation* operation, const void* alpha,
            Address a, const Layout* of_a, Address b, const Layout* of_b, const void* beta,
            Address c, const Layout* of_c, Address d, const Layout* of_d,
            const Algorithm* algorithm, void* /*workspace*/, std::size_t /*workspace_size*/,
            CUstream stream) {
  const Handle& found = Find(call, handle);
  if (algorithm != nullptr) RequireOurs(algorithm);
  Product product =
      CheckProblem(call, found.architecture, operation, {of_a, a}, {of_b, b}, {of_c, c}, {of_d, d});
  if (product.d.columns == 0) Refuse(Status::kExecutionFailed, "D has no columns");
  if (algorithm != nullptr && !product.d.is_indirect) {
    const auto& [of_left, of_right, of_output] = algorithm->alignments;
    RequireSupport(a % of_left == 0 && b % of_right == 0 && (c | d) % of_output == 0,
                   "a matrix is less aligned than the search for the algorithm was told");
  }
  Require(c != d || (of_c->lead == of_d->lead && of_c->type == of_d->type),
          "C is D, in another layout");
  const Epilogue& epilogue = product.epilogue;
  Require(!epilogue.uses_bias() || epilogue.bias.address != 0, "the bias is null");
  Require(!epilogue.has(Epilogue::kAuxiliary) || epilogue.auxiliary.address != 0,
          "the auxiliary matrix is null");
  product.alpha = FactorAt(call, *operation, alpha);
  product.beta = FactorAt(call, *operation, beta);
  libraries::Launch(call.name, stream, product);
}

}  // namespace

// clang-format off
CUSEAM_BLAS_EXPORT(cublasLtMatmulAlgoGetHeuristic, Search)
CUSEAM_BLAS_EXPORT(cublasLtMatmulAlgoCheck, CheckAlgorithm)
CUSEAM_BLAS_EXPORT(cublasLtMatmul, Matmul)
// clang-format on

}  // namespace cuseam::blas
