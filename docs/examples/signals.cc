// Two ranks, as threads, signal between the host's calls and a kernel of their own:
//
//   signals --cuda signals.fatbin      from signals.cu
//   signals --triton signals.ptx       from signals_triton.py

#include <future>
#include <iostream>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/green_context/partition.h"
#include "cuseam/symm_mem/device.h"
#include "cuseam/symm_mem/group.h"

namespace {

using cuseam::Area;
using cuseam::IDriver;
using cuseam::Result;

constexpr int kRanks = 2;
constexpr unsigned kCount = 128;
constexpr unsigned kReady = 0;  // Channels.
constexpr unsigned kRead = 1;

struct Image {
  bool is_tritons;
  const char* path;
};

Result<> Launch(IDriver& driver, CUfunction kernel, bool is_tritons, cuseam::SymmetricView view,
                CUdeviceptr sums, CUstream stream) {
  CUdeviceptr no_scratch = 0;  // Triton adds two parameters.
  void* for_cuda[] = {&view, &sums};
  void* for_triton[] = {&view.buffers, &view.pads,  &view.rank, &view.ranks,
                        &sums,         &no_scratch, &no_scratch};
  return CUSEAM_CALL(driver, LaunchKernel, kernel, 1, 1, 1, kCount, 1, 1, 1024, stream,
                     is_tritons ? for_triton : for_cuda, nullptr);
}

// The sum that this rank's kernel gives for its last word.
Result<unsigned> RunRank(IDriver& driver, CUcontext context,
                         std::unique_ptr<cuseam::IBootstrap> bootstrap, Image image) {
  CUSEAM_ASSIGN_OR_RETURN(const auto scope, cuseam::ScopedContext::Enter(driver, context));

  // Before the group forms, since loading may wait for a peer's kernel on the same GPU.
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CUSEAM_CALL_OR_RETURN(driver, ModuleLoad, &module, image.path);
  const cuseam::OwnedModule owned_module(driver, module);
  CUSEAM_CALL_OR_RETURN(driver, ModuleGetFunction, &kernel, module, "add_previous");
  CUSEAM_ASSIGN_OR_RETURN(const auto owned_stream, cuseam::CreateStream(driver));
  CUSEAM_ASSIGN_OR_RETURN(const auto sums,
                          cuseam::AllocateDeviceMemory(driver, sizeof(unsigned) * kCount));
  CUstream stream = owned_stream.get();

  CUSEAM_ASSIGN_OR_RETURN(const auto group,
                          cuseam::SymmetricGroup::Create(driver, std::move(bootstrap)));
  CUSEAM_ASSIGN_OR_RETURN(const auto buffer, group.Allocate(sizeof(unsigned) * kCount));
  CUSEAM_ASSIGN_OR_RETURN(const auto memory, group.Rendezvous(buffer));
  const int rank = group.rank();
  const int next = (rank + 1) % kRanks;

  // The flag is known to be 0, so a plain write can put the signal.
  const std::size_t flag = sizeof(unsigned) * (kReady * kRanks + rank);
  CUSEAM_RETURN_IF_ERROR(memory.Memset32(Area::kBuffer, rank, 0, 10 + rank, kCount, stream));
  CUSEAM_RETURN_IF_ERROR(memory.StreamWriteValue32(Area::kPad, next, flag, 1, stream));
  CUSEAM_RETURN_IF_ERROR(
      Launch(driver, kernel, image.is_tritons, memory.ForKernels(), sums.get(), stream));
  CUSEAM_RETURN_IF_ERROR(memory.WaitSignal(next, kRead, stream));
  CUSEAM_RETURN_IF_ERROR(memory.Memset32(Area::kBuffer, rank, 0, 0, kCount, stream));
  CUSEAM_RETURN_IF_ERROR(memory.Barrier(kRead + 1, stream));
  CUSEAM_RETURN_IF_ERROR(group.Synchronize(stream));

  unsigned last = 0;
  CUSEAM_CALL_OR_RETURN(driver, MemcpyDtoH, &last, sums.get() + sizeof last * (kCount - 1),
                        sizeof last);
  return last;
}

// Each rank has a GPU, or else half of the only one.
Result<> Run(Image image) {
  CUSEAM_ASSIGN_OR_RETURN(const auto driver, cuseam::RealDriver::Open());
  int gpus = 0;
  CUSEAM_RETURN_IF_ERROR(cuseam::Initialize(*driver));
  CUSEAM_CALL_OR_RETURN(*driver, DeviceGetCount, &gpus);
  cuseam::Partition halves;
  if (gpus < kRanks) {
    CUSEAM_ASSIGN_OR_RETURN(halves, cuseam::PartitionEqually({*driver, 0}, kRanks));
  }
  std::vector<cuseam::PrimaryContext> primaries;
  for (int rank = 0; rank < kRanks; ++rank) {
    CUSEAM_ASSIGN_OR_RETURN(auto primary, cuseam::PrimaryContext::Retain(*driver, rank % gpus));
    primaries.push_back(std::move(primary));
  }

  std::vector<std::future<Result<unsigned>>> ranks;
  for (auto& bootstrap : cuseam::MakeInProcessBootstraps(kRanks)) {
    const int rank = bootstrap->rank();
    CUcontext context = gpus < kRanks ? halves.parts[rank].context() : primaries[rank].get();
    ranks.push_back(std::async(std::launch::async, RunRank, std::ref(*driver), context,
                               std::move(bootstrap), image));
  }
  for (auto& rank : ranks) {
    CUSEAM_ASSIGN_OR_RETURN(const unsigned sum, rank.get());
    std::cout << "sum: " << sum << "\n";
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string kind = argc == 3 ? argv[1] : "";
  if (kind != "--cuda" && kind != "--triton") {
    std::cerr << "usage: signals --cuda|--triton FILE\n";
    return 2;
  }
  const Result<> result = Run({kind == "--triton", argv[2]});
  if (result) return 0;
  std::cerr << result.error().message << "\n";
  return cuseam::IsUnavailable(result.error()) ? 77 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
