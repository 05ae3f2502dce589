// Internal: what the headers that work in C++17 use in place of std::span.
#ifndef CUSEAM_DRIVER_ARRAY_VIEW_H_
#define CUSEAM_DRIVER_ARRAY_VIEW_H_

#include <cstddef>
#include <iterator>

#if __cplusplus >= 202002L
#include <span>  // IWYU pragma: export
#endif

namespace cuseam::internal {

// Elements that something else owns. Its layout is the same in every standard.
template <class T>
class ArrayView {
 public:
  ArrayView() = default;

  template <class Array>
  ArrayView(const Array& array)  // NOLINT(google-explicit-constructor)
      : data_(std::data(array)), size_(std::size(array)) {}

  const T* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  const T& operator[](std::size_t index) const { return data_[index]; }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_ARRAY_VIEW_H_
