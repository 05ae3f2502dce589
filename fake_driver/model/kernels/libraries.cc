#include <algorithm>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

std::shared_ptr<Library> FindLibrary(Call& call, CUlibrary handle) {
  return call.Find(call.process().kernels.libraries, handle, CUDA_ERROR_INVALID_HANDLE);
}

std::shared_ptr<LibraryKernel> FindKernel(Call& call, CUkernel handle) {
  return call.Find(call.process().kernels.of_libraries, handle, CUDA_ERROR_INVALID_HANDLE);
}

const std::shared_ptr<const images::Image>& ImageFor(Call& call, Library& library,
                                                     const Device& device) {
  std::shared_ptr<const images::Image>& image = library.images[device.ordinal];
  if (image == nullptr) image = ParseImage(call, library.bytes, device);
  return image;
}

// For questions that name no device. The library need suit only one of them.
const Device& AnySuitedDevice(Call& call, Library& library) {
  const std::deque<Device>& devices = call.process().contexts.devices;
  for (const Device& device : devices) {
    try {
      ImageFor(call, library, device);
      return device;
    } catch (const Failure&) {
      if (&device == &devices.back()) throw;
    }
  }
  Fail(CUDA_ERROR_NO_DEVICE, "the process sees no device");
}

Library& WithKernels(Call& call, CUlibrary handle) {
  Library& library = *FindLibrary(call, handle);
  if (!library.kernels.empty()) return library;
  for (const images::Kernel& kernel :
       ImageFor(call, library, AnySuitedDevice(call, library))->kernels) {
    const auto made =
        std::make_shared<LibraryKernel>(LibraryKernel{.library = handle, .name = kernel.name});
    if (library.kernels.emplace(kernel.name, made).second)
      call.process().kernels.of_libraries.Add(made);
  }
  return library;
}

// Null if no context has loaded it.
const Module* LoadedModuleOf(Call& call, const Library& library) {
  for (const auto& [context, handle] : library.modules) {
    if (const auto module = call.process().kernels.modules.Find(handle)) return module.get();
  }
  return nullptr;
}

Module& ModuleIn(Call& call, Library& library, const ContextPtr& context) {
  CUmodule& handle = library.modules[context->owner().id];
  if (handle != nullptr) return *call.process().kernels.modules.Find(handle);
  Module& module = *LoadModule(call, context, ImageFor(call, library, *context->device),
                               LoadedModuleOf(call, library));
  module.of_library = true;
  handle = module.handle;
  for (const auto& [name, function] : module.functions) {
    const auto kernel = library.kernels.find(name);
    if (kernel == library.kernels.end()) continue;
    function->of_library = kernel->second->handle;
    function->settings = kernel->second->settings[context->device->ordinal];
    function->cache_config_of_kernel = kernel->second->cache_configs[context->device->ordinal];
  }
  return module;
}

// For what all contexts share.
const Module& AnyModuleOf(Call& call, Library& library) {
  if (const Module* loaded = LoadedModuleOf(call, library)) return *loaded;
  for (const Device& device : call.process().contexts.devices) {
    if (call.thread().context_stack.empty() && device.primary->alive)
      return ModuleIn(call, library, device.primary);
  }
  return ModuleIn(call, library, CurrentContext(call));
}

std::shared_ptr<Function> FunctionIn(Call& call, const LibraryKernel& kernel,
                                     const ContextPtr& context) {
  const auto library = FindLibrary(call, kernel.library);
  const Module& module = ModuleIn(call, *library, context);
  const auto function = module.functions.find(kernel.name);
  Require(function != module.functions.end(), CUDA_ERROR_NOT_FOUND,
          "the library's code for this GPU lacks the kernel");
  function->second->is_loaded = true;
  return function->second;
}

// One for each context on the device that has loaded it.
std::vector<Function*> FunctionsOn(Call& call, const LibraryKernel& kernel, CUdevice device) {
  std::vector<Function*> functions;
  for (const auto& [context, handle] : FindLibrary(call, kernel.library)->modules) {
    const std::shared_ptr<Module> module = call.process().kernels.modules.Find(handle);
    if (module != nullptr && module->context->device->ordinal == device)
      functions.push_back(module->functions.at(kernel.name).get());
  }
  return functions;
}

FunctionTraits TraitsOn(Call& call, LibraryKernel& kernel, const Device& device) {
  const images::Image& image = *ImageFor(call, *FindLibrary(call, kernel.library), device);
  const auto found = std::ranges::find(image.kernels, kernel.name, &images::Kernel::name);
  Require(found != image.kernels.end(), CUDA_ERROR_NOT_FOUND,
          "the library's code for this GPU lacks the kernel");
  return {image, *found, *device.model, kernel.settings[device.ordinal]};
}

void AddLibrary(Call& call, CUlibrary* library, std::string bytes) {
  RequireOutput(library);
  *library = call.process().kernels.libraries.Add(
      std::make_shared<Library>(Library{.bytes = std::move(bytes)}));
  call.Hand(*library);
}

}  // namespace

std::shared_ptr<Function> FindFunctionOrKernel(Call& call, CUfunction handle,
                                               const ContextPtr& context) {
  const auto kernel = call.process().kernels.of_libraries.Find(reinterpret_cast<CUkernel>(handle));
  return kernel != nullptr ? FunctionIn(call, *kernel, context) : FindFunction(call, handle);
}

std::shared_ptr<Function> FindForOccupancy(Call& call, CUfunction handle,
                                           const ContextPtr& context) {
  if (call.process().kernels.of_libraries.Find(reinterpret_cast<CUkernel>(handle)) != nullptr)
    call.Needs(behaviour::kOccupancyOfKernels, CUDA_ERROR_INVALID_HANDLE);
  return FindFunctionOrKernel(call, handle, context);
}

// The library options are hints about memory, which a copy of the image makes moot.
void LibraryLoadData(Call& call, CUlibrary* library, const void* image, CUjit_option* jit_options,
                     void** jit_values, unsigned jit_count, CUlibraryOption* options, void** values,
                     unsigned count) {
  call.process();
  const JitLogs logs(jit_count, jit_options, jit_values);
  Require(count == 0 || (options != nullptr && values != nullptr),
          "the array of library options, or of their values, is null");
  AddLibrary(call, library, CopyImage(image, true));
}

void LibraryLoadFromFile(Call& call, CUlibrary* library, const char* path,
                         CUjit_option* jit_options, void** jit_values, unsigned jit_count,
                         CUlibraryOption* options, void** values, unsigned count) {
  call.process();
  const JitLogs logs(jit_count, jit_options, jit_values);
  Require(count == 0 || (options != nullptr && values != nullptr),
          "the array of library options, or of their values, is null");
  AddLibrary(call, library, ReadImageFile(path));
}

void LibraryUnload(Call& call, CUlibrary library) {
  Process& process = call.process();
  const std::shared_ptr<Library> found = FindLibrary(call, library);
  process.kernels.libraries.Remove(library);
  for (const auto& [name, kernel] : found->kernels)
    process.kernels.of_libraries.Remove(kernel->handle);
  for (const auto& [context, handle] : found->modules) {
    if (const auto module = process.kernels.modules.Find(handle)) UnloadModule(call, module);
  }
}

void LibraryGetKernel(Call& call, CUkernel* kernel, CUlibrary library, const char* name) {
  const Library& found = WithKernels(call, library);
  RequireOutput(kernel);
  Require(name != nullptr, "the name is null");
  const auto entry = found.kernels.find(name);
  if (entry == found.kernels.end()) FailToFind("the library has no kernel", name, found.kernels);
  *kernel = entry->second->handle;
}

void LibraryGetKernelCount(Call& call, unsigned* count, CUlibrary library) {
  const Library& found = WithKernels(call, library);
  RequireOutput(count);
  *count = found.kernels.size();
}

void LibraryEnumerateKernels(Call& call, CUkernel* kernels, unsigned count, CUlibrary library) {
  const Library& found = WithKernels(call, library);
  RequireOutput(kernels);
  for (const auto& [name, kernel] : found.kernels) {
    if (count-- == 0) break;
    *kernels++ = kernel->handle;
  }
}

void LibraryGetModule(Call& call, CUmodule* module, CUlibrary library) {
  RequireOutput(module);
  *module = ModuleIn(call, *FindLibrary(call, library), CurrentContext(call)).handle;
}

void LibraryGetGlobal(Call& call, CUdeviceptr* address, size_t* size, CUlibrary library,
                      const char* name) {
  DescribeVariable(ModuleIn(call, *FindLibrary(call, library), CurrentContext(call)), name, address,
                   size);
}

void LibraryGetManaged(Call& call, CUdeviceptr* address, size_t* size, CUlibrary library,
                       const char* name) {
  const auto found = FindLibrary(call, library);
  const Module& module = AnyModuleOf(call, *found);
  Require(name != nullptr, "the name is null");
  const auto variable = module.variables.find(name);
  if (variable == module.variables.end())
    FailToFind("the library has no variable", name, module.variables);
  Require(variable->second.managed, CUDA_ERROR_NOT_FOUND, "the variable is not managed");
  DescribeVariable(module, name, address, size);
}

void KernelGetFunction(Call& call, CUfunction* function, CUkernel kernel) {
  RequireOutput(function);
  *function = FunctionIn(call, *FindKernel(call, kernel), CurrentContext(call))->handle;
}

void KernelGetLibrary(Call& call, CUlibrary* library, CUkernel kernel) {
  RequireOutput(library);
  *library = FindKernel(call, kernel)->library;
}

void KernelGetName(Call& call, const char** name, CUkernel kernel) {
  RequireOutput(name);
  Require(kernel != nullptr, "the kernel is null");
  *name = FindKernel(call, kernel)->name.c_str();
}

void KernelGetParamInfo(Call& call, CUkernel kernel, size_t index, size_t* offset, size_t* size) {
  RequireHandle(call, kernel);
  LibraryKernel& found = *FindKernel(call, kernel);
  DescribeParameter(TraitsOn(call, found, *CurrentContext(call)->device).kernel, index, offset,
                    size);
}

void KernelGetParamCount(Call& call, CUkernel kernel, size_t* parameters) {
  RequireHandle(call, kernel);
  LibraryKernel& found = *FindKernel(call, kernel);
  RequireOutput(parameters);
  *parameters = TraitsOn(call, found, *CurrentContext(call)->device).kernel.parameters.size();
}

// The driver refuses any name that is not a unified function's.
void LibraryGetUnifiedFunction(Call& call, void** function, CUlibrary library, const char* name) {
  const std::shared_ptr<Library> found = FindLibrary(call, library);
  RequireOutput(function);
  Require(name != nullptr, "the name is null");
  if (found->bytes.find(".unified") != std::string::npos) call.NotModelled("unified functions");
  Fail(CUDA_ERROR_INVALID_VALUE, "the library has no unified function of that name");
}

void KernelGetAttribute(Call& call, int* value, CUfunction_attribute attribute, CUkernel kernel,
                        CUdevice device) {
  RequireOutput(value);
  *value = TraitsOn(call, *FindKernel(call, kernel), FindDevice(call, device)).Get(attribute);
}

void KernelSetAttribute(Call& call, CUfunction_attribute attribute, int value, CUkernel kernel,
                        CUdevice device) {
  LibraryKernel& found = *FindKernel(call, kernel);
  TraitsOn(call, found, FindDevice(call, device)).Set(attribute, value);
  for (Function* function : FunctionsOn(call, found, device)) {
    if (!function->set_directly.contains(attribute)) function->settings[attribute] = value;
  }
}

void KernelSetCacheConfig(Call& call, CUkernel kernel, CUfunc_cache config, CUdevice device) {
  LibraryKernel& found = *FindKernel(call, kernel);
  FindDevice(call, device);
  Require(static_cast<unsigned>(config) <= CU_FUNC_CACHE_PREFER_EQUAL,
          "the cache configuration is unknown");
  found.cache_configs[device] = config;
  for (Function* function : FunctionsOn(call, found, device))
    function->cache_config_of_kernel = config;
}

}  // namespace cuseam::model
