// Splitting SMs, and splitting a part again through a green context.

#include "cuseam/driver/check.h"
#include "cuseam/tests/conformance/random_calls/walk.h"

namespace cuseam::test {

void Walk::Split() {
  CUdevResource input{};
  CUSEAM_CALL_OR_THROW(cu_, DeviceGetDevResource, 0, &input, CU_DEV_RESOURCE_TYPE_SM);
  std::string history;
  for (int depth = 0; depth < 2; ++depth) {
    std::vector<CUdevResource> parts(32);
    CUdevResource rest{};
    // How tightly a part can be split again depends on which SMs a chip was made without.
    const auto wanted = Mostly<unsigned>(1 + Below(depth > 0 ? 2 : Any({2, 4, 20})), {0});
    const auto flags = Any<unsigned>({0, 0, 0, 1, 1, 2, 3});
    const unsigned largest = input.sm.smCount;
    const unsigned size =
        Below(depth > 0 && wanted > 1 ? 1 + largest / 3 : Any({20U, largest + 4}));
    const bool dry = depth == 0 && OneIn(10);
    unsigned count = wanted;
    history += Words(input.sm.smCount, wanted, flags, size, dry, "|");
    if (!CUSEAM_STEP(DevSmResourceSplitByCount, (history), dry ? nullptr : parts.data(), &count,
                     &input, &rest, flags, size)) {
      return;
    }
    Observe(count);
    if (dry || count == 0) return;
    for (unsigned i = 0; i < count; ++i) Observe(parts[i].sm.smCount);
    Observe(rest.sm.smCount);
    if (depth > 0 || flags == CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE || OneIn(2))
      return;

    const std::size_t chosen = Below(count + 1);
    history += chosen < count ? " part" : " rest";
    input = chosen < count ? parts[chosen] : rest;
    if (!OneIn(10)) UseGreenContext(input);
  }
}

// Replaces the resource with that of a context made of it.
void Walk::UseGreenContext(CUdevResource& resource) {
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  const auto flags = Mostly<unsigned>(CU_GREEN_CTX_DEFAULT_STREAM, {0, 2});
  if (!CUSEAM_STEP(DevResourceGenerateDesc, (resource.sm.smCount), &description, &resource, 1) ||
      !CUSEAM_STEP(GreenCtxCreate, (flags), &green, description, 0, flags)) {
    return;
  }
  CUSEAM_STEP(GreenCtxGetDevResource, (), green, &resource, CU_DEV_RESOURCE_TYPE_SM);
  Observe(resource.sm.smCount);
  greens_.push_back(green);
}

}  // namespace cuseam::test
