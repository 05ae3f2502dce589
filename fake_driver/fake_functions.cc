// The in-process fake's answer to IDriver::LookUp.

#include <string_view>

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/fake_driver/harness/gate.h"
#include "cuseam/fake_driver/model/dispatcher.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam {
namespace {

using model::IAllEntryPoints;

template <auto kMethod>
struct Thunk;

template <class Interface, class... Parameters, CUresult (Interface::*kMethod)(Parameters...)>
struct Thunk<kMethod> {
  static constexpr std::uint64_t kShape =
      ShapeOf(static_cast<CUresult (*)(Parameters...)>(nullptr));

  static CUresult Call(void* driver, Parameters... arguments) {
    return (static_cast<IAllEntryPoints*>(driver)->*kMethod)(arguments...);
  }
};

struct ModelledExport {
  std::string_view symbol;
  const char* parameters;
  void* address;
  std::uint64_t shape;
};

const ModelledExport* FindModelled(std::string_view symbol) {
#define CUSEAM_MODELLED(method, symbol, parameters)                                      \
  {symbol, #parameters, reinterpret_cast<void*>(&Thunk<&IAllEntryPoints::method>::Call), \
   Thunk<&IAllEntryPoints::method>::kShape},
  static const ModelledExport kModelled[] = {
#define CUSEAM_ROW(method, name, version, symbol, parameters, arguments) \
  CUSEAM_MODELLED(method, #symbol, parameters)
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, parameters, ...) \
  CUSEAM_MODELLED(method, #symbol, parameters)
#include "cuseam/fake_driver/model/all_entry_points.inc"
  };
  for (const ModelledExport& modelled : kModelled) {
    if (modelled.symbol == symbol) return &modelled;
  }
  return nullptr;
}

}  // namespace

FoundFunction FakeDriver::FindFunction(const std::string& name, int version) const {
  const internal::Export* selected =
      internal::SelectExport(Version(), name, version, StreamMode::kLegacy).selected;
  if (selected == nullptr || !model::PassesGate(machine_.description(), *selected)) return {};
  auto* driver = static_cast<IAllEntryPoints*>(model_.get());
  if (const ModelledExport* modelled = FindModelled(selected->symbol))
    return {modelled->address, std::shared_ptr<void>(std::shared_ptr<void>(), driver),
            std::string(selected->symbol), modelled->parameters, modelled->shape};
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a literal.
  const char* symbol = selected->symbol.data();
  // It reads no argument, so any signature suits it.
  FoundFunction unlisted = FunctionThatCalls([driver, symbol] { return driver->Unlisted(symbol); },
                                             static_cast<CUresult (*)()>(nullptr));
  unlisted.shape = 0;
  return unlisted;
}

}  // namespace cuseam
