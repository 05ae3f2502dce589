// The product of two dense real matrices in host memory, which is Eigen's.
#ifndef CUSEAM_FAKE_DRIVER_BLAS_MULTIPLY_H_
#define CUSEAM_FAKE_DRIVER_BLAS_MULTIPLY_H_

namespace cuseam::blas {

// sum += factor * left * right. All are stored by columns, and those of `sum` have no gaps.
template <class T>
struct Multiplication {
  long rows, columns, depth;
  T factor;
  const T* left;
  long left_lead;
  const T* right;
  long right_lead;
  T* sum;
};

// multiply.cc is compiled once for each. Call only one that the processor has.
enum class Vectors { kSse2, kAvx2, kAvx512 };

template <Vectors kVectors>
struct Multiplier {
  static void Run(const Multiplication<float>& it);
  static void Run(const Multiplication<double>& it);
};

}  // namespace cuseam::blas

#endif  // CUSEAM_FAKE_DRIVER_BLAS_MULTIPLY_H_
