// Valid arguments for any function of the driver or the runtime, chosen by its parameters' types
// and names.

#ifndef CUSEAM_TESTS_CONFORMANCE_ARGUMENT_TRIALS_PROPS_H_
#define CUSEAM_TESTS_CONFORMANCE_ARGUMENT_TRIALS_PROPS_H_

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/tests/conformance/argument_trials/trials.h"

namespace cuseam::test {

// Ends the process, unless the result is 0.
void Must(int result);

struct Parameter {
  std::string type;
  std::string name;

  bool is_device() const;
  bool is_flags() const { return name.ends_with("flags") && !type.ends_with('*'); }
};

// What one call needs, made afresh in the primary context, which becomes current.
class Props {
 public:
  Props(const Library& library, std::string symbol);
  Props(const Props&) = delete;
  Props& operator=(const Props&) = delete;
  ~Props();

  // What has no rule is 0, or points to zeros.
  Argument Valid(const Parameter& parameter);

  static void LeaveContext();
  static std::string DriverRelease();

  // Whether a call of the function leaves its process unfit for the next.
  static bool Spoils(const std::string& symbol);

 private:
  // Whether the function's name has any of the words, which bars separate.
  bool Is(const char* words) const;

  std::optional<Argument> Handle(const Parameter& parameter);
  std::optional<Argument> Structure(const std::string& type);
  std::optional<Argument> RuntimeStructure(const std::string& type);
  std::optional<Argument> Pointer(const Parameter& parameter);
  Argument Number(const Parameter& parameter) const;

  // Each gives the same thing when it is asked again.
  CUstream Stream();
  CUgraph Graph();
  CUgraphNode Node(const std::string& name);
  CUlibrary Code();
  CUmodule Module();
  CUfunction Kernel();
  CUgreenCtx Green();

  CUdeviceptr NewAddress();
  CUmemGenericAllocationHandle NewMemory();
  CUmemoryPool NewPool();
  CUarray NewArray();
  CUgraphNode NewNode();
  CUlinkState NewLink();
  CUcontext NewExecutionContext();
  CUdevResourceDesc NewPartition();

  CUdevResource* AllSms();
  void** KernelArguments();
  CUDA_KERNEL_NODE_PARAMS KernelNode();
  CUDA_ARRAY3D_DESCRIPTOR ArrayShape() const;
  static CUmemPoolProps PoolProperties();
  static CUmemAllocationProp MemoryProperties();

  // A copy that lasts as long as the call, with zeros after it.
  template <class T>
  T* Keep(const T& value) {
    return new (kept_.emplace_back().bytes) T(value);
  }

  struct alignas(64) Room {
    std::byte bytes[4096];
  };

  static constexpr std::size_t kPage = 2 << 20;  // Of a GPU.

  const Library& library_;
  const std::string symbol_;
  CUcontext context_ = nullptr;
  CUstream stream_ = nullptr;
  CUgraph graph_ = nullptr;
  std::map<std::string, CUgraphNode> nodes_;
  CUlibrary code_ = nullptr;
  CUmodule module_ = nullptr;
  CUgreenCtx green_ = nullptr;
  std::deque<Room> kept_;
};

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_CONFORMANCE_ARGUMENT_TRIALS_PROPS_H_
