// Dividing a device, or a green context, into green contexts that share no SM.

#ifndef CUSEAM_GREEN_CONTEXT_PARTITION_H_
#define CUSEAM_GREEN_CONTEXT_PARTITION_H_

#include <vector>

#include "cuseam/green_context/green_context.h"

namespace cuseam {

// What is divided. Dividing does not use it up, so several layouts of it can coexist.
class SmSource {
 public:
  SmSource(IDriver& driver, CUdevice device) : driver_(&driver), device_(device) {}

  // The context need last only until the call that is given this returns.
  // NOLINTNEXTLINE(google-explicit-constructor)
  SmSource(const GreenContext& context) : parent_(&context) {}

 private:
  friend struct internal::GreenAccess;

  IDriver* driver_ = nullptr;
  CUdevice device_ = 0;
  const GreenContext* parent_ = nullptr;
};

struct Partition {
  std::vector<GreenContext> parts;  // In the order asked for.
  GreenContext remainder;           // Empty if nothing is left.
};

// Each part has at least the SMs asked for, rounded up as the driver requires.
Result<Partition> PartitionBySizes(const SmSource& source, const std::vector<unsigned>& sizes,
                                   const GreenOptions& options = {});

// Each part is as large as it can be.
Result<Partition> PartitionEqually(const SmSource& source, unsigned parts,
                                   const GreenOptions& options = {});

struct Layout {
  std::vector<unsigned> granted;
  unsigned remainder = 0;
  bool is_isolated = true;  // If not, each count is that of the whole device.

  bool operator==(const Layout& other) const {
    return granted == other.granted && remainder == other.remainder &&
           is_isolated == other.is_isolated;
  }
  bool operator!=(const Layout& other) const { return !(*this == other); }
};

// Dry runs: what the two above would give.
Result<Layout> PlanBySizes(const SmSource& source, const std::vector<unsigned>& sizes,
                           const GreenOptions& options = {});
Result<Layout> PlanEqually(const SmSource& source, unsigned parts,
                           const GreenOptions& options = {});

}  // namespace cuseam

#endif  // CUSEAM_GREEN_CONTEXT_PARTITION_H_
