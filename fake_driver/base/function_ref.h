#ifndef CUSEAM_FAKE_DRIVER_BASE_FUNCTION_REF_H_
#define CUSEAM_FAKE_DRIVER_BASE_FUNCTION_REF_H_

namespace cuseam::model {

template <class Signature>
class FunctionRef;

// Refers to a callable, which must outlive it. Unlike std::function it never allocates, and costs
// little to compile, which counts where a table makes one for each row.
template <class... Arguments>
class FunctionRef<void(Arguments...)> {
 public:
  template <class Body>
  FunctionRef(const Body& body)  // NOLINT(google-explicit-constructor)
      : body_(&body), invoke_([](const void* it, Arguments... arguments) {
          (*static_cast<const Body*>(it))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { invoke_(body_, arguments...); }

 private:
  const void* body_;
  void (*invoke_)(const void*, Arguments...);
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_BASE_FUNCTION_REF_H_
