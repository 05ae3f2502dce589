#include "cuseam/symm_mem/launcher.h"

#include <algorithm>

#include "cuseam/driver/check.h"
#include "cuseam/symm_mem/kernels/image.h"
#include "cuseam/symm_mem/kernels/waits.h"

namespace cuseam::symm {

// Stream memory operations. While one waits, the GPU runs other processes.
class Batch {
 public:
  void Write(CUdeviceptr address, std::uint32_t value) {
    auto& write = operations_.emplace_back().writeValue;
    write.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
    write.address = address;
    write.value = value;
  }

  void Write64(CUdeviceptr address, std::uint64_t value) {
    auto& write = operations_.emplace_back().writeValue;
    write.operation = CU_STREAM_MEM_OP_WRITE_VALUE_64;
    write.address = address;
    write.value64 = value;
  }

  // Then it sets the flag to the other of 0 and 1.
  Result<> WaitAndFlip(Watchdog& watchdog, const StreamWait& wanted) {
    CUSEAM_ASSIGN_OR_RETURN(const CUdeviceptr progress, watchdog.Watch(wanted));
    Write(progress, 1);
    auto& wait = operations_.emplace_back().waitValue;
    wait.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
    wait.address = wanted.flag;
    wait.value = wanted.value;
    wait.flags = CU_STREAM_WAIT_VALUE_EQ;
    Write(progress, 0);
    Write(wanted.flag, 1 - wanted.value);
    return {};
  }

  Result<> Submit(IDriver& driver, CUstream stream) {
    constexpr std::size_t kLargestBatch = 255;
    for (std::size_t first = 0; first < operations_.size(); first += kLargestBatch) {
      CUSEAM_CALL_OR_RETURN(driver, StreamBatchMemOp, stream,
                            std::min(kLargestBatch, operations_.size() - first),
                            &operations_[first], 0);
    }
    return {};
  }

 private:
  std::vector<CUstreamBatchMemOpParams> operations_;
};

Result<std::unique_ptr<Launcher>> Launcher::Create(const Survey& survey, Agreement& agreement,
                                                   std::vector<CUdeviceptr> workspaces,
                                                   std::chrono::milliseconds timeout) {
  IDriver& driver = *survey.place.driver;
  std::unique_ptr<Launcher> launcher(new Launcher(survey));
  CUmodule module = nullptr;
  CUSEAM_CALL_OR_RETURN(driver, ModuleLoadData, &module, kKernelImage);
  launcher->module_ = {driver, module};

  // All now: loading one later could wait for a kernel that is waiting for this rank.
  for (const char* name : {"cuseam_sum_f32", "cuseam_sum_bf16", "cuseam_sum_f16", "cuseam_sum_i32",
                           "cuseam_sum_i64", "cuseam_copy", "cuseam_exchange", "cuseam_signal"}) {
    CUSEAM_CALL_OR_RETURN(driver, ModuleGetFunction, &launcher->functions_.emplace_back(), module,
                          name);
  }

  const CUdeviceptr workspace = workspaces[agreement.rank()];
  CUSEAM_ASSIGN_OR_RETURN(
      launcher->watchdog_,
      Watchdog::Start(survey.place, agreement, workspace + offsetof(Workspace, aborted), timeout));
  launcher->waiting_ = {launcher->watchdog_->control(),
                        workspace,
                        static_cast<std::uint64_t>(std::chrono::nanoseconds(timeout).count()),
                        agreement.rank(),
                        agreement.size(),
                        survey.on_one_gpu};
  launcher->workspaces_ = std::move(workspaces);
  return launcher;
}

Result<> Launcher::Run(Kernel kernel, Transfer transfer, std::size_t most_bytes,
                       CUstream stream) const {
  return RunCollective(kernel, transfer.meeting, nullptr, most_bytes, stream);
}

Result<> Launcher::Run(Exchange exchange, std::size_t most_bytes, CUstream stream) const {
  return RunCollective(Kernel::kExchange, exchange.meeting,
                       exchange.has_parts ? exchange.parts : nullptr, most_bytes, stream);
}

Result<> Launcher::RunCollective(Kernel kernel, Meeting& meeting, const Part* parts,
                                 std::size_t most_bytes, CUstream stream) const {
  meeting.waiting = waiting_;
  meeting.has_barriers = !survey_.waits_in_streams;
  std::ranges::copy(workspaces_, meeting.workspaces);
  const unsigned blocks = std::clamp<std::size_t>(
      (most_bytes + 16 * kThreads - 1) / (16 * kThreads), 1, survey_.blocks);
  if (meeting.has_barriers) return Launch(kernel, blocks, kThreads, &meeting, stream);

  Batch greetings;
  for (int peer = 0; peer < waiting_.ranks; ++peer) {
    if (peer != waiting_.rank)
      greetings.Write64(workspaces_[peer] + OffsetOfArrival(0, waiting_.rank),
                        meeting.signature << kCountBits);
    if (parts == nullptr) continue;
    const CUdeviceptr part = workspaces_[peer] + OffsetOfPart(0, waiting_.rank);
    greetings.Write64(part + offsetof(Part, offset), parts[peer].offset);
    greetings.Write64(part + offsetof(Part, size), parts[peer].size);
  }
  CUSEAM_RETURN_IF_ERROR(MeetInStream(0, std::move(greetings), stream));
  CUSEAM_RETURN_IF_ERROR(Launch(kernel, blocks, kThreads, &meeting, stream));
  return MeetInStream(1, {}, stream);
}

Result<> Launcher::Run(Signal signal, std::span<const CUdeviceptr> pads, CUstream stream) const {
  signal.waiting = waiting_;
  if (!survey_.waits_in_streams) return Launch(Kernel::kSignal, 1, waiting_.ranks, &signal, stream);

  const int rank = waiting_.rank;
  Batch batch;
  for (int peer = 0; peer < waiting_.ranks; ++peer) {
    if (!signal.Includes(signal.put_to, peer)) continue;
    CUSEAM_RETURN_IF_ERROR(
        batch.WaitAndFlip(*watchdog_, {pads[peer] + signal.OffsetOfFlag(rank), 0, peer}));
  }
  for (int peer = 0; peer < waiting_.ranks; ++peer) {
    if (!signal.Includes(signal.wait_for, peer)) continue;
    CUSEAM_RETURN_IF_ERROR(
        batch.WaitAndFlip(*watchdog_, {pads[rank] + signal.OffsetOfFlag(peer), 1, peer}));
  }
  return batch.Submit(*survey_.place.driver, stream);
}

Result<> Launcher::Launch(Kernel kernel, unsigned blocks, unsigned threads, void* parameters,
                          CUstream stream) const {
  return CUSEAM_CALL(*survey_.place.driver, LaunchKernel, functions_[static_cast<int>(kernel)],
                     blocks, 1, 1, threads, 1, 1, 0, stream, &parameters, nullptr);
}

// The two turns alternate, so a peer has always reset a flag by the time that it is set again.
// Waiting to see that would cost another switch between processes.
Result<> Launcher::MeetInStream(int turn, Batch batch, CUstream stream) const {
  const auto flag = [&](int owner, int sender) {
    return workspaces_[owner] + offsetof(Workspace, stream_flags) +
           4 * (turn * kMostCollectiveRanks + sender);
  };
  const int rank = waiting_.rank;
  for (int peer = 0; peer < waiting_.ranks; ++peer) {
    if (peer != rank) batch.Write(flag(peer, rank), 1);
  }
  for (int peer = 0; peer < waiting_.ranks; ++peer) {
    if (peer != rank)
      CUSEAM_RETURN_IF_ERROR(batch.WaitAndFlip(*watchdog_, {flag(rank, peer), 1, peer}));
  }
  return batch.Submit(*survey_.place.driver, stream);
}

}  // namespace cuseam::symm
