// A quick, seeded stand-in for libFuzzer, which GCC lacks. It gives a target damaged copies of the
// files that it is passed. ./run does the real fuzzing.

#include <cstdint>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <random>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int argc, char** argv) {
  constexpr int kCopies = 600;
  std::mt19937 random(1);
  for (int i = 1; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    const std::vector<std::uint8_t> sample(std::istreambuf_iterator<char>(file), {});
    if (sample.empty()) {
      std::fprintf(stderr, "cannot read %s\n", argv[i]);
      return 1;
    }
    for (int copy = 0; copy < kCopies; ++copy) {
      const std::size_t size = copy % 4 == 0 ? 1 + random() % sample.size() : sample.size();
      std::vector<std::uint8_t> bytes(sample.data(), sample.data() + size);
      for (int change = 0; change < copy % 5; ++change) {
        bytes[random() % size] = random() % 2 == 0 ? random() : sample[random() % sample.size()];
      }
      LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    }
  }
}
