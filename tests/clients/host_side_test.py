"""The core's side of --torch-on-host, and the CUPTI that refuses, with no PyTorch."""

import json
import os
import subprocess
import sys
import unittest

OPERATOR = """
import ctypes, os
from ctypes import byref, c_uint64, c_void_p
cuda, core = ctypes.CDLL('libcuda.so.1'), ctypes.CDLL(os.environ['CUSEAM_CORE'])
core.CuseamOperatorBegin.restype = core.CuseamOperatorBorrow.restype = c_void_p
context, stream, address, word = c_void_p(), c_void_p(), c_uint64(), ctypes.c_int()
cuda.cuInit(0), cuda.cuDevicePrimaryCtxRetain(byref(context), 0), cuda.cuCtxSetCurrent(context)
cuda.cuStreamCreate(byref(stream), 1), cuda.cuMemAlloc_v2(byref(address), c_uint64(4))
cuda.cuMemsetD32Async(address, 20, c_uint64(1), stream)
begun = c_void_p(core.CuseamOperatorBegin(b'double', 0, stream))
assert core.CuseamOperatorBorrow(begun, address, c_uint64(5), True) is None
ctypes.c_int.from_address(core.CuseamOperatorBorrow(begun, address, c_uint64(4), True)).value *= 2
core.CuseamOperatorEnd(begun)
for _ in range(2):
    cuda.cuMemcpyDtoH_v2(byref(word), address, c_uint64(4))
    print(word.value)
    cuda.cuStreamSynchronize(stream)
"""

PROFILER = """
import ctypes
cupti, text = ctypes.CDLL('libcupti.so.13'), ctypes.c_char_p()
cupti.cuptiActivityEnable(1)
cupti.cuptiGetResultString(cupti.cuptiFinalize(), ctypes.byref(text))
print(text.value.decode())
"""


def run(options, program):
    command = [os.environ["CUSEAM"], "run", *options.split(), "--", sys.executable, "-c", program]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class HostSideTest(unittest.TestCase):
    def test_an_operator_follows_its_stream_and_is_counted(self):
        for schedule, before_the_wait in ("eager", "40"), ("lazy", "20"):
            ended = run(f"--schedule {schedule} --flush-after 60 --report /dev/stdout", OPERATOR)
            *words, report = ended.stdout.split("\n", 2)
            self.assertEqual(words, [before_the_wait, "40"], ended.stderr)
            self.assertEqual(json.loads(report)["host_operators"], {"double": 1})

    def test_the_option_is_for_the_fake_alone(self):
        ended = run("--torch-on-host --on-gpu", "pass")
        self.assertEqual(ended.returncode, 2)
        self.assertIn("excludes", ended.stderr)

    def test_cupti_is_refused_in_one_line(self):
        ended = run("", PROFILER)
        self.assertEqual(ended.stdout, "CUPTI_ERROR_NOT_SUPPORTED\n")
        self.assertRegex(ended.stderr, r"\Acuseam: CUPTI cannot run on the fake.*--trace.*\n\Z")
