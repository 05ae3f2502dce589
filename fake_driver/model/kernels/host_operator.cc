#include "cuseam/fake_driver/model/kernels/host_operator.h"

#include <utility>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

// Runs `body` as if it were a launch, and then the work that it made ready.
template <class Body>
void AsALaunch(DriverInstance& instance, const std::string& name, const Body& body) {
  Call call(instance, name.c_str(), StreamMode::kLegacy);
  call.SetOrigin({Callee::k_cuLaunchKernel});
  const std::optional<Failure> failure = Attempt([&] { body(call); });
  call.Finish(std::nullopt);
  if (failure) Fail(failure->code, failure->reason);
}

// A framework would make the device current for its kernel. An operator leaves the thread alone.
StreamPtr FindStreamOfDevice(Call& call, CUdevice device, CUstream handle) {
  const Process& process = call.process();
  const Device* current = call.thread().CurrentDevice();
  if (handle != nullptr || (current != nullptr && current->ordinal == device))
    return FindStream(call, handle);
  RequireOrdinal(process, device, CUDA_ERROR_INVALID_DEVICE);
  const ContextPtr& primary = process.contexts.devices[device].primary;
  Require(primary != nullptr, CUDA_ERROR_INVALID_CONTEXT, "the device has no context");
  RequireUsable(*primary);
  return primary->default_stream;
}

}  // namespace

HostOperator::HostOperator(DriverInstance& instance, std::string name, CUdevice device,
                           CUstream stream)
    : instance_(instance), name_(std::move(name)) {
  AsALaunch(instance_, name_, [&](Call& call) {
    stream_ = FindStreamOfDevice(call, device, stream);
    Require(stream_->capture == nullptr, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
            "a graph cannot capture it");
    SubmitAndWait(call, stream_, op::Marker{});
    if (const auto& checker = call.process().checker)
      checker->ReportGap("operators that ran on the host are not checked for races");
  });
  instance_.notices.journal().Append(NoteKind::kHostOperator, name_);
}

std::byte* HostOperator::Borrow(CUdeviceptr address, std::size_t size, bool write) {
  Loan& loan = loans_.emplace_back();
  AsALaunch(instance_, name_, [&](Call& call) {
    // Allocating a result may have queued work on it.
    if (!IsDone(stream_->last)) WaitFor(call, stream_->context, stream_->last);
    Process& process = call.process();
    loan.claim = ClaimOf(RequireRange(process, address, size, write), address, size, write);
    loan.view = process.memory.addresses.Resolve(address, size);
    if (write) NoteWritten(process, loan.view);
  });
  const bool is_held = write && instance_.machine.schedule != ScheduleKind::kEager;
  if (!is_held && loan.view.pieces().size() == 1) return loan.view.pieces().front().bytes.data();
  loan.copy.resize(size);
  View(loan.copy).CopyFrom(0, loan.view, 0, size);
  loan.original = loan.copy;
  return loan.copy.data();
}

void HostOperator::Zero(CUdeviceptr address, std::size_t size) {
  AsALaunch(instance_, name_, [&](Call& call) {
    const Allocation& allocation = RequireRange(call.process(), address, size, true);
    Submit(call, stream_,
           op::Fill{.address = address,
                    .pitch = size,
                    .shape = {size},
                    .value = 0,
                    .element_size = 1,
                    .claim = ClaimOf(allocation, address, size, true)});
  });
}

void HostOperator::End() {
  for (Loan& loan : loans_) {
    if (loan.copy == loan.original) continue;
    AsALaunch(instance_, name_, [&](Call& call) {
      Submit(call, stream_, op::Patch{loan.claim, std::move(loan.original), std::move(loan.copy)});
    });
  }
}

void Run(const op::Patch& patch, Execution& execution) {
  const View target = Redeem(patch.claim, execution);
  for (const View::Piece& piece : target.pieces()) {
    for (std::size_t i = 0, at = piece.position; i < piece.bytes.size(); ++i, ++at) {
      if (patch.after[at] != patch.before[at]) piece.bytes[i] = patch.after[at];
    }
  }
}

}  // namespace cuseam::model
