"""The driver, cuBLAS and buffers of each number format, through ctypes alone."""

import ctypes
import functools

import numpy as np

cuda = ctypes.CDLL("libcuda.so.1")
blas = ctypes.CDLL("libcublas.so.13")
lt = ctypes.CDLL("libcublasLt.so.13")
Pointer = ctypes.c_void_p
Size = ctypes.c_size_t
Long = ctypes.c_int64

# The values of cudaDataType, and how each is stored.
FORMATS = {
    "32F": (0, np.float32),
    "64F": (1, np.float64),
    "16F": (2, np.float16),
    "8I": (3, np.int8),
    "C32F": (4, np.complex64),
    "C64F": (5, np.complex128),
    "32I": (10, np.int32),
    "16BF": (14, np.uint16),
    "E4M3": (28, np.uint8),
    "E5M2": (29, np.uint8),
}
COMPUTE = {
    "16F": 64,
    "16F_PEDANTIC": 65,
    "32F": 68,
    "32F_PEDANTIC": 69,
    "64F": 70,
    "64F_PEDANTIC": 71,
    "32I": 72,
    "32I_PEDANTIC": 73,
    "32F_FAST_16F": 74,
    "32F_FAST_16BF": 75,
    "32F_FAST_TF32": 77,
}

# A pointer has room on both sides, so that no call that cuBLAS accepts leaves its buffer.
ELEMENTS = 8192
BEFORE = 1024


def must(result):
    if result != 0:
        raise RuntimeError(f"a call that must work gave {result}")


def start():
    context = Pointer()
    must(cuda.cuInit(0))
    must(cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0))
    must(cuda.cuCtxSetCurrent(context))


@functools.cache
def bytes_values(form):
    """The value of each code of an 8-bit float."""
    bits, bias = (3, 7) if form == "E4M3" else (2, 15)
    code = np.arange(256)
    exponent, fraction = (code & 127) >> bits, (code & (2**bits - 1)) / 2**bits
    size = np.where(
        exponent == 0, fraction * 2.0 ** (1 - bias), (1 + fraction) * 2.0 ** (exponent - bias)
    )
    return np.where(code < 128, size, -size)


def encode(values, form):
    if not form.startswith("C"):
        values = np.real(values)
    if form == "16BF":
        return (np.float32(values).view(np.uint32) >> 16).astype(np.uint16)
    if form in ("E4M3", "E5M2"):
        return (
            np.abs(bytes_values(form) - np.float64(values)[..., None]).argmin(-1).astype(np.uint8)
        )
    return np.asarray(values).astype(FORMATS[form][1])


def decode(stored, form):
    if form == "16BF":
        stored = (stored.astype(np.uint32) << 16).view(np.float32)
    if form in ("E4M3", "E5M2"):
        stored = bytes_values(form)[stored]
    return np.nan_to_num(stored.astype(np.complex128), nan=1000, posinf=2000, neginf=-2000)


def noise(name):
    """Numbers below 2^16, the same under every version of NumPy."""
    mixed = (
        np.arange(ELEMENTS, dtype=np.uint64) + np.uint64(sum(name.encode()) * 7919)
    ) ** np.uint64(2)
    return ((mixed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(48)).astype(np.int64)


WEIGHTS = 1 + noise("weights") / 65536


@functools.cache
def contents(name, form, choices):
    pick = lambda seed: np.array(choices)[noise(seed) % len(choices)]
    return encode(pick(name) + 1j * np.nan_to_num(pick(name + "i")), form)


@functools.cache
def memory_of(name):
    address = Pointer()
    must(cuda.cuMemAlloc_v2(ctypes.byref(address), Size(ELEMENTS * 16)))
    return address.value


def upload(name, array):
    must(cuda.cuMemcpyHtoD_v2(Pointer(memory_of(name)), array.ctypes, Size(array.nbytes)))
    return memory_of(name)


class Buffer:
    """By default small integers, so that a sum is the same in every order."""

    def __init__(self, name, form, choices=(-2, -1, 0, 1, 2), on_host=False):
        self.name, self.form = name, form
        self.first = contents(name, form, choices)
        self.host = self.first.copy() if on_host else None
        self.base = self.host.ctypes.data if on_host else upload(name, self.first)

    def at(self, offset=0):
        return Pointer(self.base + (BEFORE + offset) * self.first.itemsize)

    def now(self):
        if self.host is not None:
            return self.host
        stored = np.empty_like(self.first)
        must(cuda.cuMemcpyDtoH_v2(stored.ctypes, Pointer(self.base), Size(stored.nbytes)))
        return stored

    def change(self):
        """A weighted sum of what has been written, or nothing."""
        stored = self.now()
        if stored.tobytes() == self.first.tobytes():
            return ""
        difference = decode(stored, self.form) - decode(self.first, self.form)
        total = (WEIGHTS * (difference.real + 0.37 * difference.imag)).sum()
        return f" {self.name}={total:.3f}" if total else ""


def scalar(name, value, form, on_device):
    """An argument for alpha or beta, which keeps its storage alive."""
    if value is None:
        return None
    stored = encode(np.array([value]), form)
    return Pointer(upload(name, stored)) if on_device else stored.ctypes


def pointers(buffer, stride, count=4):
    """An array on the device that points to the matrices of a batch, last first."""
    addresses = [buffer.at(stride * i).value for i in reversed(range(count))]
    return Pointer(upload(buffer.name + "[]", np.array(addresses, np.uint64)))


def outcome(status, buffers=()):
    must(cuda.cuCtxSynchronize())
    return str(status) + "".join(buffer.change() for buffer in buffers)


def described(changes):
    return " ".join(f"{name}={value}" for name, value in changes.items())
