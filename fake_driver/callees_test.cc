// The facts of callees.inc, against the arguments of each revision in each library.

#include "cuseam/driver/callees.h"

#include <map>
#include <set>

#include <gmock/gmock.h>

#include "cuseam/driver/invocation.h"
#include "cuseam/driver/nvml_interface.h"
#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/nccl/types.h"
#include "cuseam/fake_driver/runtime/types.h"

namespace cuseam::runtime {
namespace {

using internal::ApiLibrary;
using internal::ArgumentType;
using internal::Callee;
using internal::HandleKind;

struct Parameter {
  std::string declared;  // Such as "CUdevice", which the compiler cannot tell from int.
  const ArgumentType* type;

  bool is_pointer() const { return declared.ends_with('*'); }
  ArgumentType::Form form() const { return (type->target != nullptr ? type->target : type)->form; }
};

struct Signature {
  ApiLibrary library;
  Callee callee;
  std::map<std::string, Parameter, std::less<>> parameters;

  const internal::CalleeFacts& facts() const { return FactsOf(callee); }

  bool Has(const std::string& declared) const {
    return std::ranges::any_of(parameters,
                               [&](const auto& it) { return it.second.declared == declared; });
  }
};

Signature ParseSignature(ApiLibrary library, Callee callee, std::string_view text,
                         std::initializer_list<const ArgumentType*> types) {
  Signature signature{library, callee};
  const std::vector<std::string> declarations =
      internal::Split(text.substr(1, text.size() - 2), ',');
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::string& declaration = declarations[i];
    const std::size_t start = declaration.find_first_not_of(' ');
    const std::size_t space = declaration.rfind(' ');
    signature.parameters[declaration.substr(space + 1)] = {declaration.substr(start, space - start),
                                                           types.begin()[i]};
  }
  return signature;
}

template <class... T>
Signature SignatureOf(ApiLibrary library, Callee callee, const char* text, void (*)(T...)) {
  return ParseSignature(library, callee, text, {&internal::kArgumentType<T>...});
}

const std::vector<Signature>& Signatures() {
  using namespace nccl::types;  // NOLINT(google-build-using-namespace): as its table does.
#define CUSEAM_SIGNATURE(library, callee, parameters)           \
  SignatureOf(ApiLibrary::library, Callee::callee, #parameters, \
              static_cast<void(*) parameters>(nullptr)),
  static const std::vector kSignatures = {
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) \
  CUSEAM_SIGNATURE(kCuda, k_##name, parameters)
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, ...) \
  CUSEAM_SIGNATURE(kCuda, k_##name, parameters)
#include "cuseam/fake_driver/model/all_entry_points.inc"
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  CUSEAM_SIGNATURE(kNvml, k_##symbol, parameters)
#include "cuseam/fake_driver/nvml/all_entry_points.inc"
#define CUSEAM_RUNTIME_ROW(symbol, function, parameters, arguments) \
  CUSEAM_SIGNATURE(kRuntime, k_##symbol, parameters)
#include "cuseam/fake_driver/runtime/entry_points.inc"
#define CUSEAM_NCCL_ROW(symbol, function, parameters, arguments) \
  CUSEAM_SIGNATURE(kNccl, k_##symbol, parameters)
#include "cuseam/fake_driver/nccl/entry_points.inc"
  };
  return kSignatures;
}

TEST(Callees, EachIsModelledInItsLibraryAndHasEveryArgumentThatItNames) {
  std::map<Callee, std::set<std::string_view>> arguments;
  for (const Signature& signature : Signatures()) {
    EXPECT_EQ(signature.facts().library, signature.library) << signature.facts().name;
    std::set<std::string_view>& names = arguments[signature.callee];
    names.insert("");
    for (const auto& [name, parameter] : signature.parameters) names.insert(name);
  }
  for (std::size_t i = 0; i < internal::kCalleeCount; ++i) {
    const internal::CalleeFacts& facts = FactsOf(static_cast<Callee>(i));
    std::vector<std::string_view> named = facts.device;
    named.emplace_back();
    for (const auto& [array, count] : facts.arrays) named.insert(named.end(), {array, count});
    for (const std::string_view name : named)
      EXPECT_TRUE(arguments[static_cast<Callee>(i)].contains(name)) << facts.name << " " << name;
  }
}

TEST(Callees, NameTheirDevice) {
  for (const Signature& signature : Signatures()) {
    SCOPED_TRACE(signature.facts().name);
    int named = 0;
    for (const auto& [name, parameter] : signature.parameters) {
      if (std::ranges::count(signature.facts().device, name) == 0) continue;
      ++named;
      const bool is_number =
          parameter.form() == ArgumentType::kInt || parameter.form() == ArgumentType::kUnsigned;
      EXPECT_TRUE(is_number ? !parameter.is_pointer()
                            : parameter.form() >= ArgumentType::kLocation ||
                                  parameter.declared == "nvmlDevice_t");
    }
    EXPECT_LE(named, 1);
    EXPECT_GE(named, signature.Has("CUdevice") || signature.Has("nvmlDevice_t"));
  }
}

TEST(Callees, NameTheirArraysWithWholeNumbersAsCounts) {
  for (const Signature& signature : Signatures()) {
    SCOPED_TRACE(signature.facts().name);
    for (const auto& [array, count] : signature.facts().arrays) {
      const auto found = signature.parameters.find(array);
      if (found == signature.parameters.end()) continue;
      EXPECT_TRUE(found->second.is_pointer()) << array;
      if (count.empty()) continue;
      EXPECT_THAT(signature.parameters.at(std::string(count)).form(),
                  testing::AnyOf(ArgumentType::kInt, ArgumentType::kUnsigned, ArgumentType::kSize));
    }
    // A trace would read past an empty array that it took for one value.
    const auto count = signature.parameters.find("count");
    if (count != signature.parameters.end() && !count->second.is_pointer()) {
      EXPECT_EQ(signature.facts().arrays.size() > 0,
                std::ranges::any_of(signature.parameters,
                                    [](const auto& it) { return it.second.is_pointer(); }));
    }
  }
}

TEST(Callees, CreateAndReleaseWhatTheirArgumentsCanHold) {
  using enum HandleKind;
  const std::map<HandleKind, std::string> types = {{kPrimaryContext, "CUcontext"},
                                                   {kContext, "CUcontext"},
                                                   {kGreenContext, "CUgreenCtx"},
                                                   {kDeviceMemory, "CUdeviceptr"},
                                                   {kPinnedMemory, "void*"},
                                                   {kRegisteredMemory, "void*"},
                                                   {kImportedMemory, "CUdeviceptr"},
                                                   {kPool, "CUmemoryPool"},
                                                   {kMemoryHandle, "CUmemGenericAllocationHandle"},
                                                   {kReservation, "CUdeviceptr"},
                                                   {kMapping, "CUdeviceptr"},
                                                   {kStream, "CUstream"},
                                                   {kEvent, "CUevent"},
                                                   {kGraph, "CUgraph"},
                                                   {kGraphExecutable, "CUgraphExec"},
                                                   {kModule, "CUmodule"},
                                                   {kLibrary, "CUlibrary"},
                                                   {kLinker, "CUlinkState"},
                                                   {kArray, "CUarray"},
                                                   {kMipmappedArray, "CUmipmappedArray"},
                                                   {kTexture, "CUtexObject"},
                                                   {kSurface, "CUsurfObject"},
                                                   {kCommunicator, "ncclComm_t"}};
  for (const Signature& signature : Signatures()) {
    const internal::CalleeFacts& facts = signature.facts();
    // A launch makes its graph's allocations live, and has no argument for them.
    if (facts.creates != kNone && signature.callee != Callee::k_cuGraphLaunch) {
      const bool caller_chooses = facts.creates == kMapping || facts.creates == kRegisteredMemory;
      EXPECT_TRUE(signature.Has(types.at(facts.creates) + (caller_chooses ? "" : "*")))
          << facts.name;
    }
    if (facts.releases != kNone) {
      EXPECT_TRUE(
          signature.Has(facts.releases == kPrimaryContext ? "CUdevice" : types.at(facts.releases)))
          << facts.name;
    }
  }
}

TEST(Callees, AreSweptWithARuleThatCanBeTypedAgain) {
  for (std::size_t i = 0; i < internal::kCalleeCount; ++i) {
    FaultRule rule{.error = static_cast<CUresult>(FactsOf(static_cast<Callee>(i)).sweep_error)};
    SetCallee(rule, static_cast<Callee>(i));
    if (rule.error == CUDA_SUCCESS) continue;
    EXPECT_TRUE(FaultRule::Parse(rule.ToString()) == rule) << rule.ToString();
  }
}

#define CUSEAM_NVML_ERROR(code, name, description) static_assert(name == code);
#include "cuseam/driver/nvml_errors.inc"

}  // namespace
}  // namespace cuseam::runtime
