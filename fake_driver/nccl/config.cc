#include "cuseam/fake_driver/nccl/config.h"

#include <cstdlib>
#include <cstring>
#include <string_view>

namespace cuseam::nccl {
namespace {

// Fields that the program's release lacks stay unset.
template <class Config>
Config ReadConfig(const Config& given) {
  Config config{.magic = 0};
  std::memcpy(static_cast<void*>(&config), &given, std::min(given.size, sizeof config));
  Require(config.magic == kConfigMagic, "the configuration was not made by its initializer");
  return config;
}

void RequireWithin(const char* field, int value, int least, int most = INT_MAX) {
  if (value == kUnset || (value >= least && value <= most)) return;
  Refuse(ncclInvalidArgument,
         std::string("the configuration's ") + field + " cannot be " + std::to_string(value));
}

void CheckCommunicatorConfig(const ncclConfig_t& config) {
  RequireWithin("blocking", config.blocking, 0, 1);
  RequireWithin("cgaClusterSize", config.cgaClusterSize, 0);
  RequireWithin("maxCTAs", config.maxCTAs, 1);
  // So it cannot be set alone, as in NCCL 2.28.
  RequireWithin("minCTAs", config.minCTAs, 1, config.maxCTAs);
  RequireWithin("splitShare", config.splitShare, 0, 1);
  if (config.version < 22700) return;
  RequireWithin("collnetEnable", config.collnetEnable, 0, 1);
  RequireWithin("CTAPolicy", config.CTAPolicy, 0, 3);
  RequireWithin("shrinkShare", config.shrinkShare, 0, 1);
  RequireWithin("nvlsCTAs", config.nvlsCTAs, 1);
  if (config.version < 22800) return;
  RequireWithin("nChannelsPerNetPeer", config.nChannelsPerNetPeer, 1, 64);
  RequireWithin("nvlinkCentricSched", config.nvlinkCentricSched, 0, 1);
}

}  // namespace

bool ReadBlocking(const ncclConfig_t* config, bool otherwise) {
  bool blocks = otherwise;
  if (config != nullptr) {
    const ncclConfig_t settings = ReadConfig(*config);
    CheckCommunicatorConfig(settings);
    blocks = settings.blocking != 0;
  }
  const char* variable = std::getenv("NCCL_COMM_BLOCKING");
  const std::string_view forced = variable != nullptr ? variable : "";
  return forced == "1" || (forced != "0" && blocks);
}

void CheckCollectiveConfig(const Call& call, const ncclCollConfig_t* config) {
  if (config == nullptr) return;
  const ncclCollConfig_t settings = ReadConfig(*config);
  if (settings.launchCompletionEvent != nullptr) call.NotModelled("launchCompletionEvent");
  // Whether NCCL has that algorithm for the call depends on its tuning.
  if (settings.algSelection != nullptr && *settings.algSelection != '\0' &&
      settings.forceAlgSelection != 0) {
    call.NotModelled("a forced algSelection");
  }
}

}  // namespace cuseam::nccl
