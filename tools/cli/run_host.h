// The launcher's side of a run: the shared file, and the ways to it that abi/run_address.h
// describes.

#ifndef CUSEAM_TOOLS_CLI_RUN_HOST_H_
#define CUSEAM_TOOLS_CLI_RUN_HOST_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/abi/run_address.h"
#include "cuseam/fake_driver/harness/run_record.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"
#include "cuseam/fake_driver/live_machine/trace_spool.h"

namespace cuseam::cli {

// A run's processes wait for Serve, so call it at least this often, and when a socket is readable.
inline constexpr double kServingPeriod = 0.05;

class RunHost {
 public:
  // Takes whole lines of the trace. Empty for no trace.
  using TraceReader = std::function<void(std::string_view)>;

  static Result<std::unique_ptr<RunHost>> Create(const MachineDescription& machine,
                                                 const std::string& core_library,
                                                 TraceReader read_trace);
  RunHost(const RunHost&) = delete;
  RunHost& operator=(const RunHost&) = delete;
  ~RunHost();

  const abi::RunAddress& address() const { return address_; }
  std::vector<int> sockets() const { return {abstract_socket_.get(), socket_on_disk_.get()}; }

  void Serve();

  // Ends the run. A process that starts later is told that it is too late.
  model::RunRecord Finish();

 private:
  RunHost(model::LiveMachine live_machine, internal::Descriptor inherited,
          const std::string& core_library);

  // Whether every process that has called the driver ends soon.
  bool AwaitStragglers();

  model::LiveMachine live_machine_;
  internal::Descriptor inherited_;
  abi::RunAddress address_;
  abi::RunFlags flags_;
  internal::Descriptor abstract_socket_;
  internal::Descriptor socket_on_disk_;
  std::optional<model::TraceSpool> trace_;
  TraceReader read_trace_;
};

}  // namespace cuseam::cli

#endif  // CUSEAM_TOOLS_CLI_RUN_HOST_H_
