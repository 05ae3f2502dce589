#include "cuseam/fake_driver/blas/epilogue.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cuseam/fake_driver/blas/product.h"

namespace cuseam::blas {
namespace {

using Step = Epilogue::Step;

// GELU is the approximation by tanh.
constexpr double kGeluSlope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
constexpr double kGeluCubic = 0.044715;

double GeluGate(double x) { return std::tanh(kGeluSlope * (x + kGeluCubic * x * x * x)); }

double Gelu(double x) { return x * (1 + GeluGate(x)) / 2; }

double GeluDerivative(double x) {
  const double gate = GeluGate(x);
  return (1 + gate + x * (1 - gate * gate) * kGeluSlope * (1 + 3 * kGeluCubic * x * x)) / 2;
}

std::span<const float> Floats(const KernelLaunch& launch, Address address, Count count) {
  if (address == 0) return {};
  const DeviceView<const float> view = launch.View<const float>(address, count);
  return {view.begin(), view.end()};
}

double ScaleAt(std::span<const float> scales, Count index = 0) {
  return scales.empty() ? 1 : scales[scales.size() == 1 ? 0 : index];
}

void AddTo(std::vector<Number>& sums, std::span<const Number> values) {
  std::ranges::transform(sums, values, sums.begin(), std::plus());
}

std::vector<Number> SumOfColumns(const MatrixView& view) {
  std::vector<Number> sums(view.matrix().rows);
  for (Count column = 0; column < view.matrix().columns; ++column) AddTo(sums, view.Column(column));
  return sums;
}

}  // namespace

RunningEpilogue::RunningEpilogue(const KernelLaunch& launch, const Product& product, Count batch)
    : launch_(launch),
      product_(product),
      epilogue_(product.epilogue),
      batch_(batch),
      scales_of_a_(
          Floats(launch, epilogue_.scale_of_a, epilogue_.has_scale_vectors ? product.d.rows : 1)),
      scales_of_b_(Floats(launch, epilogue_.scale_of_b,
                          epilogue_.has_scale_vectors ? product.d.columns : 1)),
      scale_of_d_(ScaleAt(Floats(launch, epilogue_.scale_of_d, 1))) {
  if (epilogue_.has(Step::kBias)) bias_ = ForReading(launch, epilogue_.bias, batch).Column(0);
  if (epilogue_.has(Step::kBiasGradient)) bias_.resize(product.d.rows);
  if (!epilogue_.has(Step::kAuxiliary)) return;
  auxiliary_ = epilogue_.has(Step::kRelu | Step::kGelu)
                   ? ForWriting(launch, epilogue_.auxiliary, batch)
                   : ForReading(launch, epilogue_.auxiliary, batch);
}

bool RunningEpilogue::spans_columns() const {
  return epilogue_.has(Step::kBiasGradient) || epilogue_.largest_of_d != 0;
}

void RunningEpilogue::ScaleProduct(Count column, std::span<Number> values) const {
  if (scales_of_a_.empty() && scales_of_b_.empty()) return;
  for (Count row = 0; row < std::ssize(values); ++row)
    values[row] *= ScaleAt(scales_of_a_, row) * ScaleAt(scales_of_b_, column);
}

void RunningEpilogue::Apply(Count column, std::span<Number> values) {
  if (epilogue_.has(Step::kBias))
    std::ranges::transform(values, bias_, values.begin(), std::plus());
  if (epilogue_.has(Step::kRelu | Step::kGelu)) Activate(column, values);
  if (epilogue_.has(Step::kReluGradient | Step::kGeluGradient)) Differentiate(column, values);
  if (epilogue_.has(Step::kBiasGradient)) AddTo(bias_, values);
  if (epilogue_.largest_of_d != 0) {
    for (const Number value : values) largest_ = std::max(largest_, std::abs(value.real()));
  }
  if (scale_of_d_ == 1) return;
  for (Number& value : values) value *= scale_of_d_;
}

void RunningEpilogue::Activate(Count column, std::span<Number> values) const {
  if (epilogue_.has(Step::kGelu)) {
    if (epilogue_.has(Step::kAuxiliary)) auxiliary_.Write(column, values);
    for (Number& value : values) value = Gelu(value.real());
    return;
  }
  if (epilogue_.has(Step::kAuxiliary)) {
    std::vector<std::int8_t> mask(auxiliary_.matrix().rows);
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (values[row].real() >= 0)
        mask[row / 8] = static_cast<std::int8_t>(mask[row / 8] | 1 << row % 8);
    }
    auxiliary_.Write(column, std::vector<Number>(mask.begin(), mask.end()));
  }
  for (Number& value : values) value = std::max(value.real(), 0.0);
}

void RunningEpilogue::Differentiate(Count column, std::span<Number> values) const {
  const std::vector<Number> saved = auxiliary_.Column(column);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (epilogue_.has(Step::kGeluGradient)) {
      values[row] *= GeluDerivative(saved[row].real());
    } else if ((static_cast<int>(saved[row / 8].real()) >> row % 8 & 1) == 0) {
      values[row] = 0;
    }
  }
}

void RunningEpilogue::Finish() const {
  if (epilogue_.has(Step::kBiasGradient))
    ForWriting(launch_, epilogue_.bias, batch_).Write(0, bias_);
  if (epilogue_.has(Step::kSumOfA | Step::kSumOfB)) {
    const Matrix summed =
        epilogue_.has(Step::kSumOfA) ? product_.a : product_.b.Transformed(Transform::kTranspose);
    ForWriting(launch_, epilogue_.bias, batch_)
        .Write(0, SumOfColumns(ForReading(launch_, summed, batch_)));
  }
  if (epilogue_.largest_of_d == 0) return;
  float& largest = launch_.View<float>(epilogue_.largest_of_d, 1)[0];
  largest = std::max(batch_ == 0 ? 0 : largest, static_cast<float>(largest_));
}

}  // namespace cuseam::blas
