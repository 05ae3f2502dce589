// Internal: gets disjoint sets of SMs out of the driver. It knows no sizes or alignments itself.

#ifndef CUSEAM_GREEN_CONTEXT_SM_SPLITTER_H_
#define CUSEAM_GREEN_CONTEXT_SM_SPLITTER_H_

#include <optional>
#include <vector>

#include "cuseam/driver/driver.h"
#include "cuseam/driver/owners.h"
#include "cuseam/green_context/options.h"

namespace cuseam::internal {

// One or more results of one split, which make one context.
using SmSet = std::vector<CUdevResource>;

unsigned CountOf(const SmSet& sms);

Result<OwnedGreenContext> CreateGreenHandle(IDriver& driver, CUdevice device,
                                            std::vector<CUdevResource> resources);

struct Division {
  std::vector<SmSet> parts;
  SmSet remainder;
};

class SmSplitter {
 public:
  // `is_remainder` says that `whole` was left over by a split, and so promises no clusters.
  SmSplitter(IDriver& driver, CUdevice device, const CUdevResource& whole, bool is_remainder,
             SplitMode mode);

  // No count is 0 or more than the whole.
  Result<Division> BySizes(const std::vector<unsigned>& sizes) const;
  Result<Division> Equally(unsigned parts) const;

 private:
  // These give nothing if the driver answers, and the sizes do not fit.
  using Attempt = Result<std::optional<Division>>;

  Result<Division> Split(unsigned count, unsigned size) const;
  Result<unsigned> RoundUp(unsigned size) const;
  Attempt InOneSplit(const std::vector<unsigned>& sizes) const;
  Attempt InSteps(const std::vector<unsigned>& sizes) const;
  Result<SmSplitter> ForRemainder(const SmSet& remainder) const;
  tl::unexpected<Error> DoesNotFit(const std::string& asked, unsigned size) const;

  IDriver& driver_;
  CUdevice device_;
  CUdevResource whole_;
  bool is_remainder_;
  SplitMode mode_;
};

}  // namespace cuseam::internal

#endif  // CUSEAM_GREEN_CONTEXT_SM_SPLITTER_H_
