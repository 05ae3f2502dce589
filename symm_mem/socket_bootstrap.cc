#include <charconv>
#include <cstdlib>

#include "cuseam/symm_mem/bootstrap.h"
#include "cuseam/symm_mem/mesh.h"

namespace cuseam {
namespace {

struct Launcher {
  const char* rank;
  const char* size;
  const char* job[3];  // Together they tell jobs on one host apart.
};

// Slurm is last, because the others may run inside one of its tasks.
constexpr Launcher kLaunchers[] = {
    {"RANK", "WORLD_SIZE", {"MASTER_PORT", "MASTER_ADDR", "TORCHELASTIC_RUN_ID"}},
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "PMIX_SERVER_TMPDIR"}},
    {"SLURM_PROCID", "SLURM_NTASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_CLUSTER_NAME"}},
};

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Result<int> NumberIn(const char* name) {
  const std::string text = Variable(name);
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size()) return number;
  return BadArgument(name + (" is '" + text + "', which is not a whole number"));
}

}  // namespace

Result<std::unique_ptr<IBootstrap>> ConnectSocketBootstrap(const std::string& name, int rank,
                                                           int size,
                                                           std::chrono::milliseconds timeout) {
  CUSEAM_ASSIGN_OR_RETURN(std::unique_ptr<symm::Mesh> mesh, symm::Mesh::Listen(name, rank, size));
  CUSEAM_RETURN_IF_ERROR(mesh->Connect(
      [] { return Result<>(); }, Deadline::clock::now() + std::min<std::chrono::milliseconds>(
                                                              timeout, std::chrono::years(1))));
  return mesh;
}

Result<std::unique_ptr<IBootstrap>> ConnectSocketBootstrap(std::chrono::milliseconds timeout) {
  for (const Launcher& launcher : kLaunchers) {
    if (Variable(launcher.rank).empty()) continue;
    CUSEAM_ASSIGN_OR_RETURN(const int rank, NumberIn(launcher.rank));
    CUSEAM_ASSIGN_OR_RETURN(const int size, NumberIn(launcher.size));
    std::string job;
    for (const char* part : launcher.job) job += Variable(part) + "/";
    if (job == "///")
      return BadArgument(launcher.rank + std::string(" is set, but nothing names the job: set ") +
                         launcher.job[0]);
    return ConnectSocketBootstrap(job, rank, size, timeout);
  }
  return BadArgument("no launcher has set RANK, OMPI_COMM_WORLD_RANK or SLURM_PROCID");
}

}  // namespace cuseam
