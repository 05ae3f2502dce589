#ifndef CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_MULTICAST_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_MULTICAST_H_

#include <cstddef>
#include <memory>

#include "cuseam/fake_driver/memory/storage.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

// One process's hold on a multicast object. It has no bytes of its own: a view of it is a view of
// the memory that each member has bound there.
class Multicast : public Storage {
 public:
  static std::shared_ptr<Multicast> Create(const std::shared_ptr<Arena>& arena, unsigned members,
                                           std::size_t size);

  // `record` is the shared state of an object that exists.
  Multicast(std::shared_ptr<Arena> arena, std::shared_ptr<SharedStorage> record);

  SharedId id() const;
  bool HasMember(int gpu) const;
  void AddMember(int gpu);

  // Blocks, as the driver does, until it counts as a hang.
  void WaitForAllMembers(Call& call) const;

  // The first binding takes one of the machine's `slots`. A binding ends with its memory.
  void Bind(std::size_t offset, SharedStorage& memory, std::size_t memory_offset, std::size_t size,
            std::size_t slots);
  void Unbind(int gpu, std::size_t offset, std::size_t size);

  void AppendTo(View& view, std::size_t offset, std::size_t size) const override;

 private:
  struct Binding;
  struct State;

  State& state() const;
  void ForgetDeadBindings();

  std::shared_ptr<Arena> arena_;
  std::shared_ptr<SharedStorage> record_;
  std::shared_ptr<SharedStorage> slot_;
};

// A handle that can be mapped, exported and released as memory can.
CUmemGenericAllocationHandle AddMulticastHandle(Process& process,
                                                std::shared_ptr<Multicast> multicast,
                                                unsigned long long handle_types);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ALLOCATIONS_MULTICAST_H_
