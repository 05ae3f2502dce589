"""On a GPU, prints what compute-sanitizer's racecheck says of each kernel of shared_memory.cu."""

import concurrent.futures
import ctypes
import pathlib
import re
import subprocess
import sys


def launch(image, kernel, fixed):
    cuda = ctypes.CDLL("libcuda.so.1")
    context, module, function, memory = (ctypes.c_void_p() for _ in range(4))
    flag = ctypes.c_int(int(fixed))
    arguments = (ctypes.c_void_p * 2)(ctypes.addressof(memory), ctypes.addressof(flag))
    for call, *given in (
        (cuda.cuInit, 0),
        (cuda.cuDevicePrimaryCtxRetain, ctypes.byref(context), 0),
        (cuda.cuCtxSetCurrent, context),
        (cuda.cuModuleLoad, ctypes.byref(module), image.encode()),
        (cuda.cuModuleGetFunction, ctypes.byref(function), module, kernel.encode()),
        (cuda.cuMemAlloc_v2, ctypes.byref(memory), ctypes.c_size_t(4 * 4096)),
        (cuda.cuMemsetD32_v2, memory, 0, ctypes.c_size_t(4096)),
        (cuda.cuLaunchKernel, function, 1, 1, 1, 64, 1, 1, 0, None, arguments, None),
        (cuda.cuCtxSynchronize,),
    ):
        if status := call(*given):
            sys.exit(f"{call.__name__} gave {status}")


def verdict(image, kernel, fixed):
    command = [
        "compute-sanitizer",
        "--tool=racecheck",
        sys.executable,
        __file__,
        image,
        kernel,
        fixed,
    ]
    output = subprocess.check_output(command, text=True)
    errors, warnings = re.search(r"\((\d+) errors?, (\d+) warnings?\)", output).groups()
    said = "error" if int(errors) else "warning" if int(warnings) else "clean"
    return f"{kernel}\t{fixed}\t{said}"


def record(image):
    source = pathlib.Path(__file__).with_name("shared_memory.cu").read_text()
    cases = [
        (kernel, fixed)
        for kernel in re.findall(r"^KERNEL\((\w+)\)", source, re.MULTILINE)
        for fixed in ("01" if kernel.startswith("racy") else "0")
    ]
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        print(*pool.map(lambda case: verdict(image, *case), cases), sep="\n")


if __name__ == "__main__":
    (record if len(sys.argv) == 2 else launch)(*sys.argv[1:])
