#include "cuseam/tests/conformance/argument_trials/props.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <sstream>

#include "cuseam/driver/text.h"

namespace cuseam::test {
namespace {

constexpr char kImagePath[] = "tests/kernels/packed.fatbin";
constexpr char kPtxPath[] = "tests/kernels/kernels.ptx";

std::string Contents(const char* path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

const std::string kImage = Contents(kImagePath);
const std::string kPtx = Contents(kPtxPath);

void DoNothing() {}

template <class T, class... Rest>
T Made(CUresult (*make)(T*, Rest...), std::type_identity_t<Rest>... rest) {
  T made{};
  Must(make(&made, rest...));
  return made;
}

}  // namespace

void Must(int result) {
  if (result == 0) return;
  std::fprintf(stderr, "A trial's set-up failed with %d\n", result);
  _exit(1);
}

bool Parameter::is_device() const {
  return (type == "CUdevice" || type == "int") &&
         (name.ends_with("device") || name == "peer" || name == "ordinal");
}

Props::Props(const Library& library, std::string symbol)
    : library_(library), symbol_(std::move(symbol)) {
  Must(cuInit(0));
  static CUcontext primary = Made(cuDevicePrimaryCtxRetain, 0);
  context_ = primary;
  Must(cuCtxSetCurrent(context_));
}

Props::~Props() {
  if (Spoils(symbol_)) return;
  Must(cuCtxSetCurrent(context_));
  if (Is("Capture") && stream_ != nullptr) cuStreamEndCapture(stream_, &graph_);
  Must(cuCtxSynchronize());
}

void Props::LeaveContext() { Must(cuCtxSetCurrent(nullptr)); }

bool Props::Spoils(const std::string& symbol) {
  return std::ranges::any_of(
      internal::Split("PrimaryCtxRe|DeviceReset|ThreadExit|CtxDetach|SetMemPool|SetFlags", '|'),
      [&](const std::string& word) { return symbol.find(word) != std::string::npos; });
}

std::string Props::DriverRelease() {
  const int version = Made(cuDriverGetVersion);
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

bool Props::Is(const char* words) const {
  return std::ranges::any_of(internal::Split(words, '|'), [&](const std::string& word) {
    return symbol_.find(word) != std::string::npos;
  });
}

Argument Props::Valid(const Parameter& parameter) {
  if (const auto handle = Handle(parameter)) return *handle;
  std::string type = parameter.type;
  if (type.starts_with("const ")) type.erase(0, type.find(' ') + 1);
  if (const auto structure = Structure(type)) return *structure;
  if (const auto structure = RuntimeStructure(type)) return *structure;
  if (const auto pointer = Pointer(parameter)) return *pointer;
  return type.ends_with('*') ? Keep(0) : Number(parameter);
}

Argument Props::Number(const Parameter& parameter) const {
  const auto& [type, name] = parameter;
  const bool is_of_pages =
      Is("AddressReserve|AddressFree|MemCreate|MemMap|MemUnmap|MemSetAccess|"
         "HandleForAddressRange|Multicast|Attach");
  if (name == "size") return is_of_pages ? kPage : Is("LinkAddData") ? kPtx.size() + 1 : 16;
  if (name == "count" && Is("Graph|Capture") && !Is("UserObject")) return 0;  // Of dependencies.
  if (name == "value" && type == "size_t") return 2048;
  if (name.ends_with("pitch")) return 512;
  if (name == "width" || name == "length" || name == "block_size") return 32;
  if (name == "element_size" || name == "data_size") return 4;
  if (name == "min_count") return 8;
  if (name == "version") return 12000;
  if (name == "flags" &&
      Is("UserObjectCreate|GreenCtx|MallocManaged|AllocManaged|AttachMem|"
         "IpcOpenMem") &&
      !Is("cudaGreenCtxCreate"))
    return 1;
  if (name.ends_with("count") && name != "jit_count")
    return Is("Library|Link|LoadDataEx|CtxCreate") && !Is("Enumerate") ? 0 : 1;
  if (name.starts_with("grid_") || name.starts_with("block_")) return 1;
  for (const char* one : {"height", "blocks", "references", "levels", "channels", "rank"}) {
    if (name == one) return 1;
  }
  static const std::map<std::string, int> kEnumerators = {
      {"CUarray_format", CU_AD_FORMAT_FLOAT},
      {"CUdevResourceType", CU_DEV_RESOURCE_TYPE_SM},
      {"CUdevice_P2PAttribute", CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED},
      {"CUdevice_attribute", CU_DEVICE_ATTRIBUTE_WARP_SIZE},
      {"CUflushGPUDirectRDMAWritesScope", CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TO_OWNER},
      {"CUfunction_attribute", CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES},
      {"CUgraphMem_attribute", CU_GRAPH_MEM_ATTR_USED_MEM_HIGH},
      {"CUjitInputType", CU_JIT_INPUT_PTX},
      {"CUkernelNodeAttrID", CU_LAUNCH_ATTRIBUTE_PRIORITY},
      {"CUmemAllocationHandleType", CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR},
      {"CUmemAllocationType", CU_MEM_ALLOCATION_TYPE_PINNED},
      {"CUmemPool_attribute", CU_MEMPOOL_ATTR_RELEASE_THRESHOLD},
      {"CUmem_advise", CU_MEM_ADVISE_SET_READ_MOSTLY},
      {"CUmem_range_attribute", CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY},
      {"CUpointer_attribute", CU_POINTER_ATTRIBUTE_SYNC_MEMOPS},
      {"CUstreamAttrID", CU_LAUNCH_ATTRIBUTE_PRIORITY}};
  const auto enumerator = kEnumerators.find(type);
  return enumerator != kEnumerators.end() ? enumerator->second : 0;
}

std::optional<Argument> Props::Pointer(const Parameter& parameter) {
  const auto& [type, name] = parameter;
  if (type == "const char*" && name == "bus_id") {
    char* bus_id = Keep('\0');
    Must(cuDeviceGetPCIBusId(bus_id, sizeof(Room), 0));
    return bus_id;
  }
  if (type == "const char*" && name == "path")
    return Is("Dump|DotPrint") ? "/dev/null" : Is("Link") ? +kPtxPath : +kImagePath;
  if (type == "const char*") {
    return Is("EntryPoint") ? "cuInit"
           : Is("Global")   ? "counter"
           : Is("Managed")  ? "shared_with_host"
                            : "add";
  }
  if (name == "image" && type == "const void*") return kImage.data();
  if (name == "data" && Is("LinkAddData")) return kPtx.data();
  if (name == "kernel" && type == "const void*") return library_.kernel;
  if (name == "symbol") return library_.variable;
  if (name == "arguments") return KernelArguments();
  if (name == "extra" || type == "CUoccupancyB2DSize" || type == "CUctxCreateParams*") return 0;
  if (type == "CUhostFn" || type.ends_with("Callback")) return &DoNothing;
  if (type == "CUdeviceptr*" && Is("Batch")) return Keep(NewAddress());
  if (name == "sizes" || name == "data_sizes") return Keep(std::size_t{4});
  if (type == "void**" && Is("GetAttributes")) return Keep(Keep(0));
  if (name == "size" && Is("DumpToMemory")) return Keep(sizeof(Room));
  if (name == "count" && Is("SplitByCount")) return Keep(1);
  if (type == "CUpointer_attribute*") return Keep(CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
  if (type == "CUmem_range_attribute*") return Keep(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY);
  if ((name == "pointer" || name == "address") && type == "void*") return NewAddress();
  return std::nullopt;
}

std::optional<Argument> Props::Handle(const Parameter& parameter) {
  const auto& [type, name] = parameter;
  if (type == "CUdeviceptr") return name == "hint" ? 0 : NewAddress();
  if (type == "CUstream") return Stream();
  if (type == "CUmodule") return Module();
  if (type == "CUfunction") return Kernel();
  if (type == "CUlibrary") return Code();
  if (type == "CUkernel") return Made(cuLibraryGetKernel, Code(), "add");
  if (type == "CUgreenCtx") return Green();
  if (type == "CUgraphNode") return Node(name);
  if (type == "CUmemoryPool") return NewPool();
  if (type == "CUmemGenericAllocationHandle") return NewMemory();
  if (type == "CUarray") return NewArray();
  if (type == "CUlinkState") return NewLink();
  if (type == "CUdevResourceDesc") return NewPartition();
  if (type == "CUuserObject") {
    CUuserObject object = Made(cuUserObjectCreate, nullptr, [](void*) {}, 2, 1);
    if (Is("GraphRelease")) Must(cuGraphRetainUserObject(Graph(), object, 1, 0));
    return object;
  }
  if (type == "CUcontext") {
    if (Is("cudaExecutionCtx|cudaGraph")) return NewExecutionContext();
    if (!Is("CtxDestroy") && name != "peer") return context_;
    CUcontext other = nullptr;
    Must(cuCtxCreate(&other, nullptr, 0, 0));
    Must(cuCtxPopCurrent(nullptr));
    return other;
  }
  if (type == "CUevent") {
    const unsigned flags = Is("Ipc") ? CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING : 0;
    CUevent event = Made(cuEventCreate, flags);
    Must(cuEventRecord(event, nullptr));
    Must(cuEventSynchronize(event));
    return event;
  }
  if (type == "CUgraph") {
    if (name == "child") return Made(cuGraphCreate, 0);
    if (name == "clone") return Made(cuGraphClone, Graph());
    if (!Is("Capture")) Node("node");
    return Graph();
  }
  if (type == "CUgraphExec") {
    Node("node");
    return Made(cuGraphInstantiateWithFlags, Graph(), 0);
  }
  if (type == "CUmipmappedArray") {
    const CUDA_ARRAY3D_DESCRIPTOR shape = ArrayShape();
    return Made(cuMipmappedArrayCreate, &shape, 2);
  }
  if (type == "CUtexObject" || type == "CUsurfObject") {
    const auto* resource = Structure("CUDA_RESOURCE_DESC*").value_or(0).As<CUDA_RESOURCE_DESC*>();
    return type == "CUsurfObject"
               ? Made(cuSurfObjectCreate, resource)
               : Made(cuTexObjectCreate, resource, Keep(CUDA_TEXTURE_DESC{}), nullptr);
  }
  if (type == "CUlogsCallbackHandle" && Is("cuLogs")) {
    CUlogsCallbackHandle handle = nullptr;
    Must(cuLogsRegisterCallback([](void*, CUlogLevel, char*, size_t) {}, nullptr, &handle));
    return handle;
  }
  return std::nullopt;
}

CUstream Props::Stream() {
  if (stream_ != nullptr) return stream_;
  stream_ = Made(cuStreamCreate, CU_STREAM_NON_BLOCKING);
  if (Is("EndCapture|UpdateCapture"))
    Must(cuStreamBeginCapture(stream_, CU_STREAM_CAPTURE_MODE_GLOBAL));
  return stream_;
}

CUgraph Props::Graph() { return graph_ != nullptr ? graph_ : graph_ = Made(cuGraphCreate, 0); }

CUgraphNode Props::Node(const std::string& name) {
  CUgraphNode& node = nodes_[name == "original" ? "node" : name];
  return node != nullptr ? node : node = NewNode();
}

CUlibrary Props::Code() {
  if (code_ == nullptr)
    code_ = Made(cuLibraryLoadData, kImage.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  return code_;
}

CUmodule Props::Module() {
  return module_ != nullptr ? module_ : module_ = Made(cuModuleLoadData, kImage.data());
}

CUfunction Props::Kernel() { return Made(cuModuleGetFunction, Module(), "add"); }

CUgreenCtx Props::Green() {
  if (green_ == nullptr)
    green_ = Made(cuGreenCtxCreate, NewPartition(), 0, CU_GREEN_CTX_DEFAULT_STREAM);
  return green_;
}

// Null, on a driver that has none.
CUcontext Props::NewExecutionContext() {
  using Create = int(CUcontext*, CUdevResourceDesc, int, unsigned);
  CUcontext context = nullptr;
  reinterpret_cast<Create*>(dlsym(RTLD_DEFAULT, "cudaGreenCtxCreate"))(&context, NewPartition(), 0,
                                                                       0);
  return context;
}

CUdevResourceDesc Props::NewPartition() { return Made(cuDevResourceGenerateDesc, AllSms(), 1); }

CUdevResource* Props::AllSms() {
  CUdevResource* sms = Keep(CUdevResource{});
  Must(cuDeviceGetDevResource(0, sms, CU_DEV_RESOURCE_TYPE_SM));
  return sms;
}

CUlinkState Props::NewLink() {
  CUlinkState link = nullptr;
  Must(cuLinkCreate(0, nullptr, nullptr, &link));
  if (Is("Complete")) Must(cuLinkAddFile(link, CU_JIT_INPUT_PTX, kPtxPath, 0, nullptr, nullptr));
  return link;
}

CUarray Props::NewArray() {
  const CUDA_ARRAY3D_DESCRIPTOR shape = ArrayShape();
  return Made(cuArray3DCreate, &shape);
}

CUmemoryPool Props::NewPool() {
  const CUmemPoolProps properties = PoolProperties();
  CUmemoryPool pool = Made(cuMemPoolCreate, &properties);
  if (Is("ExportPointer"))
    Must(cuMemPoolExportToShareableHandle(Keep(0), pool, properties.handleTypes, 0));
  return pool;
}

CUmemGenericAllocationHandle Props::NewMemory() {
  const CUmemAllocationProp properties = MemoryProperties();
  return Made(cuMemCreate, kPage, &properties, 0);
}

// Of the kind of memory that the function is for.
CUdeviceptr Props::NewAddress() {
  if (Is("Prefetch|Advise|RangeGet|Attach|Discard"))
    return Made(cuMemAllocManaged, kPage, CU_MEM_ATTACH_GLOBAL);
  if (Is("FreeAsync|ExportPointer"))
    return Made(cuMemAllocFromPoolAsync, kPage, NewPool(), nullptr);
  if (Is("FreeHost|HostGet")) return reinterpret_cast<CUdeviceptr>(Made(cuMemAllocHost, kPage));
  if (Is("HostRegister|HostUnregister")) {
    static std::deque<Room> registered;  // They stay so.
    Room* page = &registered.emplace_back();
    if (Is("Unregister")) Must(cuMemHostRegister(page, sizeof *page, 0));
    return reinterpret_cast<CUdeviceptr>(page);
  }
  if (!Is("AddressFree|cuMemMap|cuMemUnmap|cuMemSetAccess|cuMemGetAccess|RetainAllocation")) {
    const CUdeviceptr address = Made(cuMemAlloc, kPage);
    Must(cuMemsetD8(address, 0, kPage));
    Must(cuCtxSynchronize());
    return address;
  }
  const CUdeviceptr address = Made(cuMemAddressReserve, kPage, 0, 0, 0);
  if (!Is("AddressFree|cuMemMap")) Must(cuMemMap(address, kPage, 0, NewMemory(), 0));
  return address;
}

// Both libraries' kernels take an address, and then do nothing with zeros.
void** Props::KernelArguments() {
  return Keep(std::array<void*, 3>{Keep(Made(cuMemAlloc, kPage)), Keep(0), Keep(0)})->data();
}

}  // namespace cuseam::test
