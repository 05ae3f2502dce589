// Internal: what the ranks have, and so what the group can do.

#ifndef CUSEAM_SYMM_MEM_SURVEY_H_
#define CUSEAM_SYMM_MEM_SURVEY_H_

#include "cuseam/symm_mem/agreement.h"
#include "cuseam/symm_mem/group.h"
#include "cuseam/symm_mem/place.h"

namespace cuseam::symm {

struct Survey {
  Place place;
  std::size_t granularity = 0;
  CUmemAllocationHandleType handle_type{};
  bool on_one_gpu = false;
  bool waits_in_streams = false;  // Some ranks take turns on a GPU.
  unsigned blocks = 0;            // As many as every rank can have resident at once.
  Result<> multicast;
  std::vector<std::optional<unsigned>> nvlinks;
};

// Collective.
Result<Survey> TakeSurvey(IDriver& driver, Agreement& agreement, const GroupOptions& options);

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_SURVEY_H_
