#include "cuseam/fake_driver/ptx/globals.h"

#include <map>
#include <set>
#include <utility>

#include "cuseam/fake_driver/ptx/execution/windows.h"

namespace cuseam::ptx {

std::vector<Global> MergeGlobals(std::vector<std::vector<Global>> units) {
  if (units.size() == 1) return std::move(units[0]);
  std::map<std::string, int> definitions;
  for (const std::vector<Global>& unit : units) {
    for (const Global& global : unit) ++definitions[global.name];
  }
  std::vector<Global> merged;
  std::set<std::string> names;
  for (std::size_t i = 0; i < units.size(); ++i) {
    std::set<std::string> renamed;
    for (Global& global : units[i]) {
      if (!global.is_private || definitions[global.name] == 1) continue;
      renamed.insert(std::exchange(global.name, NameInUnit(global.name, i)));
    }
    for (Global& global : units[i]) {
      for (AddressInData& address : global.addresses) {
        if (renamed.contains(address.symbol)) address.symbol = NameInUnit(address.symbol, i);
      }
      if (names.insert(global.name).second) merged.push_back(std::move(global));
    }
  }
  return merged;
}

std::string NameInUnit(std::string_view name, std::size_t unit) {
  return std::string(name) + "#" + std::to_string(unit);
}

std::uint64_t AddressOfFunction(std::string_view name) {
  return kFunctionWindow + std::hash<std::string_view>()(name) % kFunctionWindowSize / 16 * 16;
}

}  // namespace cuseam::ptx
