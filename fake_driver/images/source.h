// The PTX that an image's kernels run from. Beside a cubin it is not even unpacked until needed.
#ifndef CUSEAM_FAKE_DRIVER_IMAGES_SOURCE_H_
#define CUSEAM_FAKE_DRIVER_IMAGES_SOURCE_H_

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/ptx/code.h"

namespace cuseam::images {

class Source {
 public:
  using UnitReader = std::function<std::shared_ptr<const ptx::Unit>()>;

  // The code of all the units, which may be none. Thread-safe. It fails if one cannot be read.
  const ptx::Code& Read() const;

  std::vector<UnitReader> units;

  // Of PTX that is for another GPU than the cubin, whether it is among the units or not.
  std::optional<int> other_architecture;

  struct Cache {
    std::mutex mutex;
    std::optional<ptx::Code> code;
    std::optional<model::Failure> failure;
  };
  std::shared_ptr<Cache> cache = std::make_shared<Cache>();
};

}  // namespace cuseam::images

#endif  // CUSEAM_FAKE_DRIVER_IMAGES_SOURCE_H_
