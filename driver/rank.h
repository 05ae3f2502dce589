#ifndef CUSEAM_DRIVER_RANK_H_
#define CUSEAM_DRIVER_RANK_H_

#include <optional>

namespace cuseam {

// This process's rank, from the variables of torchrun, Open MPI, MPICH, PMIx or Slurm.
std::optional<int> RankFromEnvironment();

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_RANK_H_
