// One process's place on the machine, where its ranks meet those of others.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_PRESENCE_H_
#define CUSEAM_FAKE_DRIVER_NCCL_PRESENCE_H_

#include <cstdint>
#include <memory>

#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/fake_driver/live_machine/notices.h"
#include "cuseam/fake_driver/memory/arena.h"

namespace cuseam::nccl {

// Names a process for as long as it lives, in any PID namespace.
struct ProcessMark {
  std::uint64_t token;
  int pid;  // For messages.
};

// Thread-safe. It needs no GPU. A process has one, and a forked child makes its own.
class Presence {
 public:
  Presence(const model::LiveMachine& machine, model::Notices& notices);

  const model::LiveMachine& machine() const { return machine_; }
  model::Notices& notices() const { return notices_; }
  const std::shared_ptr<model::Arena>& arena() const { return arena_; }

  ProcessMark mark() const;
  bool IsAlive(const ProcessMark& process) const;

 private:
  const model::LiveMachine& machine_;
  model::Notices& notices_;
  std::shared_ptr<model::Arena> arena_;
};

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_PRESENCE_H_
