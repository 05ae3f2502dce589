// What kernels have printed. As with a GPU, the host sees it only when it next waits or launches.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_KERNELS_KERNEL_OUTPUT_H_
#define CUSEAM_FAKE_DRIVER_MODEL_KERNELS_KERNEL_OUTPUT_H_

#include <cstdio>
#include <string>
#include <string_view>

namespace cuseam::model {

class KernelOutput {
 public:
  // Unlike a GPU's buffer, a full one loses nothing: it is flushed.
  void Add(std::FILE* file, std::string_view text) {
    constexpr std::size_t kCapacity = 8 << 20;
    if (file != file_ || text_.size() > kCapacity) Flush();
    file_ = file;
    text_ += text;
  }

  void Flush() {
    if (text_.empty()) return;
    std::fwrite(text_.data(), 1, text_.size(), file_);
    std::fflush(file_);
    text_.clear();
  }

 private:
  std::FILE* file_ = nullptr;
  std::string text_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_KERNELS_KERNEL_OUTPUT_H_
