#include "cuseam/fake_driver/blas/product.h"

#include <algorithm>
#include <future>
#include <thread>

#include "cuseam/fake_driver/base/uninstrumented.h"
#include "cuseam/fake_driver/blas/multiply.h"
#include "cuseam/fake_driver/blas/numbers.h"

namespace cuseam::blas {
namespace {

// Multiplications that make a thread worth starting.
constexpr double kWorkOfAThread = 1 << 23;

template <class T>
void Multiply(const Multiplication<T>& it) {
  if (__builtin_cpu_supports("avx512dq")) return Multiplier<Vectors::kAvx512>::Run(it);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return Multiplier<Vectors::kAvx2>::Run(it);
  Multiplier<Vectors::kSse2>::Run(it);
}

template <class T>
T Rounded(double value, InputRounding rounding) {
  if (rounding == InputRounding::kNone) return static_cast<T>(value);
  if (rounding == InputRounding::kTf32) return RoundToTf32(static_cast<float>(value));
  std::uint16_t stored = 0;
  Store(DataType::k16F, &stored, value);
  return static_cast<T>(Load(DataType::k16F, &stored).real());
}

// Some columns of a matrix as T, with the real and the imaginary parts apart. It copies them only
// if they are not stored so.
template <class T>
class Planes {
 public:
  Planes(const MatrixView& view, Count begin, Count end, InputRounding rounding) {
    const Matrix& matrix = view.matrix();
    const DataType native = std::is_same_v<T, float> ? DataType::k32F : DataType::k64F;
    if (matrix.type == native && rounding == InputRounding::kNone && matrix.row_step == 1 &&
        matrix.column_step >= matrix.rows) {
      lead_ = matrix.column_step;
      real_ = reinterpret_cast<const T*>(view.first()) + begin * lead_;
      return;
    }
    lead_ = matrix.rows;
    const Count size = lead_ * (end - begin);
    copy_.resize(IsComplex(matrix.type) ? 2 * size : size);
    real_ = copy_.data();
    imaginary_ = IsComplex(matrix.type) ? real_ + size : nullptr;
    // In bands, so that a transposed matrix is read from the cache.
    constexpr Count kBand = 64;
    Number band[kBand];
    for (Count row = 0; row < lead_; row += kBand) {
      const Count height = std::min(kBand, lead_ - row);
      for (Count column = begin; column < end; ++column) {
        view.Read(column, {band, band + height}, row);
        T* out = &copy_[(column - begin) * lead_ + row];
        for (Count i = 0; i < height; ++i) out[i] = Rounded<T>(band[i].real(), rounding);
        if (imaginary_ == nullptr) continue;
        for (Count i = 0; i < height; ++i) out[size + i] = Rounded<T>(band[i].imag(), rounding);
      }
    }
  }

  const T* real() const { return real_; }
  const T* imaginary() const { return imaginary_; }  // Null for a real matrix.
  Count lead() const { return lead_; }

 private:
  std::vector<T> copy_;
  const T* real_ = nullptr;
  const T* imaginary_ = nullptr;
  Count lead_ = 0;
};

// One product of a batch, summed in T.
template <class T>
class RunningProduct {
 public:
  RunningProduct(const KernelLaunch& launch, const Product& product, Count batch)
      : product_(product),
        rows_(product.d.rows),
        d_(ForWriting(launch, product.d, batch)),
        alpha_(product.alpha.Get(launch)),
        beta_(product.beta.Get(launch)),
        depth_(alpha_ == 0.0 && product.skips_zero_term ? 0 : product.a.columns),
        adds_c_(beta_ != 0.0),
        a_(depth_ > 0 ? ForReading(launch, product.a, batch) : MatrixView()),
        b_(depth_ > 0 ? ForReading(launch, product.b, batch) : MatrixView()),
        c_(adds_c_ ? ForReading(launch, product.c, batch) : MatrixView()),
        left_(a_, 0, depth_, product.rounding),
        epilogue_(launch, product, batch) {}

  void Run() {
    const Count columns = product_.d.columns;
    const double work = static_cast<double>(rows_) * static_cast<double>(columns * depth_);
    const Count parts = work < 2 * kWorkOfAThread || epilogue_.spans_columns()
                            ? 1
                            : std::min<Count>({static_cast<Count>(work / kWorkOfAThread), columns,
                                               std::max(std::thread::hardware_concurrency(), 1U)});
    std::vector<std::future<void>> others;
    for (Count part = 1; part < parts; ++part) {
      others.push_back(std::async(std::launch::async, [=, this] {
        CUSEAM_UNINSTRUMENTED(RunColumns(columns * part / parts, columns * (part + 1) / parts));
      }));
    }
    RunColumns(0, columns / parts);
    for (std::future<void>& other : others) other.get();
    epilogue_.Finish();
  }

 private:
  // The real plane of a * b, and then any imaginary one.
  std::vector<T> Sums(Count begin, Count end) const {
    const Count size = rows_ * (end - begin);
    std::vector<T> sums(IsComplex(product_.a.type) ? 2 * size : size);
    if (depth_ == 0) return sums;
    const Planes<T> right(b_, begin, end, product_.rounding);
    const auto add = [&](T factor, const T* from_left, const T* from_right, T* sum) {
      Multiply<T>({rows_, end - begin, depth_, factor, from_left, left_.lead(), from_right,
                   right.lead(), sum});
    };
    add(1, left_.real(), right.real(), sums.data());
    if (right.imaginary() == nullptr) return sums;
    add(-1, left_.imaginary(), right.imaginary(), sums.data());
    add(1, left_.real(), right.imaginary(), &sums[size]);
    add(1, left_.imaginary(), right.real(), &sums[size]);
    return sums;
  }

  void RunColumns(Count begin, Count end) {
    const std::vector<T> sums = Sums(begin, end);
    const Count to_imaginary = IsComplex(product_.a.type) ? rows_ * (end - begin) : 0;
    std::vector<Number> values(rows_);
    std::vector<Number> of_c(adds_c_ ? rows_ : 0);
    for (Count column = begin; column < end; ++column) {
      const T* sum = &sums[(column - begin) * rows_];
      for (Count i = 0; i < rows_; ++i)
        values[i] = Times(alpha_, Number(sum[i], to_imaginary ? sum[to_imaginary + i] : 0));
      epilogue_.ScaleProduct(column, values);
      c_.Read(column, of_c);
      for (Count i = 0; i < std::ssize(of_c); ++i) values[i] += Times(beta_, of_c[i]);
      epilogue_.Apply(column, values);
      const Count top = product_.fill == Fill::kLower ? column : 0;
      const Count bottom = product_.fill == Fill::kUpper ? column + 1 : rows_;
      d_.Write(column, std::span(values).subspan(top, bottom - top), top);
    }
  }

  const Product& product_;
  const Count rows_;
  const MatrixView d_;
  const Number alpha_, beta_;
  const Count depth_;
  const bool adds_c_;
  const MatrixView a_, b_, c_;
  const Planes<T> left_;
  RunningEpilogue epilogue_;
};

}  // namespace

void Product::Run(const KernelLaunch& launch) const {
  // A double holds a sum of products of bytes exactly.
  const bool is_wide = IsOneOf(a.type, DataType::k64F, DataType::kComplex64F, DataType::k8I);
  for (Count batch = 0; batch < batches; ++batch) {
    if (is_wide) {
      RunningProduct<double>(launch, *this, batch).Run();
    } else {
      RunningProduct<float>(launch, *this, batch).Run();
    }
  }
}

}  // namespace cuseam::blas
