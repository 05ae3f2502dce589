#ifndef CUSEAM_DRIVER_DESCRIPTOR_H_
#define CUSEAM_DRIVER_DESCRIPTOR_H_

#include <unistd.h>

#include <string>
#include <utility>

namespace cuseam::internal {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : descriptor_(other.Detach()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    Descriptor taken(std::move(other));
    std::swap(descriptor_, taken.descriptor_);
    return *this;
  }
  ~Descriptor() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  explicit operator bool() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }
  int Detach() { return std::exchange(descriptor_, -1); }

  // Lets this user's other processes open the file for as long as the descriptor is open here,
  // which needs no name on disk and so leaves nothing behind.
  std::string SharedPath() const {
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor_);
  }

 private:
  int descriptor_;
};

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_DESCRIPTOR_H_
