"""nvidia-ml-py, unmodified, under `cuseam run --driver 12.2 --gpus 8xH100`."""

import os
import unittest
import uuid

import pynvml
from cuda.bindings import driver
from cuda_bindings_test import call


class NvmlTest(unittest.TestCase):
    def setUp(self):
        pynvml.nvmlInit()
        self.addCleanup(pynvml.nvmlShutdown)
        self.gpu = pynvml.nvmlDeviceGetHandleByIndex(3)

    def test_describes_the_machine(self):
        self.assertEqual(pynvml.nvmlDeviceGetCount(), 8)
        self.assertRegex(pynvml.nvmlSystemGetDriverVersion(), r"^535\.")
        self.assertEqual(pynvml.nvmlDeviceGetName(self.gpu), "NVIDIA H100 80GB HBM3")
        self.assertEqual(pynvml.nvmlDeviceGetCudaComputeCapability(self.gpu), (9, 0))
        self.assertEqual(pynvml.nvmlDeviceGetPciInfo(self.gpu).busId, "00000000:21:00.0")
        self.assertEqual(
            pynvml.nvmlDeviceGetNvLinkRemoteDeviceType(self.gpu, 17),
            pynvml.NVML_NVLINK_DEVICE_TYPE_SWITCH,
        )

    def test_agrees_with_the_driver(self):
        call(driver.cuInit, 0)
        self.assertEqual(pynvml.nvmlSystemGetCudaDriverVersion(), call(driver.cuDriverGetVersion))
        self.assertEqual(pynvml.nvmlDeviceGetCount(), call(driver.cuDeviceGetCount))
        identity = uuid.UUID(bytes=call(driver.cuDeviceGetUuid, 3).bytes)
        self.assertEqual(pynvml.nvmlDeviceGetUUID(self.gpu), f"GPU-{identity}")
        bus_id = pynvml.nvmlDeviceGetPciInfo(self.gpu).busId.encode()
        self.assertEqual(int(call(driver.cuDeviceGetByPCIBusId, bus_id)), 3)

    def test_sees_what_the_driver_allocates(self):
        call(driver.cuInit, 0)
        call(driver.cuCtxSetCurrent, call(driver.cuDevicePrimaryCtxRetain, 3))
        call(driver.cuMemAlloc, 1 << 30)
        free, _ = call(driver.cuMemGetInfo)
        self.assertEqual(pynvml.nvmlDeviceGetMemoryInfo(self.gpu).free, free)
        [process] = pynvml.nvmlDeviceGetComputeRunningProcesses(self.gpu)
        self.assertEqual(process.pid, os.getpid())
        self.assertGreater(process.usedGpuMemory, 1 << 30)
