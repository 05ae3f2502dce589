#include "cuseam/driver/rank.h"

#include <climits>
#include <cstdlib>

#include "cuseam/driver/text.h"

namespace cuseam {

// Slurm's comes late, because the other launchers may run inside one of its tasks.
std::optional<int> RankFromEnvironment() {
  for (const char* name :
       {"RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID", "LOCAL_RANK"}) {
    const char* text = std::getenv(name);
    const auto rank = internal::ParseCount(text != nullptr ? text : "");
    if (rank && *rank <= INT_MAX) return static_cast<int>(*rank);
  }
  return std::nullopt;
}

}  // namespace cuseam
