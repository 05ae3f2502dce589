// Internal.
#ifndef CUSEAM_FAKE_DRIVER_IMAGES_PTX_TOKENS_H_
#define CUSEAM_FAKE_DRIVER_IMAGES_PTX_TOKENS_H_

#include <cstdint>
#include <string_view>

namespace cuseam::images {

// Fails with CUDA_ERROR_INVALID_PTX.
void ExpectInPtx(bool holds, const char* reason);

// Splits PTX into words, strings and single marks, leaving out comments.
class PtxTokens {
 public:
  explicit PtxTokens(std::string_view text) : rest_(text) { Advance(); }

  // Empty at the end.
  std::string_view Peek() const { return next_; }

  // These fail at the end, or at another token than they want.
  std::string_view Take();
  void Take(std::string_view wanted);
  std::uint64_t TakeNumber();

  bool TakeIf(std::string_view wanted);

  // Skips to just after the `close` that matches an `open` which has been taken.
  void SkipNested(std::string_view open, std::string_view close);

  // Takes the next token, and the rest of its line.
  void SkipLine();

 private:
  void Advance();

  std::string_view rest_;
  std::string_view next_;
};

}  // namespace cuseam::images

#endif  // CUSEAM_FAKE_DRIVER_IMAGES_PTX_TOKENS_H_
