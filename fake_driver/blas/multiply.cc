// The build renames Eigen's namespace in each copy, so that the linker keeps them apart.

#include "cuseam/fake_driver/blas/multiply.h"

#include <Eigen/Core>

namespace cuseam::blas {
namespace {

template <class T>
void Multiply(const Multiplication<T>& it) {
  using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  using Input = Eigen::Map<const Dense, Eigen::Unaligned, Eigen::OuterStride<>>;
  const Input left(it.left, it.rows, it.depth, Eigen::OuterStride<>(it.left_lead));
  const Input right(it.right, it.depth, it.columns, Eigen::OuterStride<>(it.right_lead));
  Eigen::Map<Dense>(it.sum, it.rows, it.columns).noalias() += it.factor * left * right;
}

}  // namespace

template <Vectors kVectors>
void Multiplier<kVectors>::Run(const Multiplication<float>& it) {
  Multiply(it);
}

template <Vectors kVectors>
void Multiplier<kVectors>::Run(const Multiplication<double>& it) {
  Multiply(it);
}

template struct Multiplier<Vectors::CUSEAM_VECTORS>;

}  // namespace cuseam::blas
