// Modules and their functions, which belong to a context; and libraries and their kernels, which
// become those in each context that uses them.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_MODULE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_MODULE_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/images/image.h"
#include "cuseam/fake_driver/model/contexts/context.h"

namespace cuseam::model {

// What cuFuncSetAttribute can change, by attribute.
using FunctionSettings = std::map<int, int>;

struct Function {
  // Its PTX, ready to run, or why it cannot.
  struct Decoded {
    std::shared_ptr<const ptx::Program> program;
    std::string obstacle;
  };

  CUfunction handle = nullptr;
  CUmodule module = nullptr;
  ContextPtr context;
  std::shared_ptr<const images::Image> image;
  const images::Kernel* kernel = nullptr;  // In the image.
  FunctionSettings settings;
  std::set<int> set_directly;  // These win over what is set for its kernel, in either order.
  CUfunc_cache cache_config = CU_FUNC_CACHE_PREFER_NONE;
  CUfunc_cache cache_config_of_kernel = CU_FUNC_CACHE_PREFER_NONE;
  CUkernel of_library = nullptr;
  bool is_loaded = false;  // With lazy loading, it is once it has been asked for by name or used.
  std::optional<Decoded> decoded;  // At its first launch.
};

struct Module {
  struct Variable {
    CUdeviceptr address;
    std::size_t size;
    bool managed;
    bool is_borrowed = false;  // From the same library's module in another context.
  };

  CUmodule handle = nullptr;
  ContextPtr context;
  std::shared_ptr<const images::Image> image;
  std::map<std::string, std::shared_ptr<Function>, std::less<>> functions;
  std::map<std::string, Variable, std::less<>> variables;
  std::map<std::string, Variable, std::less<>> variables_of_ptx;  // That its cubin does without.
  std::shared_ptr<const std::vector<std::uint64_t>> globals;      // Null until BindGlobals.
  bool of_library = false;
};

struct LibraryKernel {
  CUkernel handle = nullptr;
  CUlibrary library = nullptr;
  std::string name;
  std::map<CUdevice, FunctionSettings> settings;
  std::map<CUdevice, CUfunc_cache> cache_configs;
};

struct Library {
  CUlibrary handle = nullptr;
  std::string bytes;  // Not looked at until something in them is asked for.
  std::map<CUdevice, std::shared_ptr<const images::Image>> images;
  std::map<std::string, std::shared_ptr<LibraryKernel>, std::less<>> kernels;
  std::map<unsigned long long, CUmodule> modules;  // By context id.
};

// The logs that JIT options ask for. Fails unless the options are valid.
class JitLogs {
 public:
  JitLogs(unsigned count, const CUjit_option* options, void** values);
  void WriteError(const std::string& text) const;

 private:
  char* errors_ = nullptr;
  std::size_t room_ = 0;
  void** length_ = nullptr;
};

struct Linker {
  CUlinkState handle = nullptr;
  const Context* context;
  JitLogs logs;
  std::vector<std::string> inputs;
  std::string output;
  std::optional<Failure> failure;
  std::string unresolved;  // What the inputs so far lack, as the log says it.
};

// Fails a search of `known` for `name`. A name that lacks only its mangling is told so.
template <class Named>
[[noreturn]] void FailToFind(const char* missing, const std::string& name, const Named& known) {
  std::string reason = missing + (" " + internal::Demangle(name));
  for (const auto& [mangled, unused] : known) {
    if (!mangled.starts_with("_Z" + std::to_string(name.size()) + name)) continue;
    reason += ", but there is one whose mangled name is " + mangled;
    break;
  }
  Fail(CUDA_ERROR_NOT_FOUND, std::move(reason));
}

// These fail as the driver does for a bad image or a missing file.
std::string CopyImage(const void* image, bool may_be_wrapper = false);
std::string ReadImageFile(const char* path);
std::shared_ptr<const images::Image> ParseImage(Call& call, const std::string& bytes,
                                                const Device& device,
                                                const JitLogs* logs = nullptr);

// A library's managed variables are those of `sibling`, its module in another context.
std::shared_ptr<Module> LoadModule(Call& call, const ContextPtr& context,
                                   const std::shared_ptr<const images::Image>& image,
                                   const Module* sibling = nullptr);
void UnloadModule(Call& call, const std::shared_ptr<Module>& module);
void DescribeVariable(const Module& module, const char* name, CUdeviceptr* address,
                      std::size_t* size);

void PlaceVariables(Process& process, Module& module, const Module* sibling);
void FreeVariables(Process& process, const Module& module);

// Finds an address for each global of the module's PTX.
void BindGlobals(Process& process, Module& module, const ptx::Code& code);

std::shared_ptr<Function> FindFunction(Call& call, CUfunction handle);

// Also takes a CUkernel, and loads it into the context.
std::shared_ptr<Function> FindFunctionOrKernel(Call& call, CUfunction handle,
                                               const ContextPtr& context);
std::shared_ptr<Function> FindForOccupancy(Call& call, CUfunction handle,
                                           const ContextPtr& context);

// A function's attributes, before or after it has been loaded.
struct FunctionTraits {
  const images::Image& image;
  const images::Kernel& kernel;
  const GpuModel& gpu;
  FunctionSettings& settings;
  CUfunc_cache cache_config = CU_FUNC_CACHE_PREFER_NONE;

  int Get(int attribute) const;
  void Set(int attribute, int value) const;

  // How many blocks one SM holds at once. May be 0.
  int BlocksPerSm(int block_size, std::size_t dynamic_shared) const;
};

inline FunctionTraits TraitsOf(Function& function) {
  CUfunc_cache config = function.cache_config;
  if (config == CU_FUNC_CACHE_PREFER_NONE) config = function.cache_config_of_kernel;
  if (config == CU_FUNC_CACHE_PREFER_NONE) config = function.context->cache_config;
  return {*function.image, *function.kernel, *function.context->device->model, function.settings,
          config};
}

void DescribeParameter(const images::Kernel& kernel, std::size_t index, std::size_t* offset,
                       std::size_t* size);

// For the calls that take a null handle for an invalid value, and not an invalid handle.
void RequireHandle(Call& call, const void* handle);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_MODULE_H_
