// Starts a process for each rank, on GPU rank modulo the GPU count, and checks an all-reduce:
//
//   all_reduce --ranks 8

#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <iostream>
#include <random>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/symm_mem/collectives.h"
#include "cuseam/symm_mem/group.h"

namespace {

using cuseam::Result;

constexpr std::size_t kCount = 16384;

float Pattern(std::size_t index) { return static_cast<float>(index % 251); }

Result<> Run(const std::string& job, int rank, int ranks) {
  CUSEAM_ASSIGN_OR_RETURN(auto bootstrap, cuseam::ConnectSocketBootstrap(job, rank, ranks));
  CUSEAM_ASSIGN_OR_RETURN(const auto driver, cuseam::RealDriver::Open());
  int gpus = 0;
  CUSEAM_RETURN_IF_ERROR(cuseam::Initialize(*driver));
  CUSEAM_CALL_OR_RETURN(*driver, DeviceGetCount, &gpus);
  CUSEAM_ASSIGN_OR_RETURN(const auto primary, cuseam::PrimaryContext::Retain(*driver, rank % gpus));
  CUSEAM_ASSIGN_OR_RETURN(const auto scope, cuseam::ScopedContext::Enter(*driver, primary.get()));

  std::vector<float> values(kCount);
  const std::size_t bytes = kCount * sizeof(float);
  for (std::size_t i = 0; i < kCount; ++i) values[i] = Pattern(i) * static_cast<float>(rank + 1);

  CUSEAM_ASSIGN_OR_RETURN(const auto group,
                          cuseam::SymmetricGroup::Create(*driver, std::move(bootstrap)));
  CUSEAM_ASSIGN_OR_RETURN(const auto buffer, group.Allocate(bytes));
  CUSEAM_ASSIGN_OR_RETURN(const auto memory, group.Rendezvous(buffer));
  CUSEAM_CALL_OR_RETURN(*driver, MemcpyHtoD, buffer.address(), values.data(), bytes);
  CUSEAM_ASSIGN_OR_RETURN(
      const auto algorithm,
      cuseam::AllReduce(memory, memory, kCount, cuseam::DataType::kFloat32, nullptr));
  CUSEAM_RETURN_IF_ERROR(group.Synchronize(nullptr));

  CUSEAM_CALL_OR_RETURN(*driver, MemcpyDtoH, values.data(), buffer.address(), bytes);
  const int weights = ranks * (ranks + 1) / 2;
  for (std::size_t i = 0; i < kCount; ++i) {
    if (values[i] != Pattern(i) * static_cast<float>(weights)) {
      return tl::unexpected(cuseam::Error{.message = "element " + std::to_string(i) + " is wrong"});
    }
  }
  if (rank == 0) std::cout << "algorithm: " << cuseam::NameOf(algorithm) << "\n";
  return {};
}

// 0 unless the arguments are valid.
int ParseRanks(const std::vector<std::string>& arguments) {
  if (arguments.empty()) return 2;
  if (arguments.size() != 2 || arguments[0] != "--ranks") return 0;
  int ranks = 0;
  const char* last = arguments[1].data() + arguments[1].size();
  return std::from_chars(arguments[1].data(), last, ranks).ptr == last && ranks <= 8 ? ranks : 0;
}

}  // namespace

int main(int argc, char** argv) try {
  const int ranks = ParseRanks({argv + 1, argv + argc});
  if (ranks < 1) {
    std::cerr << "usage: all_reduce --ranks N   with N from 1 to 8\n";
    return 2;
  }

  // Before anything has called cuInit.
  const std::string job = "all_reduce/" + std::to_string(std::random_device()());
  for (int rank = 0; rank < ranks; ++rank) {
    if (fork() != 0) continue;
    setenv("RANK", std::to_string(rank).c_str(), 1);
    const Result<> result = Run(job, rank, ranks);
    if (result) return 0;
    std::cerr << "[" + std::to_string(rank) + "] " + result.error().message + "\n";
    return cuseam::IsUnavailable(result.error()) ? 77 : 1;
  }

  int passed = 0;
  int skipped = 0;
  for (int status = 0; wait(&status) > 0;) {
    passed += static_cast<int>(status == 0);
    skipped += static_cast<int>(WIFEXITED(status) && WEXITSTATUS(status) == 77);
  }
  return passed == ranks ? 0 : skipped == ranks ? 77 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
