"""NVIDIA's own Python packages, unmodified, under `cuseam run --driver 12.2 --gpus 8xH100`."""

import ctypes
import unittest

from cuda.bindings import driver


def call(function, *arguments):
    result, *values = function(*arguments)
    if result != driver.CUresult.CUDA_SUCCESS:
        raise RuntimeError(f"{function.__name__} gave {result!r}")
    return values[0] if len(values) == 1 else values


class DriverBindingsTest(unittest.TestCase):
    def setUp(self):
        call(driver.cuInit, 0)

    def test_reports_the_chosen_version(self):
        self.assertEqual(call(driver.cuDriverGetVersion), 12020)

    def test_lists_eight_gpus(self):
        devices = [call(driver.cuDeviceGet, i) for i in range(call(driver.cuDeviceGetCount))]
        names = [call(driver.cuDeviceGetName, 64, device).rstrip(b"\0") for device in devices]
        self.assertEqual(names, [b"NVIDIA H100 80GB HBM3"] * 8)
        self.assertEqual(len({call(driver.cuDeviceGetUuid, device).bytes for device in devices}), 8)

    def test_copies_bytes(self):
        call(driver.cuCtxSetCurrent, call(driver.cuDevicePrimaryCtxRetain, 7))
        address = call(driver.cuMemAlloc, 4)
        word = ctypes.c_uint32()
        call(driver.cuMemsetD32, address, 42, 1)
        call(driver.cuMemcpyDtoH, ctypes.addressof(word), address, 4)
        self.assertEqual(word.value, 42)

    def test_lacks_what_the_release_lacks(self):
        with self.assertRaisesRegex(RuntimeError, "cuGreenCtxDestroy.* not found"):
            driver.cuGreenCtxDestroy(0)
