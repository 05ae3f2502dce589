#include <span>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

Context& FindPeer(Call& call, CUcontext peer) {
  Require(peer != nullptr,
          call.Has(behaviour::kNullPeerIsAnInvalidValue) ? CUDA_ERROR_INVALID_VALUE
                                                         : CUDA_ERROR_INVALID_CONTEXT,
          "the peer context is null");
  Context& context = FindContext(call, peer)->owner();
  Require(context.alive, CUDA_ERROR_INVALID_CONTEXT,
          "the peer context has been destroyed or reset");
  return context;
}

// A link has either no atomics or all that a kernel has.
void DescribeAtomics(unsigned* capabilities, std::span<const CUatomicOperation> operations,
                     const GpuModel* if_native) {
  enum : unsigned {
    kSigned = 1,
    kUnsigned = 2,
    kReduction = 4,
    k32 = 8,
    k64 = 16,
    k128 = 32,
    kVector = 64
  };
  constexpr unsigned kInteger = kSigned | kUnsigned | kReduction | k32 | k64;
  constexpr unsigned kCounter = kUnsigned | kReduction | k32;
  constexpr unsigned kSwap = kSigned | kUnsigned | k32 | k64 | k128;
  constexpr unsigned kFloatSum = kSigned | kReduction | k32 | k64 | kVector;
  // In the order of CUatomicOperation.
  constexpr unsigned kOfEach[] = {kInteger,  kInteger, kInteger, kCounter, kCounter,
                                  kInteger,  kInteger, kInteger, kSwap,    kSwap,
                                  kFloatSum, 0,        0};
  const unsigned of_link = if_native == nullptr                    ? 0
                           : if_native->compute_capability() >= 90 ? ~0U
                                                                   : ~(k128 | kVector);
  for (const CUatomicOperation operation : operations) {
    Require(static_cast<unsigned>(operation) < std::size(kOfEach), "an operation is unknown");
    *capabilities++ = kOfEach[operation] & of_link;
  }
}

void RequireAtomicArrays(const unsigned* capabilities, const CUatomicOperation* operations,
                         unsigned count) {
  Require(capabilities != nullptr && operations != nullptr && count > 0,
          "an array is null, or the count is 0");
}

}  // namespace

void DeviceCanAccessPeer(Call& call, int* can_access, CUdevice device, CUdevice peer) {
  call.process();
  RequireOutput(can_access);
  *can_access = ArePeers(call.machine(), FindDevice(call, device).gpu, FindDevice(call, peer).gpu);
}

void DeviceGetP2PAttribute(Call& call, int* value, CUdevice_P2PAttribute attribute, CUdevice device,
                           CUdevice peer) {
  constexpr int kOnlyPartialNativeAtomics = 5;
  int are_peers = 0;
  DeviceCanAccessPeer(call, value != nullptr ? &are_peers : nullptr, device, peer);
  Require(device != peer, CUDA_ERROR_INVALID_DEVICE, "the two devices are the same");
  switch (static_cast<int>(attribute)) {
    case CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED:
    case CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED:
      *value = are_peers;
      return;
    case CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED:
      *value = are_peers != 0 && IsOnNvSwitch(call.machine(), FindDevice(call, device).gpu);
      return;
    default:
      Require(attribute == CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK ||
                  attribute == kOnlyPartialNativeAtomics,
              "this driver does not know the attribute");
      *value = 0;
  }
}

void DeviceGetHostAtomicCapabilities(Call& call, unsigned* capabilities,
                                     const CUatomicOperation* operations, unsigned count,
                                     CUdevice device) {
  const GpuModel& gpu = *FindDevice(call, device).model;
  RequireAtomicArrays(capabilities, operations, count);
  DescribeAtomics(
      capabilities, {operations, count},
      gpu.Attribute(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED) != 0 ? &gpu : nullptr);
}

void DeviceGetP2PAtomicCapabilities(Call& call, unsigned* capabilities,
                                    const CUatomicOperation* operations, unsigned count,
                                    CUdevice device, CUdevice peer) {
  call.process();
  RequireAtomicArrays(capabilities, operations, count);
  int is_native = 0;
  DeviceGetP2PAttribute(call, &is_native, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, device,
                        peer);
  DescribeAtomics(capabilities, {operations, count},
                  is_native != 0 ? FindDevice(call, device).model : nullptr);
}

void CtxEnablePeerAccess(Call& call, CUcontext peer, unsigned flags) {
  Context& context = CurrentContext(call)->owner();
  RequireNoFlags(flags);
  const Context& other = FindPeer(call, peer);
  Require(ArePeers(call.machine(), context.device->gpu, other.device->gpu),
          CUDA_ERROR_PEER_ACCESS_UNSUPPORTED,
          context.device == other.device ? "the two contexts are on the same device"
                                         : "the two GPUs cannot be peers");
  Require(!context.peers.contains(other.id), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED,
          "access to the peer is already enabled");
  context.peer_links[other.id] = LinkPeers(call.process(), context.device->gpu, other.device->gpu);
  context.peers.insert(other.id);
}

void CtxDisablePeerAccess(Call& call, CUcontext peer) {
  Context& context = CurrentContext(call)->owner();
  const Context& other = FindPeer(call, peer);
  Require(context.peers.erase(other.id) > 0, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED,
          "access to the peer is not enabled");
  context.peer_links.erase(other.id);
  ++call.process().memory.revocations;
}

}  // namespace cuseam::model
