#include "cuseam/fake_driver/ptx/code.h"

#include "cuseam/fake_driver/ptx/decoding/forms.h"
#include "cuseam/fake_driver/ptx/decoding/program_builder.h"
#include "cuseam/fake_driver/ptx/decoding/symbols.h"

namespace cuseam::ptx {

// What a program points into. Decoding changes it, and so takes the mutex.
struct Code::State {
  Symbols symbols;
  Forms forms;
};

Code::Code(std::vector<std::shared_ptr<const Unit>> units)
    : state_(std::make_shared<State>(State{Symbols(std::move(units))})) {}

const std::vector<Global>& Code::globals() const { return state_->symbols.globals(); }

std::shared_ptr<const Program> Code::Decode(const std::string& kernel, Shown shown) const {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Program>& known = programs_[{kernel, shown}];
  if (known != nullptr) return known;
  const std::optional<Definition> definition = state_->symbols.FindKernel(kernel);
  if (!definition) return nullptr;
  Program program = ProgramBuilder(state_->symbols, state_->forms, shown).Build(*definition);
  program.owner = state_;
  return known = std::make_shared<const Program>(std::move(program));
}

}  // namespace cuseam::ptx
