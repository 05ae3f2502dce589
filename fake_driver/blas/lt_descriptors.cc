#include "cuseam/fake_driver/blas/lt_descriptors.h"

#include <cstddef>
#include <cstring>
#include <new>
#include <span>

#include "cuseam/fake_driver/blas/call.h"

namespace cuseam::blas {
namespace {

struct Attribute {
  int number;
  std::size_t offset, size;
};

#define CUSEAM_ATTRIBUTE(number, Type, member) \
  {number, offsetof(Type, member), sizeof(Type::member)}

constexpr Attribute kOfLayout[] = {
    CUSEAM_ATTRIBUTE(0, Layout, type),         CUSEAM_ATTRIBUTE(1, Layout, order),
    CUSEAM_ATTRIBUTE(2, Layout, rows),         CUSEAM_ATTRIBUTE(3, Layout, columns),
    CUSEAM_ATTRIBUTE(4, Layout, lead),         CUSEAM_ATTRIBUTE(5, Layout, batches),
    CUSEAM_ATTRIBUTE(6, Layout, stride),       CUSEAM_ATTRIBUTE(7, Layout, plane_offset),
    CUSEAM_ATTRIBUTE(8, Layout, has_pointers),
};

constexpr Attribute kOfOperation[] = {
    CUSEAM_ATTRIBUTE(0, Operation, compute),
    CUSEAM_ATTRIBUTE(1, Operation, scalars),
    CUSEAM_ATTRIBUTE(2, Operation, pointer_mode),
    CUSEAM_ATTRIBUTE(3, Operation, of_a),
    CUSEAM_ATTRIBUTE(4, Operation, of_b),
    CUSEAM_ATTRIBUTE(5, Operation, of_c),
    CUSEAM_ATTRIBUTE(6, Operation, fill),
    CUSEAM_ATTRIBUTE(7, Operation, epilogue),
    CUSEAM_ATTRIBUTE(8, Operation, bias),
    CUSEAM_ATTRIBUTE(10, Operation, bias_stride),
    CUSEAM_ATTRIBUTE(11, Operation, auxiliary),
    CUSEAM_ATTRIBUTE(12, Operation, auxiliary_lead),
    CUSEAM_ATTRIBUTE(13, Operation, auxiliary_stride),
    CUSEAM_ATTRIBUTE(14, Operation, alpha_stride),
    CUSEAM_ATTRIBUTE(15, Operation, sm_count_target),
    CUSEAM_ATTRIBUTE(16, Operation, undocumented),
    CUSEAM_ATTRIBUTE(17, Operation, scale_of_a),
    CUSEAM_ATTRIBUTE(18, Operation, scale_of_b),
    CUSEAM_ATTRIBUTE(19, Operation, scale_of_c),
    CUSEAM_ATTRIBUTE(20, Operation, scale_of_d),
    CUSEAM_ATTRIBUTE(21, Operation, largest_of_d),
    CUSEAM_ATTRIBUTE(22, Operation, auxiliary_type),
    CUSEAM_ATTRIBUTE(23, Operation, scale_of_auxiliary),
    CUSEAM_ATTRIBUTE(24, Operation, largest_of_auxiliary),
    CUSEAM_ATTRIBUTE(25, Operation, accumulates_fast),
    CUSEAM_ATTRIBUTE(26, Operation, bias_type),
    CUSEAM_ATTRIBUTE(31, Operation, mode_of_a),
    CUSEAM_ATTRIBUTE(32, Operation, mode_of_b),
    CUSEAM_ATTRIBUTE(33, Operation, mode_of_c),
    CUSEAM_ATTRIBUTE(34, Operation, mode_of_d),
    CUSEAM_ATTRIBUTE(35, Operation, mode_of_auxiliary),
    CUSEAM_ATTRIBUTE(36, Operation, output_scales),
    CUSEAM_ATTRIBUTE(37, Operation, mode_of_output),
    CUSEAM_ATTRIBUTE(38, Operation, emulation),
};

constexpr Attribute kOfPreference[] = {
    CUSEAM_ATTRIBUTE(0, Preference, search_mode),
    CUSEAM_ATTRIBUTE(1, Preference, workspace_size),
    CUSEAM_ATTRIBUTE(3, Preference, reduction_schemes),
    CUSEAM_ATTRIBUTE(5, Preference, alignment_of_a),
    CUSEAM_ATTRIBUTE(6, Preference, alignment_of_b),
    CUSEAM_ATTRIBUTE(7, Preference, alignment_of_c),
    CUSEAM_ATTRIBUTE(8, Preference, alignment_of_d),
    CUSEAM_ATTRIBUTE(9, Preference, most_waves),
    CUSEAM_ATTRIBUTE(12, Preference, implementations),
};

#undef CUSEAM_ATTRIBUTE

std::span<const Attribute> AttributesOf(const Layout* /*kind*/) { return kOfLayout; }
std::span<const Attribute> AttributesOf(const Operation* /*kind*/) { return kOfOperation; }
std::span<const Attribute> AttributesOf(const Preference* /*kind*/) { return kOfPreference; }

template <class Descriptor>
std::span<std::byte> BytesOf(Descriptor* descriptor, int number) {
  Require(descriptor != nullptr, "the descriptor is null");
  for (const Attribute& it : AttributesOf(descriptor)) {
    if (it.number == number) return {reinterpret_cast<std::byte*>(descriptor) + it.offset, it.size};
  }
  Refuse(Status::kInvalidValue, "the attribute is unknown");
}

template <class Descriptor>
void SetAttribute(const Call& /*call*/, Descriptor* descriptor, int number, const void* value,
                  std::size_t size) {
  const std::span<std::byte> bytes = BytesOf(descriptor, number);
  Require(value != nullptr, "the value is null");
  Require(size == bytes.size(), "the size is not the attribute's");
  std::memcpy(bytes.data(), value, size);
}

template <class Descriptor>
void GetAttribute(const Call& /*call*/, Descriptor* descriptor, int number, void* value,
                  std::size_t size, std::size_t* written) {
  const std::span<std::byte> bytes = BytesOf(descriptor, number);
  Require((size == 0 ? written : value) != nullptr, "the pointer for the result is null");
  Require(size == 0 || size == bytes.size(), "the size is not the attribute's");
  if (size != 0) std::memcpy(value, bytes.data(), size);
  if (written != nullptr) *written = bytes.size();
}

// Unsigned, since a Count would be read as an int.
Layout NewLayout(DataType type, std::uint64_t rows, std::uint64_t columns, Stride lead) {
  return {.type = type,
          .rows = static_cast<Count>(rows),
          .columns = static_cast<Count>(columns),
          .lead = lead};
}

Operation NewOperation(Compute compute, DataType scalars) { return {compute, scalars}; }

Preference NewPreference() { return {}; }

template <auto kNew>
struct Lifetime;

template <class Descriptor, class... Parameters, Descriptor (*kNew)(Parameters...)>
struct Lifetime<kNew> {
  static void Initialize(const Call& /*call*/, void* storage, std::size_t size,
                         Parameters... arguments) {
    Require(storage != nullptr, "the descriptor is null");
    if (size < sizeof(Descriptor)) Refuse(Status::kAllocFailed, "the storage is too small");
    new (storage) Descriptor(kNew(arguments...));
  }

  static void Create(const Call& /*call*/, Descriptor** result, Parameters... arguments) {
    Require(result != nullptr, "the pointer for the result is null");
    *result = new Descriptor(kNew(arguments...));
  }

  static void Destroy(const Call& /*call*/, Descriptor* descriptor) { delete descriptor; }
};

}  // namespace

// clang-format off
CUSEAM_BLAS_EXPORT(cublasLtMatrixLayoutInit_internal, Lifetime<NewLayout>::Initialize)
CUSEAM_BLAS_EXPORT(cublasLtMatrixLayoutCreate, Lifetime<NewLayout>::Create)
CUSEAM_BLAS_EXPORT(cublasLtMatrixLayoutDestroy, Lifetime<NewLayout>::Destroy)
CUSEAM_BLAS_EXPORT(cublasLtMatrixLayoutSetAttribute, SetAttribute<Layout>)
CUSEAM_BLAS_EXPORT(cublasLtMatrixLayoutGetAttribute, GetAttribute<Layout>)
CUSEAM_BLAS_EXPORT(cublasLtMatmulDescInit_internal, Lifetime<NewOperation>::Initialize)
CUSEAM_BLAS_EXPORT(cublasLtMatmulDescCreate, Lifetime<NewOperation>::Create)
CUSEAM_BLAS_EXPORT(cublasLtMatmulDescDestroy, Lifetime<NewOperation>::Destroy)
CUSEAM_BLAS_EXPORT(cublasLtMatmulDescSetAttribute, SetAttribute<Operation>)
CUSEAM_BLAS_EXPORT(cublasLtMatmulDescGetAttribute, GetAttribute<Operation>)
CUSEAM_BLAS_EXPORT(cublasLtMatmulPreferenceInit_internal, Lifetime<NewPreference>::Initialize)
CUSEAM_BLAS_EXPORT(cublasLtMatmulPreferenceCreate, Lifetime<NewPreference>::Create)
CUSEAM_BLAS_EXPORT(cublasLtMatmulPreferenceDestroy, Lifetime<NewPreference>::Destroy)
CUSEAM_BLAS_EXPORT(cublasLtMatmulPreferenceSetAttribute, SetAttribute<Preference>)
CUSEAM_BLAS_EXPORT(cublasLtMatmulPreferenceGetAttribute, GetAttribute<Preference>)
// clang-format on

}  // namespace cuseam::blas
