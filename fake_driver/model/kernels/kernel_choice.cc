#include "cuseam/fake_driver/model/kernels/kernel_choice.h"

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/base/standard_error.h"

namespace cuseam::model {
namespace {

std::string WhyThereIsNoPtx(const images::Image& image) {
  const std::string own = std::to_string(image.binary_architecture);
  const std::string cure = "Compile it with -gencode arch=compute_" + own + ",code=compute_" + own +
                           " too, or with -lineinfo";
  if (!image.source.units.empty() || !image.source.other_architecture)
    return "it has no PTX, and the fake cannot run machine code. " + cure;
  return "its only PTX is for compute_" + std::to_string(*image.source.other_architecture) +
         ". Choose such a GPU with --gpus. " + cure;
}

Function::Decoded Decode(const images::Image& image, const std::string& kernel, ptx::Shown shown) {
  Function::Decoded decoded;
  const std::optional<Failure> failure =
      Attempt([&] { decoded.program = image.source.Read().Decode(kernel, shown); });
  if (failure) {
    decoded.obstacle = failure->code == CUDA_ERROR_NOT_SUPPORTED
                           ? failure->reason
                           : "its PTX cannot be read: " + failure->reason;
  } else if (decoded.program == nullptr) {
    decoded.obstacle = WhyThereIsNoPtx(image);
  }
  return decoded;
}

}  // namespace

bool DecodeIfNeeded(Call& call, Function& function) {
  Process& process = call.process();
  const std::string& name = function.kernel->name;
  if (function.decoded || !process.machine.RunsPtx() || FindStandIn(process, name) != nullptr)
    return false;
  Function::Decoded decoded;
  {
    const Unlocked unlocked(call.lock());
    decoded = Decode(*function.image, name,
                     process.checker ? process.checker->shown() : ptx::Shown::kNone);
  }
  const std::optional<int> other = function.image->source.other_architecture;
  if (decoded.program != nullptr && other &&
      !std::exchange(process.kernels.has_told_of_other_ptx, true)) {
    Say("warning: " + internal::Demangle(name) + " runs from PTX for compute_" +
        std::to_string(*other) + ", where a GPU would run code for sm_" +
        std::to_string(function.image->binary_architecture) +
        ". They differ wherever the source tests __CUDA_ARCH__");
  }
  function.decoded = std::move(decoded);
  return true;
}

void ChooseWhatRuns(Process& process, op::Launch& launch) {
  const Function& function = *launch.function;
  const std::string& name = function.kernel->name;
  launch.stand_in = FindStandIn(process, name);
  if (launch.stand_in != nullptr) return;
  if (function.decoded && function.decoded->program != nullptr) {
    Module& module = *process.kernels.modules.Find(function.module);
    if (module.globals == nullptr) BindGlobals(process, module, function.image->source.Read());
    launch.program = function.decoded->program;
    launch.globals = module.globals;
    return;
  }
  if (process.machine.kernels == KernelPolicy::kSkip ||
      process.machine.kernels == KernelPolicy::kRunOrSkip)
    return;
  const std::string problem = function.decoded ? "cannot run: " + function.decoded->obstacle
                                               : "has no stand-in, and --kernels fail runs no PTX";
  process.notices.Tell(NoteKind::kKernelMissing, name,
                       problem + ". A stand-in, given to --stand-ins, needs the name " + name);
  Fail(CUDA_ERROR_NOT_SUPPORTED, "kernel " + internal::Demangle(name) + " " + problem);
}

}  // namespace cuseam::model
