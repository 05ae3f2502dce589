#ifndef CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_ARRAY_AREA_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_ARRAY_AREA_H_

#include <cstdint>
#include <map>
#include <memory>

#include "cuseam/fake_driver/model/arrays/array.h"
#include "cuseam/fake_driver/model/handle_table.h"

namespace cuseam::model {

// A process's arrays, textures and surfaces.
struct ArrayArea {
  explicit ArrayArea(Ledger& ledger)
      : by_handle(ledger, "array"),
        mipmapped(ledger, "mipmapped array"),
        textures(ledger, "texture object"),
        surfaces(ledger, "surface object") {}

  // The arrays' memory goes with the context's other allocations.
  void TearDown(const Context& context);

  // As ptx::Machine::FindTexture, for a kernel of `context`.
  std::shared_ptr<const ptx::Texture> FindForKernel(Process& process, const Context& context,
                                                    std::uint64_t handle) const;

  HandleTable<CUarray, Array> by_handle;
  HandleTable<CUmipmappedArray, MipmappedArray> mipmapped;
  HandleTable<CUtexObject, TextureObject> textures;
  HandleTable<CUsurfObject, TextureObject> surfaces;
  std::map<std::uint64_t, TextureObjectPtr> retired;  // Destroyed, but not yet for queued work.
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ARRAYS_ARRAY_AREA_H_
