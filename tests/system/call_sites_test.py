"""A call site is the program's, though nvcc leaves the toolkit's wrappers out of line."""

import os
import subprocess

import pytest

SOURCE = """
#include <cstdlib>

int main() {
  int* words;
  for (int i = 0; i < 9; ++i) cudaMalloc(&words, 4);
  if (cudaMalloc(&words, 4) != cudaSuccess && cudaMalloc(&words, 4) == cudaSuccess) std::abort();
  for (int i = 0; i < 9; ++i) cudaMalloc(&words, 4);
}
"""


@pytest.mark.parametrize("debugging", [[], ["-g"]], ids=["plain", "debug"])
def test_a_sweep_by_site_tells_them_apart(cuseam, tmp_path, debugging):
    (tmp_path / "sites.cu").write_text(SOURCE)
    cuseam.need("/usr/bin/g++", "--version")
    nvcc = [os.environ["NVCC"], "-ccbin", "/usr/bin/g++", "-arch=sm_90", "-cudart", "shared"]
    subprocess.run([*nvcc, *debugging, "sites.cu"], cwd=tmp_path, check=True)
    done = cuseam.run("sweep", "--by-site", "--ignore", "leaks", "--", tmp_path / "a.out")
    assert done.stdout.startswith("cuMemAlloc=OUT_OF_MEMORY@10: crash: SIGABRT")
