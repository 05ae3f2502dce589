// Plays every scene, and prints where the notes differ from the recording.
// With --record it prints the notes, from the root of the runfiles or of the GPU bundle.

#include "cuseam/tests/runtime/transcript.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <vector>

namespace cuseam::test {
namespace {

using Lines = std::vector<std::string>;

int notes = -1;  // A pipe, so that a crash loses none.

std::map<std::string, std::function<void()>>& Scenes() {
  static std::map<std::string, std::function<void()>> scenes;
  return scenes;
}

Lines Play(const std::function<void()>& scene) {
  int ends[2];
  Must(pipe(ends));
  std::cout.flush();
  const pid_t child = fork();
  if (child == 0) {
    notes = ends[1];
    scene();
    std::exit(0);
  }
  close(ends[1]);
  std::stringstream text;
  char byte = 0;
  while (read(ends[0], &byte, 1) == 1) text << byte;
  close(ends[0]);
  int status = -1;
  waitpid(child, &status, 0);
  if (status != 0) text << "wait status\t" << status << '\n';
  Lines lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::map<std::string, Lines> ReadRecording() {
  std::ifstream file("tests/runtime/recordings/runtime-" + std::to_string(CUDART_VERSION / 1000) +
                     ".tsv");
  std::map<std::string, Lines> recorded;
  for (std::string scene, line; std::getline(file, scene, '\t') && std::getline(file, line);) {
    recorded[scene].push_back(line);
  }
  return recorded;
}

int Compare() {
  std::map<std::string, Lines> recorded = ReadRecording();
  int agreed = 0;
  int differed = 0;
  for (const auto& [name, scene] : Scenes()) {
    Lines seen = Play(scene);
    Lines& expected = recorded[name];
    const std::size_t count = std::max(seen.size(), expected.size());
    seen.resize(count, "(nothing)");
    expected.resize(count, "(nothing)");
    for (std::size_t i = 0; i < count; ++i) {
      ++(seen[i] == expected[i] ? agreed : differed);
      if (seen[i] == expected[i]) continue;
      std::cout << name << "\n  recorded: " << expected[i] << "\n  seen:     " << seen[i] << '\n';
    }
  }
  std::cout << agreed << " notes agree with the recording, and " << differed << " differ\n";
  return differed == 0 && recorded.size() == Scenes().size() ? 0 : 1;
}

}  // namespace

bool AddScene(const std::string& name, std::function<void()> body) {
  return Scenes().emplace(name, std::move(body)).second;
}

void Note(const char* what, const std::string& outcome) {
  dprintf(notes, "%s\t%s\n", what, outcome.c_str());
}

void NoteCall(const char* call, cudaError_t result) {
  const cudaError_t last = cudaGetLastError();
  Note(call, std::to_string(result) + (last == result ? "" : ", last " + std::to_string(last)));
}

void Must(int result) {
  if (result == 0) return;
  Note("set-up", std::to_string(result));
  std::exit(1);
}

unsigned* DeviceWords(size_t count) {
  unsigned* words = nullptr;
  Must(cudaMalloc(&words, count * sizeof *words));
  Must(cudaMemset(words, 0, count * sizeof *words));
  Must(cudaDeviceSynchronize());
  return words;
}

unsigned* PinnedWords(size_t count) {
  unsigned* words = nullptr;
  Must(cudaMallocHost(&words, count * sizeof *words));
  return words;
}

cudaStream_t NewStream() {
  cudaStream_t stream = nullptr;
  Must(cudaStreamCreate(&stream));
  return stream;
}

cudaEvent_t NewEvent(unsigned flags) {
  cudaEvent_t event = nullptr;
  Must(cudaEventCreateWithFlags(&event, flags));
  return event;
}

unsigned ReadWord(const void* address) {
  unsigned word = 0;
  Must(cudaMemcpy(&word, address, sizeof word, cudaMemcpyDefault));
  return word;
}

CUcontext CurrentContext() {
  CUcontext context = nullptr;
  cuCtxGetCurrent(&context);
  return context;
}

bool IsPrimaryActive() {
  unsigned flags = 0;
  int active = 0;
  cuDevicePrimaryCtxGetState(0, &flags, &active);
  return active != 0;
}

}  // namespace cuseam::test

int main(int argc, char** argv) {
  if (argc != 2 || std::string(argv[1]) != "--record") return cuseam::test::Compare();
  for (const auto& [name, scene] : cuseam::test::Scenes()) {
    for (const std::string& line : cuseam::test::Play(scene))
      std::cout << name << '\t' << line << '\n';
  }
}
