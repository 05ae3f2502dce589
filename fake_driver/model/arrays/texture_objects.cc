// Texture objects and surface objects.

#include <bit>
#include <span>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

using Geometry = ptx::Texture::Geometry;
using ObjectTable = HandleTable<unsigned long long, TextureObject>;

template <class Words>
bool AreAllZero(const Words& words) {
  return std::ranges::all_of(words, [](auto word) { return word == 0; });
}

// In elements. The device's attribute is the limit for the largest of them.
std::size_t WidestBuffer(const GpuModel& gpu, std::size_t element_size) {
  constexpr std::size_t kLargestElement = 16;
  return gpu.Attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH) * kLargestElement /
         std::max<std::size_t>(element_size, 4);
}

// Each Bind points an object at its texels, and gives their format.

ArrayFormat BindLevels(TextureObject& object, std::span<const ArrayPtr> levels) {
  object.array = levels[0];
  const ArrayShape& shape = object.array->shape;
  ptx::Texture& texture = object.for_kernels;
  texture.geometry = shape.Has(CUDA_ARRAY3D_CUBEMAP) ? Geometry::kCube
                     : shape.is_volume()             ? Geometry::k3D
                     : shape.described.Height != 0   ? Geometry::k2D
                                                     : Geometry::k1D;
  texture.is_layered = shape.Has(CUDA_ARRAY3D_LAYERED);
  texture.tiles = object.array->tiles;
  for (const ArrayPtr& level : levels) texture.levels.push_back(level->place);
  return shape.format;
}

// The driver does not ask whether there is memory at the address. A kernel finds out.
ArrayFormat CheckLinearMemory(const GpuModel& gpu, CUdeviceptr address,
                              const CUarray_format& number, unsigned channels) {
  const ArrayFormat format = FindFormat(number, channels);
  Require(
      format.family == ArrayFormat::Family::kPlain || format.family == ArrayFormat::Family::kPacked,
      "only an array can have that format");
  Require(address != 0, "the address is null");
  Require(address % gpu.Attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT) == 0,
          "the address is not a multiple of the device's texture alignment");
  return format;
}

ArrayFormat BindBuffer(TextureObject& object, const CUDA_RESOURCE_DESC& resource) {
  const auto& it = resource.res.linear;
  const GpuModel& gpu = *object.context->device->model;
  const ArrayFormat format = CheckLinearMemory(gpu, it.devPtr, it.format, it.numChannels);
  const std::size_t width = it.sizeInBytes / format.element_size;
  Require(width <= WidestBuffer(gpu, format.element_size),
          "the memory has more elements than a texture can");
  object.resource.res.linear = it;
  object.for_kernels.levels = {{it.devPtr, {static_cast<std::uint32_t>(width), 1, 1}, 0, 0}};
  return format;
}

ArrayFormat BindPitched(TextureObject& object, const CUDA_RESOURCE_DESC& resource) {
  const auto& it = resource.res.pitch2D;
  const GpuModel& gpu = *object.context->device->model;
  const auto attribute = [&](int name) { return static_cast<std::size_t>(gpu.Attribute(name)); };
  const ArrayFormat format = CheckLinearMemory(gpu, it.devPtr, it.format, it.numChannels);
  Require(it.pitchInBytes % attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT) == 0,
          "the pitch is not a multiple of the device's texture pitch alignment");
  Require(it.width <= attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH) &&
              it.height <= attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT) &&
              it.pitchInBytes <= attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH),
          "the width, the height or the pitch is more than the device allows");
  if (it.width == 0 || it.height == 0) object.unmodelled = "a width or a height of 0";
  object.resource.res.pitch2D = it;
  object.for_kernels.geometry = Geometry::k2D;
  object.for_kernels.levels = {
      {it.devPtr,
       {static_cast<std::uint32_t>(it.width), static_cast<std::uint32_t>(it.height), 1},
       it.pitchInBytes,
       0}};
  return format;
}

ArrayFormat BindResource(Call& call, TextureObject& object, const CUDA_RESOURCE_DESC& resource) {
  const ArrayArea& arrays = call.process().arrays;
  RequireNoFlags(resource.flags);
  Require(ValueOf(resource.resType) <= CU_RESOURCE_TYPE_PITCH2D, "the resource's type is unknown");
  object.resource.resType = resource.resType;
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) return BindBuffer(object, resource);
  if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) return BindPitched(object, resource);
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    object.resource.res.array = resource.res.array;
    const ArrayPtr array =
        call.Find(arrays.by_handle, resource.res.array.hArray, CUDA_ERROR_INVALID_VALUE);
    return BindLevels(object, {&array, 1});
  }
  object.resource.res.mipmap = resource.res.mipmap;
  return BindLevels(object, call.Find(arrays.mipmapped, resource.res.mipmap.hMipmappedArray,
                                      CUDA_ERROR_INVALID_VALUE)
                                ->levels);
}

// Narrows an object that is bound to an array.
ArrayFormat BindView(TextureObject& object, const CUDA_RESOURCE_VIEW_DESC& view) {
  const ArrayShape& shape = object.array->shape;
  const std::optional<ArrayFormat> format = FindViewFormat(view.format);
  Require(AreAllZero(view.reserved), "the view's reserved fields are not 0");
  Require(
      format && format->element_size == shape.format.element_size && !shape.format.is_compressed(),
      "the view's format does not have elements of the array's size");
  const std::size_t scale = format->is_compressed() ? 4 : 1;
  Require(view.width == shape.described.Width * scale &&
              view.height == shape.described.Height * scale && view.depth == shape.described.Depth,
          "the view's size is not the array's");
  Require(view.firstMipmapLevel <= view.lastMipmapLevel && view.firstLayer <= view.lastLayer,
          "the view's first level or layer comes after its last");
  Require(view.lastMipmapLevel == 0 || object.resource.resType != CU_RESOURCE_TYPE_ARRAY,
          "the view has levels, and the array is not mipmapped");
  ptx::Texture& texture = object.for_kernels;
  Require(view.lastLayer == 0 || texture.is_layered, "the view has layers, and the array has none");
  object.view = view;

  const unsigned faces = texture.geometry == Geometry::kCube ? 6 : 1;
  if (view.lastMipmapLevel >= texture.levels.size() || view.lastLayer >= shape.slices() / faces) {
    object.unmodelled = "a view of more levels or layers than its array has";
    return *format;
  }
  texture.levels.resize(view.lastMipmapLevel + 1);
  texture.levels.erase(texture.levels.begin(), texture.levels.begin() + view.firstMipmapLevel);
  for (ptx::Texture::Level& level : texture.levels) {
    level.address += level.slice_pitch * view.firstLayer * faces;
    if (texture.is_layered) level.size[2] = (view.lastLayer - view.firstLayer + 1) * faces;
  }
  return *format;
}

void BindSampler(TextureObject& object, const CUDA_TEXTURE_DESC& given, const ArrayFormat& format) {
  constexpr unsigned kKnownFlags = 0x7f;
  const auto has = [&](unsigned flag) { return (given.flags & flag) != 0; };
  ptx::Texture& texture = object.for_kernels;
  Require(ValueOf(given.filterMode) <= CU_TR_FILTER_MODE_LINEAR &&
              ValueOf(given.mipmapFilterMode) <= CU_TR_FILTER_MODE_LINEAR,
          "a filter mode is unknown");
  Require(!has(~kKnownFlags), "a flag is unknown");
  Require(AreAllZero(given.reserved), "the reserved fields are not 0");
  Require(!has(CU_TRSF_SEAMLESS_CUBEMAP) || texture.geometry == Geometry::kCube,
          "only a cubemap can be seamless");
  Require(!format.is_srgb || has(CU_TRSF_SRGB), "a format in sRGB needs the flag for it");

  // Without the flag, a mipmapped array's coordinates are still normalized, but do not repeat.
  const bool can_repeat =
      has(CU_TRSF_NORMALIZED_COORDINATES) || texture.geometry == Geometry::kCube;
  object.sampler = given;
  ptx::Sampler& sampler = texture.sampler;
  sampler = {.border = std::bit_cast<std::array<std::uint32_t, 4>>(given.borderColor),
             .has_normalized_coordinates =
                 can_repeat || object.resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
             .blends_texels = given.filterMode == CU_TR_FILTER_MODE_LINEAR,
             .blends_levels = given.mipmapFilterMode == CU_TR_FILTER_MODE_LINEAR,
             .is_srgb = has(CU_TRSF_SRGB),
             .is_seamless = has(CU_TRSF_SEAMLESS_CUBEMAP),
             .is_anisotropic = given.maxAnisotropy > 1,
             .level_bias = given.mipmapLevelBias,
             .least_level = given.minMipmapLevelClamp,
             .greatest_level = given.maxMipmapLevelClamp};
  for (std::size_t axis = 0; axis < sampler.addressing.size(); ++axis) {
    CUaddress_mode& mode = object.sampler.addressMode[axis];
    if (ValueOf(mode) > CU_TR_ADDRESS_MODE_BORDER) {
      Require(axis >= texture.dimensions(), "an address mode is unknown");
      mode = CU_TR_ADDRESS_MODE_CLAMP;
    }
    sampler.addressing[axis] = static_cast<ptx::Sampler::Addressing>(
        can_repeat || mode == CU_TR_ADDRESS_MODE_BORDER ? mode : CU_TR_ADDRESS_MODE_CLAMP);
  }
  texture.format = format.texel;
  texture.format.is_normalized |= format.texel.kind != ptx::TexelFormat::Kind::kFloat &&
                                  format.texel.bits < 32 && !has(CU_TRSF_READ_AS_INTEGER);
}

TextureObjectPtr NewObject(Call& call, const void* result, const CUDA_RESOURCE_DESC* resource) {
  const auto object = std::make_shared<TextureObject>();
  object->context = OwnerOf(CurrentWideContext(call));
  ForbidUnsafeCall(call);
  RequireOutput(result);
  Require(resource != nullptr, "the description of the resource is null");
  return object;
}

// The driver does not wait, and work that is queued already goes on using the object.
void DestroyObject(Call& call, ObjectTable& table, unsigned long long handle) {
  Process& process = call.process();
  CurrentContext(call);
  ForbidUnsafeCall(call);
  if (handle == 0) return;
  const TextureObjectPtr object = call.Find(table, handle, CUDA_ERROR_INVALID_VALUE);
  table.Remove(handle);
  ++process.memory.revocations;
  auto& retired = process.arrays.retired;
  while (!retired.empty() && IsDone(retired.begin()->second->last_users))
    retired.erase(retired.begin());
  if (const std::vector<TaskPtr> users = OutstandingWork(process, *object->context);
      !users.empty()) {
    object->last_users = process.scheduler.Add(users);
    retired.emplace(handle, object);
  }
}

TextureObjectPtr FindObject(Call& call, const ObjectTable& table, unsigned long long handle,
                            const void* result) {
  CurrentContext(call);
  TextureObjectPtr object = call.Find(table, handle, CUDA_ERROR_INVALID_VALUE);
  if (result == nullptr) call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given null for its result");
  return object;
}

}  // namespace

void TexObjectCreate(Call& call, CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                     const CUDA_TEXTURE_DESC* sampler, const CUDA_RESOURCE_VIEW_DESC* view) {
  const TextureObjectPtr object = NewObject(call, texture, resource);
  Require(sampler != nullptr, "the description of the texture is null");
  ArrayFormat format = BindResource(call, *object, *resource);
  if (view != nullptr && object->array != nullptr) format = BindView(*object, *view);
  BindSampler(*object, *sampler, format);
  if (format.is_compressed()) object->unmodelled = "a block-compressed format";
  *texture = call.Hand(call.process().arrays.textures.Add(object));
}

void TexObjectDestroy(Call& call, CUtexObject texture) {
  DestroyObject(call, call.process().arrays.textures, texture);
}

void TexObjectGetResourceDesc(Call& call, CUDA_RESOURCE_DESC* resource, CUtexObject texture) {
  const TextureObjectPtr object =
      FindObject(call, call.process().arrays.textures, texture, resource);
  *resource = object->resource;
}

// The driver does not give the border's colour back.
void TexObjectGetTextureDesc(Call& call, CUDA_TEXTURE_DESC* sampler, CUtexObject texture) {
  const TextureObjectPtr object =
      FindObject(call, call.process().arrays.textures, texture, sampler);
  std::memcpy(sampler, &object->sampler, offsetof(CUDA_TEXTURE_DESC, borderColor));
}

// Without a view, it succeeds and writes nothing.
void TexObjectGetResourceViewDesc(Call& call, CUDA_RESOURCE_VIEW_DESC* view, CUtexObject texture) {
  const TextureObjectPtr object = FindObject(call, call.process().arrays.textures, texture, view);
  if (object->view) *view = *object->view;
}

void SurfObjectCreate(Call& call, CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  if (surface == nullptr) call.Misuse(CUDA_ERROR_INVALID_VALUE, "was given null for its result");
  const TextureObjectPtr object = NewObject(call, surface, resource);
  Require(ValueOf(resource->resType) == CU_RESOURCE_TYPE_ARRAY, "the resource is not an array");
  const ArrayFormat format = BindResource(call, *object, *resource);
  if (format.is_compressed()) object->unmodelled = "a block-compressed format";
  object->for_kernels.format = format.texel;
  object->for_kernels.is_surface = true;
  *surface = call.Hand(call.process().arrays.surfaces.Add(object));
}

void SurfObjectDestroy(Call& call, CUsurfObject surface) {
  DestroyObject(call, call.process().arrays.surfaces, surface);
}

void SurfObjectGetResourceDesc(Call& call, CUDA_RESOURCE_DESC* resource, CUsurfObject surface) {
  const TextureObjectPtr object =
      FindObject(call, call.process().arrays.surfaces, surface, resource);
  *resource = object->resource;
}

void DeviceGetTexture1DLinearMaxWidth(Call& call, size_t* width, CUarray_format format,
                                      unsigned channels, CUdevice device) {
  const GpuModel& gpu = *FindDevice(call, device).model;
  RequireOutput(width);
  *width = WidestBuffer(gpu, IsVideoFormat(format) ? 1 : FindFormat(format, channels).element_size);
}

}  // namespace cuseam::model
