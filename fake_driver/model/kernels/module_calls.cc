#include <cstdlib>
#include <string_view>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/streams/waiting.h"

namespace cuseam::model {
namespace {

std::shared_ptr<Module> FindModule(Call& call, CUmodule handle) {
  return call.Find(call.process().kernels.modules, handle, CUDA_ERROR_INVALID_HANDLE);
}

void Load(Call& call, CUmodule* module, const std::string& bytes, const JitLogs* logs = nullptr) {
  const ContextPtr context = CurrentContext(call);
  RequireOutput(module);
  *module = LoadModule(call, context, ParseImage(call, bytes, *context->device, logs))->handle;
  call.Hand(*module);
}

}  // namespace

std::shared_ptr<Module> LoadModule(Call& call, const ContextPtr& context,
                                   const std::shared_ptr<const images::Image>& image,
                                   const Module* sibling) {
  Process& process = call.process();
  const auto module = std::make_shared<Module>(Module{.context = OwnerOf(context), .image = image});
  try {
    PlaceVariables(process, *module, sibling);
  } catch (const Failure&) {
    FreeVariables(process, *module);
    throw;
  }
  process.kernels.modules.Add(module);
  for (const images::Kernel& kernel : image->kernels) {
    const auto function = std::make_shared<Function>(Function{
        .module = module->handle, .context = module->context, .image = image, .kernel = &kernel});
    if (module->functions.emplace(kernel.name, function).second)
      process.kernels.functions.Add(function);
  }
  return module;
}

void UnloadModule(Call& call, const std::shared_ptr<Module>& module) {
  Process& process = call.process();
  Await(call, process.scheduler.Add(OutstandingWork(process, *module->context)));
  if (process.kernels.modules.Find(module->handle) == nullptr)
    return;  // Its context went meanwhile.
  process.kernels.modules.Remove(module->handle);
  for (const auto& [name, function] : module->functions)
    process.kernels.functions.Remove(function->handle);
  FreeVariables(process, *module);
}

void DescribeVariable(const Module& module, const char* name, CUdeviceptr* address, size_t* size) {
  Require(name != nullptr, "the name is null");
  Require(address != nullptr || size != nullptr, "the pointers for both results are null");
  Require(!module.functions.contains(name), "the name is that of a kernel, not a variable");
  const auto variable = module.variables.find(name);
  if (variable == module.variables.end())
    FailToFind("there is no variable", name, module.variables);
  SetIfWanted(address, variable->second.address);
  SetIfWanted(size, variable->second.size);
}

void ModuleLoad(Call& call, CUmodule* module, const char* path) {
  CurrentContext(call);
  Load(call, module, ReadImageFile(path));
}

void ModuleLoadData(Call& call, CUmodule* module, const void* image) {
  ModuleLoadDataEx(call, module, image, 0, nullptr, nullptr);
}

void ModuleLoadFatBinary(Call& call, CUmodule* module, const void* image) {
  ModuleLoadData(call, module, image);
}

void ModuleLoadDataEx(Call& call, CUmodule* module, const void* image, unsigned count,
                      CUjit_option* options, void** values) {
  CurrentContext(call);
  const JitLogs logs(count, options, values);
  Load(call, module, CopyImage(image), &logs);
}

void ModuleUnload(Call& call, CUmodule module) {
  const std::shared_ptr<Module> found = FindModule(call, module);
  Require(!found->of_library, CUDA_ERROR_NOT_PERMITTED,
          "the module belongs to a library, and goes with it");
  UnloadModule(call, found);
}

void ModuleGetFunction(Call& call, CUfunction* function, CUmodule module, const char* name) {
  const std::shared_ptr<Module> found = FindModule(call, module);
  RequireOutput(function);
  Require(name != nullptr && *name != '\0', "the name is null or empty");
  const auto entry = found->functions.find(name);
  if (entry == found->functions.end())
    FailToFind("the module has no kernel", name, found->functions);
  entry->second->is_loaded = true;
  *function = entry->second->handle;
}

void ModuleGetFunctionCount(Call& call, unsigned* count, CUmodule module) {
  if (call.Has(behaviour::kNullCodeIsAnInvalidValue)) RequireHandle(call, module);
  const std::shared_ptr<Module> found = FindModule(call, module);
  RequireOutput(count);
  *count = found->functions.size();
}

void ModuleEnumerateFunctions(Call& call, CUfunction* functions, unsigned count, CUmodule module) {
  if (call.Has(behaviour::kNullCodeIsAnInvalidValue)) RequireHandle(call, module);
  const std::shared_ptr<Module> found = FindModule(call, module);
  RequireOutput(functions);
  for (const auto& [name, function] : found->functions) {
    if (count-- == 0) break;
    *functions++ = function->handle;
  }
}

void ModuleGetGlobal(Call& call, CUdeviceptr* address, size_t* size, CUmodule module,
                     const char* name) {
  DescribeVariable(*FindModule(call, module), name, address, size);
}

void ModuleGetLoadingMode(Call& call, CUmoduleLoadingMode* mode) {
  call.process();
  RequireOutput(mode);
  const char* setting = std::getenv("CUDA_MODULE_LOADING");
  const bool lazy = setting != nullptr ? std::string_view(setting) == "LAZY"
                                       : call.Has(behaviour::kLazyLoadingByDefault);
  *mode = lazy ? CU_MODULE_LAZY_LOADING : CU_MODULE_EAGER_LOADING;
}

}  // namespace cuseam::model
