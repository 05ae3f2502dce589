#include "cuseam/fake_driver/harness/dated_arguments.h"

#include <array>
#include <cstring>

#include "cuseam/driver/callees.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/harness/argument_readers.h"

namespace cuseam::model {
namespace dated {
namespace {

using internal::Callee;

// It copies each element, since a reader may take an enumeration as an int.
template <class T>
void Apply(void (*read)(Needs&, const T&), Needs& needs, const void* elements, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    T element;
    std::memcpy(&element, static_cast<const char*>(elements) + i * sizeof element, sizeof element);
    read(needs, element);
  }
}

using ArrayReader = void (*)(Needs& needs, const void* elements, std::size_t count);

void Apply(ArrayReader read, Needs& needs, const void* elements, std::size_t count) {
  read(needs, elements, count);
}

template <auto read>
void Each(Needs& needs, const void* elements, std::size_t count) {
  Apply(read, needs, elements, count);
}

struct Rule {
  Callee callee;
  std::string_view declaration;
  bool is_pointer;
  std::string_view count;  // Empty if there is one element.
  ArrayReader read;
  CUresult code;
};

constexpr Rule kRules[] = {
#define CUSEAM_VALUE(function, declaration, reader, error) \
  {Callee::k_##function, #declaration, false, "", Each<reader>, CUDA_ERROR_##error},
#define CUSEAM_POINTER(function, declaration, reader, error) \
  {Callee::k_##function, #declaration, true, "", Each<reader>, CUDA_ERROR_##error},
#define CUSEAM_ARRAY(function, declaration, count, reader, error) \
  {Callee::k_##function, #declaration, true, #count, Each<reader>, CUDA_ERROR_##error},
#include "cuseam/fake_driver/harness/dated_arguments.inc"
};

struct Place {
  std::uint16_t first, count;
};

// Where each function's rows are in kRules.
constexpr auto kPlaces = [] {
  std::array<Place, internal::kCalleeCount> places{};
  for (std::size_t i = 0; i < std::size(kRules); ++i) {
    Place& place = places[static_cast<std::size_t>(kRules[i].callee)];
    if (place.count++ == 0) place.first = i;
  }
  return places;
}();

std::size_t CountFor(const Rule& rule, const internal::AnyCall& call) {
  if (rule.count.empty()) return 1;
  const internal::Argument& count = *call.ArgumentNamed(rule.count);
  return count.type->form == internal::ArgumentType::kSize
             ? *static_cast<const std::size_t*>(count.value)
             : *static_cast<const unsigned*>(count.value);
}

std::optional<NewerArgument> Follow(std::span<const Rule> rules, int release,
                                    const internal::AnyCall& call) {
  std::optional<NewerArgument> newest;
  for (const Rule& rule : rules) {
    const void* elements = call.Find<void>(rule.declaration);
    if (elements != nullptr && rule.is_pointer) std::memcpy(&elements, elements, sizeof elements);
    if (elements == nullptr) continue;
    Needs needs(newest ? newest->first_release : release, call);
    rule.read(needs, elements, CountFor(rule, call));
    if (needs.newest() != nullptr) newest = {needs.newest(), needs.release(), rule.code};
  }
  return newest;
}

}  // namespace
}  // namespace dated

Failure NewerArgument::Refusal() const {
  return {code, name + (" needs driver " + FormatVersion(first_release))};
}

std::optional<NewerArgument> FindNewerArgument(int release, const internal::AnyCall& call) {
  const auto [first, count] = dated::kPlaces[static_cast<std::size_t>(call.callee())];
  if (count == 0) return std::nullopt;
  return dated::Follow(std::span(dated::kRules).subspan(first, count), release, call);
}

}  // namespace cuseam::model
