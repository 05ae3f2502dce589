// Making and destroying arrays, and asking about them.

#include <bit>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/streams/waiting.h"

namespace cuseam::model {
namespace {

ArrayPtr FindArray(Call& call, CUarray handle, CUresult otherwise = CUDA_ERROR_INVALID_HANDLE) {
  return call.Find(call.process().arrays.by_handle, handle, otherwise);
}

std::shared_ptr<MipmappedArray> FindMipmapped(Call& call, CUmipmappedArray handle,
                                              CUresult otherwise = CUDA_ERROR_INVALID_HANDLE) {
  return call.Find(call.process().arrays.mipmapped, handle, otherwise);
}

CUresult ErrorOfLayoutQueries(const Call& call) {
  return call.Has(behaviour::kNullArrayIsAnInvalidHandle) ? CUDA_ERROR_INVALID_HANDLE
                                                          : CUDA_ERROR_INVALID_VALUE;
}

// The checks that come before those of the descriptor's fields.
void BeginCreating(Call& call, const void* result, const void* described) {
  CurrentWideContext(call);
  ForbidUnsafeCall(call);
  RequireOutput(result);
  Require(described != nullptr, "the descriptor is null");
}

// Gives each level a handle, and its place in one new allocation or among new tiles.
std::vector<ArrayPtr> NewLevels(Call& call, const ArrayShape& shape, unsigned count) {
  Process& process = call.process();
  Array next{.context = OwnerOf(CurrentContext(call))};
  CUdeviceptr base = 0;
  if (shape.awaits_mapping()) {
    next.tiles = std::make_shared<Tiles>(next.context, shape.Has(CUDA_ARRAY3D_SPARSE));
  } else {
    Allocation& memory =
        Allocate(process, next.context, Allocation::Kind::kDevice, FootprintOf(shape, count));
    memory.of_module = true;  // So that no call can free it by its address.
    base = memory.base;
    next.allocation = memory.id;
  }
  std::vector<ArrayPtr> levels;
  for (const ptx::Texture::Level& place : PlacesOf(shape, count)) {
    next.shape = shape.Level(levels.size());
    next.place = place;
    next.place.address += base;
    process.arrays.by_handle.Add(levels.emplace_back(std::make_shared<Array>(next)));
  }
  return levels;
}

void DestroyLevels(Call& call, const std::vector<ArrayPtr>& levels) {
  for (const ArrayPtr& level : levels) call.process().arrays.by_handle.Remove(level->handle);
  const Array& first = *levels[0];
  if (first.tiles == nullptr) return SynchronizeAndFree(call, first.place.address);
  Await(call, call.process().scheduler.Add(OutstandingWork(call.process(), *first.context)));
  first.tiles->Destroy(call.process());
}

// The driver ignores the device that it is asked about.
void GetRequirements(CUDA_ARRAY_MEMORY_REQUIREMENTS* needs, const ArrayShape& shape,
                     unsigned levels) {
  RequireOutput(needs);
  Require(shape.Has(CUDA_ARRAY3D_DEFERRED_MAPPING), "the array is not for deferred mapping");
  *needs = {.size = RoundUp(FootprintOf(shape, levels), ptx::kTileSize),
            .alignment = ptx::kTileSize};
}

void GetSparseProperties(CUDA_ARRAY_SPARSE_PROPERTIES* properties, const ArrayShape& shape,
                         unsigned levels) {
  RequireOutput(properties);
  Require(shape.Has(CUDA_ARRAY3D_SPARSE), "the array is not sparse");
  *properties = SparsePropertiesOf(shape, levels);
}

}  // namespace

void ArrayCreate(Call& call, CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  BeginCreating(call, array, shape);
  CUDA_ARRAY3D_DESCRIPTOR described{
      .Width = shape->Width, .Height = shape->Height, .NumChannels = shape->NumChannels};
  std::memcpy(&described.Format, &shape->Format, sizeof described.Format);
  Array3DCreate(call, array, &described);
}

void Array3DCreate(Call& call, CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  BeginCreating(call, array, shape);
  const ArrayShape checked = CheckShape(call, *shape, false);
  *array = call.Hand(NewLevels(call, checked, 1)[0]->handle, FootprintOf(checked, 1));
}

// A level stays, until its mipmapped array goes.
void ArrayDestroy(Call& call, CUarray array) {
  ForbidUnsafeCall(call);
  const ArrayPtr found = FindArray(call, array);
  if (!found->is_level) DestroyLevels(call, {found});
}

void ArrayGetDescriptor(Call& call, CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  const CUDA_ARRAY3D_DESCRIPTOR described = FindArray(call, array)->shape.described;
  RequireOutput(shape);
  *shape = {described.Width, described.Height, described.Format, described.NumChannels};
}

void Array3DGetDescriptor(Call& call, CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  const ArrayPtr found = FindArray(call, array);
  RequireOutput(shape);
  *shape = found->shape.described;
}

void ArrayGetPlane(Call& call, CUarray* /*plane*/, CUarray array, unsigned /*index*/) {
  FindArray(call, array);
  Fail(CUDA_ERROR_INVALID_VALUE, "the array has no planes, since its format is not for video");
}

void ArrayGetMemoryRequirements(Call& call, CUDA_ARRAY_MEMORY_REQUIREMENTS* needs, CUarray array,
                                CUdevice /*device*/) {
  GetRequirements(needs, FindArray(call, array, ErrorOfLayoutQueries(call))->shape, 1);
}

void ArrayGetSparseProperties(Call& call, CUDA_ARRAY_SPARSE_PROPERTIES* properties, CUarray array) {
  GetSparseProperties(properties, FindArray(call, array, ErrorOfLayoutQueries(call))->shape, 1);
}

void MipmappedArrayCreate(Call& call, CUmipmappedArray* mipmap,
                          const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned levels) {
  BeginCreating(call, mipmap, shape);
  const ArrayShape checked = CheckShape(call, *shape, true);
  const std::size_t longest =
      std::max({shape->Width, shape->Height, checked.is_volume() ? shape->Depth : 0});
  levels = std::clamp<unsigned>(levels, 1, std::bit_width(longest));
  const auto made = std::make_shared<MipmappedArray>();
  made->levels = NewLevels(call, checked, levels);
  for (const ArrayPtr& level : made->levels) level->is_level = true;
  *mipmap = call.Hand(call.process().arrays.mipmapped.Add(made), FootprintOf(checked, levels));
}

void MipmappedArrayDestroy(Call& call, CUmipmappedArray mipmap) {
  ForbidUnsafeCall(call);
  const std::shared_ptr<MipmappedArray> found = FindMipmapped(call, mipmap);
  call.process().arrays.mipmapped.Remove(mipmap);
  DestroyLevels(call, found->levels);
}

void MipmappedArrayGetLevel(Call& call, CUarray* array, CUmipmappedArray mipmap, unsigned level) {
  const std::shared_ptr<MipmappedArray> found = FindMipmapped(call, mipmap);
  RequireOutput(array);
  Require(level < found->levels.size(), "the array has no such level");
  *array = found->levels[level]->handle;
}

void MipmappedArrayGetMemoryRequirements(Call& call, CUDA_ARRAY_MEMORY_REQUIREMENTS* needs,
                                         CUmipmappedArray mipmap, CUdevice /*device*/) {
  const auto found = FindMipmapped(call, mipmap, ErrorOfLayoutQueries(call));
  GetRequirements(needs, found->levels[0]->shape, found->levels.size());
}

void MipmappedArrayGetSparseProperties(Call& call, CUDA_ARRAY_SPARSE_PROPERTIES* properties,
                                       CUmipmappedArray mipmap) {
  const auto found = FindMipmapped(call, mipmap, ErrorOfLayoutQueries(call));
  GetSparseProperties(properties, found->levels[0]->shape, found->levels.size());
  if (properties->miptailSize == 0) properties->miptailFirstLevel = found->levels.size();
}

}  // namespace cuseam::model
