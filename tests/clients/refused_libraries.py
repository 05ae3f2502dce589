"""NVIDIA's libraries that cannot run are each named in one line, and none crashes.

It needs PyPI's PyTorch, whose import loads those that it comes with.
"""

import os
import subprocess
import sys
import unittest

PREFACE = """
import ctypes, torch
def call(library, function, *arguments):
    paths = [line.split()[-1] for line in open('/proc/self/maps') if f'/{library}.so' in line]
    return getattr(ctypes.CDLL(paths[0]) if paths else exit(77), function)(*arguments)
x, handle = torch.ones(8, 8).cuda(), ctypes.c_void_p()
try:
"""

USES = {
    "cuDNN": "torch.nn.functional.conv2d(x[None, None], x[None, None])",
    "cuFFT": "torch.fft.rfft(x)",
    "cuSOLVER": "torch.linalg.eigh(x)",
    "cuSPARSE": "torch.ones(8, 8).to_sparse_csr().cuda() @ x",
    "cuRAND": """assert not (call('libcurand', 'curandCreateGenerator', ctypes.byref(handle), 100)
        or call('libcurand', 'curandGenerateSeeds', handle))""",
    "CUPTI": """with torch.profiler.profile() as profile: x.cpu()
    assert any(event.device_type.name == 'CUDA' for event in profile.events())""",
}


class RefusalTest(unittest.TestCase):
    def test_each_library(self):
        for library, use in USES.items():
            program = f"{PREFACE}    {use}\nexcept (RuntimeError, AssertionError): print('failed')"
            # Skipping PyTorch's own kernels lets it get as far as the library.
            command = [os.environ["CUSEAM"], "run", "--kernels", "skip", "--", sys.executable]
            ended = subprocess.run(
                [*command, "-c", program], capture_output=True, text=True, check=False
            )
            with self.subTest(library):
                if ended.returncode == 77:
                    self.skipTest(f"this PyTorch comes without {library}")
                self.assertEqual((ended.returncode, ended.stdout), (0, "failed\n"), ended.stderr)
                named = f"cuseam: {library} cannot run on the fake"
                self.assertEqual(ended.stderr.count(named), 1, ended.stderr)


if __name__ == "__main__":
    unittest.main()
