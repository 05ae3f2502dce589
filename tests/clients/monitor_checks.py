"""gpustat and nvitop, unmodified, on the fake that $CUSEAM runs."""

import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

DRIVERS = ["11.4", "12.2", "13.2"]
GPUSTAT = [Path(sys.executable).with_name("gpustat"), "--show-all"]
NVITOP = [Path(sys.executable).with_name("nvitop"), "--once"]

# Runs its arguments while it holds a gibibyte of the second GPU.
BESIDE_A_PROGRAM = [
    sys.executable,
    "-c",
    """
import ctypes, subprocess, sys
cuda, context, address = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p(), ctypes.c_void_p()
assert cuda.cuInit(0) == 0
assert cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 1) == 0
assert cuda.cuCtxSetCurrent(context) == 0
assert cuda.cuMemAlloc_v2(ctypes.byref(address), ctypes.c_size_t(1 << 30)) == 0
status = subprocess.run(sys.argv[1:]).returncode
assert cuda.cuMemFree_v2(address) == 0
assert cuda.cuDevicePrimaryCtxRelease_v2(1) == 0
sys.exit(status)
""",
]


class MonitorTest(unittest.TestCase):
    def output_of(self, driver, command):
        """Fails if the fake or the monitor has anything to say on standard error."""
        options = ["--strict", "--driver", driver, "--gpus", "2xH100", "--timeout", "60"]
        done = subprocess.run(
            [os.environ["CUSEAM"], "run", *options, "--", *command],
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_gpustat_shows_idle_gpus(self):
        for driver in DRIVERS:
            with self.subTest(driver):
                row = r"\[\d\] NVIDIA H100 80GB HBM3 \| +\d+.C, +\?\? %, +0 % .* / 700 W"
                self.assertEqual(len(re.findall(row, self.output_of(driver, GPUSTAT))), 2)

    def test_gpustat_shows_a_process(self):
        for driver in DRIVERS:
            with self.subTest(driver):
                output = self.output_of(driver, [*BESIDE_A_PROGRAM, *GPUSTAT, "--json"])
                idle, busy = json.loads(output)["gpus"]
                self.assertEqual(idle["processes"], [])
                [process] = busy["processes"]
                self.assertGreater(process["gpu_memory_usage"], 1024)
                self.assertGreaterEqual(busy["memory.used"], process["gpu_memory_usage"])

    def test_nvitop_shows_idle_gpus(self):
        for driver in DRIVERS:
            with self.subTest(driver):
                output = self.output_of(driver, NVITOP)
                self.assertIn(f"CUDA Driver Version: {driver}", output)
                self.assertEqual(len(re.findall(r"\d+C +P0 +\d+W / 700W", output)), 2)
                self.assertIn("No running processes found", output)

    def test_nvitop_shows_a_process(self):
        for driver in DRIVERS:
            with self.subTest(driver):
                output = self.output_of(driver, [*BESIDE_A_PROGRAM, *NVITOP])
                self.assertRegex(output, r" 1 +\d+ C +\S+ +1\d{3}MiB")


if __name__ == "__main__":
    unittest.main()
