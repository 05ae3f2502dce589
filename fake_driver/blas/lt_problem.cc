#include "cuseam/fake_driver/blas/lt_problem.h"

#include "cuseam/fake_driver/blas/numbers.h"
#include "cuseam/fake_driver/blas/product_types.h"

namespace cuseam::blas {
namespace {

constexpr unsigned kNoEpilogue = 1;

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
  Require(it.batches > 0, "the count of a batch is not positive");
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

// Its start, and each of its lines in memory.
bool IsAligned(PlacedLayout placed, std::size_t bytes) {
  const Layout& it = *placed.layout;
  const std::size_t size = SizeOf(it.type);
  const Count length = it.order == Layout::Order::kRows ? it.columns : it.rows;
  return (it.has_pointers != 0 || placed.address % bytes == 0) && it.lead * size % bytes == 0 &&
         length * size % bytes == 0;
}

class Problem {
 public:
  Problem(const Call& call, int architecture, const Operation& operation, PlacedLayout a,
          PlacedLayout b, PlacedLayout c, PlacedLayout d)
      : call_(call),
        architecture_(architecture),
        operation_(operation),
        a_(a),
        b_(b),
        c_(c),
        d_(d),
        product_{MatrixOf(call, a, operation.of_a), MatrixOf(call, b, operation.of_b),
                 MatrixOf(call, c), MatrixOf(call, d)} {}

  Product Check(int* count) {
    CheckShapes();
    if (Is8BitFloat(product_.a.type)) {
      Check8BitFloats();
      CheckScales();
    } else {
      CheckOtherTypes();
    }
    if (operation_.epilogue != kNoEpilogue) CheckEpilogue();
    if (count != nullptr) *count = 0;
    RequireAnAlgorithm();
    product_.batches = d_.layout->batches;
    product_.rounding = RoundingOf(operation_.compute, product_.a.type, architecture_);
    return product_;
  }

 private:
  // Both are contiguous along the dimension that is summed, which is BLAS's "TN".
  bool IsInTensorCoreOrder() const {
    return product_.a.column_step == 1 && product_.b.row_step == 1;
  }

  void CheckShapes() const {
    const Product& it = product_;
    Require(it.a.rows == it.d.rows && it.b.columns == it.d.columns && it.a.columns == it.b.rows &&
                it.c.rows == it.d.rows && it.c.columns == it.d.columns,
            "the matrices' dimensions do not go together");
    Require(it.d.rows > 0, "D has no rows");
    Require(IsKnown(operation_.compute), "the compute type is unknown");
    Require(IsUpTo(PointerMode::kAlphaVectorAndHostBeta, operation_.pointer_mode),
            "the pointer mode is unknown");
    RequireSupport(operation_.of_c == Transform::kNone, "C cannot be transposed");
    Require(c_.layout->order == d_.layout->order, "the orders of C and D differ");
    Require(operation_.fill == Fill::kFull, "D must be whole");
    if (operation_.emulation != 0) call_.NotModelled("a descriptor of emulation");
    for (const PlacedLayout& other : {a_, b_, c_})
      Require(other.layout->batches == d_.layout->batches, "the counts of the batches differ");
  }

  void CheckOtherTypes() const {
    const Operation& it = operation_;
    const DataType inputs = product_.a.type;
    const DataType output = product_.d.type;
    Require(product_.b.type == inputs, "the types of A and B differ");
    Require(product_.c.type == output, "the types of C and D differ");
    Require((it.scale_of_a | it.scale_of_b | it.scale_of_c | it.scale_of_d | it.largest_of_d) == 0,
            "only 8-bit floats have scales");
    // A sum of integers can also be scaled into bytes.
    const bool gives_bytes = output == DataType::k8I;
    const DataType scalars =
        CheckProductTypes(it.compute, inputs, gives_bytes ? DataType::k32I : output);
    Require(it.scalars == (gives_bytes ? DataType::k32F : scalars),
            "the scale type does not go with the others");
  }

  void RequireAnAlgorithm() const {
    const DataType inputs = product_.a.type;
    RequireSupport(IsUpTo(PointerMode::kDevice, operation_.pointer_mode),
                   "no algorithm takes a vector for alpha");
    const bool has_bytes = SizeOf(inputs) == 1;
    RequireSupport((product_.a.columns > 0 || !(has_bytes || IsComplex(inputs))) &&
                       (product_.d.columns > 0 || !has_bytes),
                   "no algorithm of this type takes an empty matrix");
    if (inputs == DataType::k8I && operation_.compute != Compute::k32F) {
      RequireSupport(IsAligned(a_, 4) && IsAligned(b_, 4),
                     "a product of integers needs dimensions and addresses in multiples of 4");
    }
    if (!Is8BitFloat(inputs)) return;
    RequireSupport(IsAligned(a_, 16) && IsAligned(b_, 16) && IsAligned(c_, 16) && IsAligned(d_, 16),
                   "8-bit floats need dimensions and addresses in multiples of 16 bytes");
  }

  void Check8BitFloats() const {
    const DataType a = product_.a.type;
    const DataType b = product_.b.type;
    const DataType c = product_.c.type;
    const DataType d = product_.d.type;
    RequireSupport(architecture_ >= 89, "8-bit floats need compute capability 8.9");
    RequireSupport(Is8BitFloat(b) && IsOneOf(DataType::kE4m3, a, b),
                   "A and B must be 8-bit floats, and one of them E4M3");
    RequireSupport(Is8BitFloat(d) ? Is16BitFloat(c) && IsOneOf(d, a, b)
                                  : c == d && (Is16BitFloat(d) || d == DataType::k32F),
                   "the types of C and D do not go with 8-bit floats");
    RequireSupport((operation_.compute == Compute::k32F || IsFast(operation_.compute)) &&
                       operation_.scalars == DataType::k32F,
                   "8-bit floats need the compute and scale types of 32-bit ones");
    RequireSupport(IsInTensorCoreOrder() || architecture_ / 10 == 10,
                   "on this GPU, 8-bit floats need A transposed and B not");
  }

  void CheckScales() {
    const Operation& it = operation_;
    const bool has_vectors = it.mode_of_a == ScaleMode::kOuterVector;
    for (const ScaleMode mode : {it.mode_of_a, it.mode_of_b}) {
      if (!IsOneOf(mode, ScaleMode::kOneFloat, ScaleMode::kOuterVector))
        call_.NotModelled("scales for blocks");
    }
    for (const ScaleMode mode : {it.mode_of_c, it.mode_of_d, it.mode_of_output}) {
      if (mode != ScaleMode::kOneFloat) call_.NotModelled("scales for blocks");
    }
    Require(it.mode_of_b == it.mode_of_a, "the scale modes of A and B differ");
    RequireSupport(!has_vectors || architecture_ == 90, "only Hopper takes vectors of scales");
    Require(Is8BitFloat(product_.d.type) || (it.scale_of_d | it.largest_of_d) == 0,
            "only a D of 8 bits has a scale or a maximum");
    if (it.scale_of_c != 0) call_.NotModelled("a scale of C");
    product_.epilogue = {.scale_of_a = it.scale_of_a,
                         .scale_of_b = it.scale_of_b,
                         .scale_of_d = it.scale_of_d,
                         .largest_of_d = it.largest_of_d,
                         .has_scale_vectors = has_vectors};
  }

  void CheckEpilogue() {
    const Operation& it = operation_;
    Require(IsOneOf(it.epilogue, 2U, 4U, 6U, 32U, 36U, 130U, 134U, 136U, 152U, 160U, 164U, 192U,
                    208U, 256U, 512U),
            "the epilogue is unknown");
    RequireSupport(!IsComplex(product_.d.type) && product_.a.type != DataType::k8I,
                   "integers and complex numbers have no epilogues");
    Epilogue& epilogue = product_.epilogue;
    epilogue.steps = it.epilogue;
    RequireSupport(d_.layout->order == Layout::Order::kColumns ||
                       IsOneOf(it.epilogue, Epilogue::kRelu, Epilogue::kGelu),
                   "an epilogue with a bias or an auxiliary matrix needs D by columns");
    RequireSupport(!epilogue.has(Epilogue::kSumOfA) || product_.a.row_step == 1,
                   "the bias gradient of A needs it not transposed");
    RequireSupport(!epilogue.has(Epilogue::kSumOfB) || product_.b.column_step == 1,
                   "the bias gradient of B needs it transposed");
    if (epilogue.uses_bias()) epilogue.bias = CheckBias();
    if (epilogue.has(Epilogue::kAuxiliary)) epilogue.auxiliary = CheckAuxiliary();
  }

  Matrix CheckBias() const {
    const DataType of_8_bits = product_.c.type == DataType::k16F ? DataType::k16F : DataType::k16Bf;
    const DataType type = Is8BitFloat(product_.a.type) ? of_8_bits : product_.d.type;
    Require(IsOneOf(operation_.bias_type, DataType::kUnset, type),
            "the bias's type does not go with D's");
    const bool is_of_b = product_.epilogue.has(Epilogue::kSumOfB);
    return Matrix::Vector(operation_.bias, type, is_of_b ? product_.d.columns : product_.d.rows, 1)
        .WithStride(operation_.bias_stride);
  }

  Matrix CheckAuxiliary() const {
    const Operation& it = operation_;
    const Matrix& d = product_.d;
    if (Is8BitFloat(product_.a.type) || !IsOneOf(it.auxiliary_type, DataType::kUnset, d.type))
      call_.NotModelled("an auxiliary matrix for 8-bit floats, or of another type than D");
    const bool is_mask = product_.epilogue.has(Epilogue::kRelu | Epilogue::kReluGradient);
    const Count unit = is_mask ? 128 : 8;
    Require(it.auxiliary_lead >= d.rows && it.auxiliary_lead % unit == 0 &&
                it.auxiliary_stride % unit == 0,
            "the auxiliary matrix's leading dimension or stride is too small, or no multiple of 8, "
            "or for a mask, of 128");
    const Count in_element = is_mask ? 8 : 1;
    return Matrix::ByColumns(it.auxiliary, is_mask ? DataType::k8I : d.type,
                             (d.rows + in_element - 1) / in_element, d.columns,
                             it.auxiliary_lead / in_element)
        .WithStride(it.auxiliary_stride / in_element);
  }

  const Call& call_;
  const int architecture_;
  const Operation& operation_;
  const PlacedLayout a_, b_, c_, d_;
  Product product_;
};

}  // namespace

Product CheckProblem(const Call& call, int architecture, const Operation* operation, PlacedLayout a,
                     PlacedLayout b, PlacedLayout c, PlacedLayout d, int* count) {
  Require(operation != nullptr, "the descriptor is null");
  return Problem(call, architecture, *operation, a, b, c, d).Check(count);
}

}  // namespace cuseam::blas
