#include "cuseam/fake_driver/blas/lt_problem.h"

#include "cuseam/fake_driver/blas/numbers.h"
#include "cuseam/fake_driver/blas/product_types.h"

namespace cuseam::blas {
namespace {

Matrix MatrixOf(const Call& call, PlacedLayout placed, Transform transform = Transform::kNone) {
  Require(placed.layout != nullptr, "a layout is null");
  const Layout& it = *placed.layout;
  Require(IsUpTo(Layout::Order::kLastTiled, it.order), "the order of a layout is unknown");
  Require(IsUpTo(Transform::kAdjoint, transform), "an operation is unknown");
  if (!IsUpTo(Layout::Order::kRows, it.order)) call.NotModelled("a tiled order");
  if (it.plane_offset != 0) call.NotModelled("planar complex numbers");
  if (SizeOf(it.type) == 0)
    call.NotModelled("data type " + std::to_string(static_cast<int>(it.type)));
  const bool by_rows = it.order == Layout::Order::kRows;
  Require(it.rows >= 0 && it.columns >= 0, "a dimension is negative");
  Require(it.lead >= (by_rows ? it.columns : it.rows), "a leading dimension is too small");
  return Matrix{.address = placed.address,
                .type = it.type,
                .is_indirect = it.has_pointers != 0,
                .rows = it.rows,
                .columns = it.columns,
                .row_step = by_rows ? it.lead : 1,
                .column_step = by_rows ? 1 : it.lead,
                .stride = it.stride}
      .Transformed(transform);
}

}  // namespace

Product CheckProblem(const Call& call, int architecture, const Operation* operation, PlacedLayout a,
                     PlacedLayout b, PlacedLayout c, PlacedLayout d) {
  Require(operation != nullptr, "the descriptor is null");
  const Operation& it = *operation;
  Product product = {MatrixOf(call, a, it.of_a), MatrixOf(call, b, it.of_b), MatrixOf(call, c),
                     MatrixOf(call, d)};
  product.batches = d.layout->batches;
  Require(product.a.rows == product.d.rows && product.b.columns == product.d.columns &&
              product.a.columns == product.b.rows && product.c.rows == product.d.rows &&
              product.c.columns == product.d.columns,
          "the matrices' dimensions do not go together");
  if (!Is8BitFloat(product.a.type))
    RequireSupport(
        CheckProductTypes(it.compute, product.a.type, product.d.type, architecture) == it.scalars,
        "scale");
  RequireSupport(SizeOf(it.scalars) != 0, "scale");
  product.rounding = RoundingOf(it.compute, product.a.type, architecture);
  Epilogue& e = product.epilogue;
  e.steps = it.epilogue & ~1U;
  e.bias = Matrix::Vector(it.bias, it.bias_type != DataType::kUnset ? it.bias_type : product.d.type,
                          e.has(Epilogue::kSumOfB) ? product.d.columns : product.d.rows, 1)
               .WithStride(it.bias_stride);
  e.auxiliary = e.has(Epilogue::kRelu | Epilogue::kReluGradient)
                    ? Matrix::ByColumns(it.auxiliary, DataType::k8I, (product.d.rows + 7) / 8,
                                        product.d.columns, it.auxiliary_lead / 8)
                          .WithStride(it.auxiliary_stride / 8)
                    : Matrix::ByColumns(it.auxiliary, product.d.type, product.d.rows,
                                        product.d.columns, it.auxiliary_lead)
                          .WithStride(it.auxiliary_stride);
  return product;
}

}  // namespace cuseam::blas
