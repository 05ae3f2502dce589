// What can be queued, as plain data. Each has been checked, and knows of no stream or graph, so the
// same value runs once on a stream or at each launch of a graph.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_WORK_OPERATIONS_H_
#define CUSEAM_FAKE_DRIVER_MODEL_WORK_OPERATIONS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/images/image.h"
#include "cuseam/fake_driver/model/allocations/allocation.h"
#include "cuseam/fake_driver/model/work/claim.h"
#include "cuseam/fake_driver/model/work/launch_attributes.h"
#include "cuseam/fake_driver/stand_in_abi.h"

namespace cuseam::model {

struct Condition;
struct Event;
struct Function;
struct TiledRegion;
class Tiles;

using StandIn = std::function<void(const CuseamLaunch&)>;

// Slices of rows of bytes. A plain range is one row.
struct Shape {
  std::size_t width;
  std::size_t height = 1;
  std::size_t depth = 1;  // Only a copy has more.

  bool empty() const { return width == 0 || height == 0 || depth == 0; }

  // From the first byte of the first row to the last byte of the last.
  std::size_t Extent(std::size_t pitch, std::size_t slice_pitch = 0) const {
    return CheckedSize(depth - 1, slice_pitch, CheckedSize(height - 1, pitch, width));
  }

  // A smaller transfer is done before anyone could look, as on a fast GPU.
  bool is_large() const { return width * height * depth > kMiB; }
};

namespace op {

// It only takes its place in the order.
struct Marker {
  CUevent awaited_event = nullptr;  // For the message, should it hang.
};

struct Copy {
  enum class Memory { kDevice, kManaged, kPinned, kPageable };
  struct End {
    Memory memory;
    Claim claim;  // Of pageable memory, only the range.
    std::size_t pitch;
    std::size_t slice_pitch;
    bool is_array = false;
    std::shared_ptr<const TiledRegion> tiled;  // If set, it takes the place of the claim's range.
  };

  End to;
  End from;
  Shape shape;
  std::shared_ptr<std::vector<std::byte>> staged;  // If set, it is read in place of `from`.
  std::shared_ptr<const CUDA_MEMCPY3D> described;  // Of a copy that can be a node: its parameters.
};

struct Fill {
  CUdeviceptr address;
  std::size_t pitch;
  Shape shape;
  std::uint32_t value;
  std::size_t element_size;
  std::optional<Claim> claim;  // A capture may hold a fill with none, and cannot be instantiated.
};

// Writes of words, and waits for them, in order.
struct WordBatch {
  struct Word {
    bool waits;
    std::size_t width;  // 0 for a barrier.
    CUdeviceptr address;
    std::uint64_t value;
    unsigned flags;
    Claim claim;
  };

  std::vector<Word> words;
};

struct HostFunction {
  CUhostFn function;
  void* data;
  unsigned sync_mode = 0;  // Only whether the driver's thread sleeps or spins.
};

// Unlike all other work, it runs in a context that has faulted.
struct Callback {
  CUstreamCallback function;
  CUstream stream;
  void* data;
};

struct Launch {
  std::shared_ptr<Function> function;
  images::Extent grid;
  images::Extent block;
  unsigned dynamic_shared;
  LaunchAttributes attributes;
  std::optional<images::Extent> cluster;  // The attributes', or the function's.
  unsigned blocks_per_sm;
  std::vector<std::byte> arguments;
  bool came_packed;  // In a buffer, and not one by one.

  // With neither a stand-in nor a program, the kernel is skipped.
  std::shared_ptr<const StandIn> stand_in;
  std::shared_ptr<const ptx::Program> program;
  std::shared_ptr<const std::vector<std::uint64_t>> globals;  // Of the program.
};

// The moment at which pooled memory, whose address is known already, becomes usable.
struct Allocate {
  struct Request {
    CUmemPoolProps properties;
    std::vector<CUmemAccessDesc> grants;
  };

  CUdeviceptr address;
  std::size_t size;
  Poison poison;

  // Null unless the memory is a graph's.
  std::shared_ptr<bool> is_allocated_now;
  std::shared_ptr<const Request> request;
};

// Maps or unmaps parts of arrays, in order. It is never a node.
struct MapTiles {
  struct Run {
    std::uint64_t first;
    std::size_t count;
  };
  struct Change {
    std::shared_ptr<Tiles> tiles;
    std::vector<Run> runs;
    std::shared_ptr<Storage> pool;  // Null to unmap.
    std::size_t offset = 0;
  };

  std::vector<Change> changes;
};

// Writes the bytes that a host operator changed, and leaves the rest to other streams. It is never
// a node.
struct Patch {
  Claim claim;
  std::vector<std::byte> before;
  std::vector<std::byte> after;
};

// On a stream, a free is a Marker unless races are checked.
struct Free {
  CUdeviceptr address;
  std::size_t size;
  std::shared_ptr<bool> is_allocated_now;  // Null unless it is a node.
};

// The rest are only ever nodes.
struct RecordEvent {
  std::shared_ptr<Event> event;
};

struct AwaitEvent {
  std::shared_ptr<Event> event;
};

// The graphs of these two are their node's.
struct ChildGraph {};

struct Conditional {
  enum class Type : unsigned { kIf, kWhile, kSwitch };

  std::shared_ptr<Condition> condition;
  Type type;
};

}  // namespace op

using Operation =
    std::variant<op::Marker, op::Copy, op::Fill, op::WordBatch, op::HostFunction, op::Callback,
                 op::Launch, op::Allocate, op::MapTiles, op::Patch, op::Free, op::RecordEvent,
                 op::AwaitEvent, op::ChildGraph, op::Conditional>;

// For std::visit.
template <class... Cases>
struct OneOf : Cases... {
  using Cases::operator()...;
};

template <class... Cases>
OneOf(Cases...) -> OneOf<Cases...>;

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_WORK_OPERATIONS_H_
