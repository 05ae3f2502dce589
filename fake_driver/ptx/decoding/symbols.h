// What a name in one unit stands for, once the units are linked.
#ifndef CUSEAM_FAKE_DRIVER_PTX_DECODING_SYMBOLS_H_
#define CUSEAM_FAKE_DRIVER_PTX_DECODING_SYMBOLS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cuseam/fake_driver/ptx/unit.h"

namespace cuseam::ptx {

struct Definition {
  const Unit* unit;
  const Function* function;
};

class Symbols {
 public:
  explicit Symbols(std::vector<std::shared_ptr<const Unit>> units);

  const std::vector<Global>& globals() const { return globals_; }

  // Each is empty if no unit defines it.
  std::optional<Definition> FindKernel(const std::string& name) const;
  std::optional<Definition> Resolve(const Unit& unit, const Function& function) const;
  std::optional<std::uint32_t> PlaceAmongGlobals(const Unit& unit, const Variable& variable) const;

  // Of a shared variable that is one for all units, the declaration that stands for it. Else null.
  const Variable* Exported(const Variable& shared) const;

  // The functions that an indirect call could reach. The first call reads all of the text.
  const std::vector<Definition>& AddressTaken();

 private:
  const Unit* ExporterOf(const std::string& name) const;

  std::vector<std::shared_ptr<const Unit>> units_;
  std::vector<Global> globals_;
  std::map<std::string, std::uint32_t> places_;
  std::optional<std::vector<Definition>> address_taken_;
};

}  // namespace cuseam::ptx

#endif  // CUSEAM_FAKE_DRIVER_PTX_DECODING_SYMBOLS_H_
