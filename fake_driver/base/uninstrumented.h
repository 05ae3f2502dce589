#ifndef CUSEAM_FAKE_DRIVER_BASE_UNINSTRUMENTED_H_
#define CUSEAM_FAKE_DRIVER_BASE_UNINSTRUMENTED_H_

// NOLINTBEGIN(bugprone-reserved-identifier): MemorySanitizer's own interface.
extern "C" [[gnu::weak]] void __msan_scoped_disable_interceptor_checks();
extern "C" [[gnu::weak]] void __msan_scoped_enable_interceptor_checks();
// NOLINTEND(bugprone-reserved-identifier)

namespace cuseam::model {

// Marks where a thread runs the fake's code. A program's MemorySanitizer does not see that code's
// stores, and would take all that it passes to the C library for uninitialised.
class Uninstrumented {
 public:
  Uninstrumented() { CallIfLinked(__msan_scoped_disable_interceptor_checks); }
  Uninstrumented(const Uninstrumented&) = delete;
  Uninstrumented& operator=(const Uninstrumented&) = delete;
  ~Uninstrumented() { CallIfLinked(__msan_scoped_enable_interceptor_checks); }

 private:
  static void CallIfLinked(void (*function)()) {
    if (function != nullptr) function();
  }
};

}  // namespace cuseam::model

// Evaluates an expression as the fake's own code.
#define CUSEAM_UNINSTRUMENTED(...) (::cuseam::model::Uninstrumented(), __VA_ARGS__)

#endif  // CUSEAM_FAKE_DRIVER_BASE_UNINSTRUMENTED_H_
