#include "cuseam/fake_driver/model/arrays/array_area.h"

#include "cuseam/fake_driver/model/process.h"
#include "cuseam/fake_driver/model/work/claim.h"

namespace cuseam::model {

void ArrayArea::TearDown(const Context& context) {
  const auto is_owned = [&](const auto& object) { return object.context.get() == &context; };
  by_handle.RemoveIf(is_owned);
  mipmapped.RemoveIf([&](const MipmappedArray& array) { return is_owned(*array.levels[0]); });
  textures.RemoveIf(is_owned);
  surfaces.RemoveIf(is_owned);
  std::erase_if(retired, [&](const auto& entry) { return is_owned(*entry.second); });
}

std::shared_ptr<const ptx::Texture> ArrayArea::FindForKernel(Process& process,
                                                             const Context& context,
                                                             std::uint64_t handle) const {
  TextureObjectPtr object = textures.Find(handle);
  if (object == nullptr) object = surfaces.Find(handle);
  if (const auto entry = retired.find(handle);
      entry != retired.end() && !IsDone(entry->second->last_users))
    object = entry->second;
  Require(object != nullptr, CUDA_ERROR_ILLEGAL_ADDRESS, "has been destroyed, or was never made");
  Require(object->context.get() == &context, CUDA_ERROR_ILLEGAL_ADDRESS, "is of another context");
  if (object->unmodelled != nullptr) {
    Fail(CUDA_ERROR_NOT_SUPPORTED,
         std::string("has ") + object->unmodelled + ", which is not modelled");
  }
  if (const Array* array = object->array.get(); array != nullptr && array->tiles != nullptr) {
    if (const char* unusable = array->tiles->WhyUnusable())
      Fail(CUDA_ERROR_ILLEGAL_ADDRESS, std::string("is of ") + unusable);
  } else if (array != nullptr) {
    const Allocation* memory = FindUsable(process, array->place.address, 1);
    Require(memory != nullptr && memory->id == array->allocation, CUDA_ERROR_ILLEGAL_ADDRESS,
            "is of an array that has been destroyed");
  }
  return {object, &object->for_kernels};
}

}  // namespace cuseam::model
