#include "cuseam/fake_driver/images/source.h"

namespace cuseam::images {

const ptx::Code& Source::Read() const {
  const std::lock_guard lock(cache->mutex);
  if (!cache->code && !cache->failure) {
    cache->failure = model::Attempt([&] {
      std::vector<std::shared_ptr<const ptx::Unit>> read;
      read.reserve(units.size());
      for (const UnitReader& reader : units) read.push_back(reader());
      cache->code.emplace(std::move(read));
    });
  }
  if (cache->failure) model::Fail(cache->failure->code, cache->failure->reason);
  return *cache->code;
}

}  // namespace cuseam::images
