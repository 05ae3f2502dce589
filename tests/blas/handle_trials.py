"""A handle's settings, copies of vectors and matrices, and capture."""

import ctypes
import functools

import routine_trials
from device import Buffer, Pointer, Size, blas, cuda, described, lt, memory_of, must, outcome

SETTINGS = {
    "PointerMode_v2": [0, 1, 2, -1],
    "AtomicsMode": [0, 1, 2],
    "MathMode": [0, 1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 18, 19, 20, 32, -1],
    "SmCountTarget": [0, 1, 132, 133, 1000, -1],
    "EmulationStrategy": [0, 1, 2, 3],
}


def with_new_handle(body, *arguments):
    handle = Pointer()
    must(blas.cublasCreate_v2(ctypes.byref(handle)))
    said = body(handle, *arguments)
    return f"{said} {blas.cublasDestroy_v2(handle)}"


def setting(handle, name):
    get, put = getattr(blas, "cublasGet" + name), getattr(blas, "cublasSet" + name)
    value = ctypes.c_int(-7)
    said = [
        get(None, ctypes.byref(value)),
        put(None, 0),
        get(handle, ctypes.byref(value)),
        value.value,
    ]
    for wanted in SETTINGS[name]:
        status = put(handle, wanted)
        must(get(handle, ctypes.byref(value)))
        said.append(f"{wanted}:{status}:{value.value}")
    return " ".join(map(str, said))


def workspace(handle):
    base = memory_of("workspace")
    cases = [(base, 4096), (base + 128, 4096), (base + 16, 4096), (base, 0), (base + 16, 0), (0, 0)]
    return " ".join(
        str(blas.cublasSetWorkspace_v2(handle, Pointer(at), Size(size))) for at, size in cases
    )


def stream_of_handle(handle):
    stream, found = Pointer(), Pointer(5)
    must(cuda.cuStreamCreate(ctypes.byref(stream), 1))
    said = [blas.cublasGetStream_v2(handle, ctypes.byref(found)), found.value]
    said += [
        blas.cublasSetStream_v2(handle, stream),
        blas.cublasGetStream_v2(handle, ctypes.byref(found)),
    ]
    return " ".join(
        map(str, [*said, found.value == stream.value, blas.cublasSetStream_v2(None, stream)])
    )


def status_texts(library, prefix):
    functions = [getattr(library, prefix + it) for it in ("GetStatusName", "GetStatusString")]
    for function in functions:
        function.restype = ctypes.c_char_p
    return "; ".join(
        it(code).decode() for code in (0, 1, 2, 3, 7, 8, 11, 13, 14, 15, 16) for it in functions
    )


def copy(name, changes):
    given = {"rows": 5, "columns": 3, "size": 4, "from": 6, "to": 7} | changes
    source = Buffer("x", "32F", on_host=name.startswith("Set"))
    target = Buffer("y", "32F", on_host=name.startswith("Get"))
    integer = ctypes.c_int64 if name.endswith("_64") else ctypes.c_int
    shape = ["rows", "columns", "size"] if "Matrix" in name else ["rows", "size"]
    arguments = [integer(given[it]) for it in shape]
    arguments += [source.at(), integer(given["from"]), target.at(), integer(given["to"])]
    return outcome(getattr(blas, "cublas" + name)(*arguments, None), [target])


def capture(name, parameters, on_device):
    """Nothing is written until the graph is launched, and each launch does the work again."""
    stream, graph, executable, buffers = Pointer(), Pointer(), Pointer(), []
    handle = routine_trials.handle()
    given = {"type": "32F", "on_device": on_device}
    arguments = [
        routine_trials.argument(it, given, ctypes.c_int, buffers) for it in parameters.split()
    ]
    must(cuda.cuStreamCreate(ctypes.byref(stream), 1))
    must(blas.cublasSetPointerMode_v2(handle, on_device))
    must(blas.cublasSetStream_v2(handle, stream))
    must(blas.cublasSetWorkspace_v2(handle, Pointer(memory_of("workspace")), Size(65536)))
    must(cuda.cuCtxSynchronize())
    must(cuda.cuStreamBeginCapture_v2(stream, 0))
    status = getattr(blas, "cublas" + name)(handle, *arguments)
    ended = cuda.cuStreamEndCapture(stream, ctypes.byref(graph))
    must(blas.cublasSetStream_v2(handle, None))
    said = f"{outcome(status, buffers)} end {ended}"
    if ended != 0 or status != 0:
        return said
    must(cuda.cuGraphInstantiateWithFlags(ctypes.byref(executable), graph, Size(0)))
    must(cuda.cuGraphLaunch(executable, stream))
    return f"{said} then {outcome(cuda.cuGraphLaunch(executable, stream), buffers)}"


def create_in_capture():
    stream = Pointer()
    must(cuda.cuStreamCreate(ctypes.byref(stream), 1))
    must(cuda.cuStreamBeginCapture_v2(stream, 0))
    status = blas.cublasCreate_v2(ctypes.byref(Pointer()))
    return f"{status} end {cuda.cuStreamEndCapture(stream, ctypes.byref(Pointer()))}"


def trials():
    partial = functools.partial
    for name in SETTINGS:
        yield name, partial(with_new_handle, setting, name)
        yield (
            f"Get{name} null",
            partial(
                lambda it: str(getattr(blas, "cublasGet" + it)(routine_trials.handle(), None)), name
            ),
        )
    yield "SetWorkspace", partial(with_new_handle, workspace)
    yield "SetStream", partial(with_new_handle, stream_of_handle)
    yield "Destroy null", lambda: str(blas.cublasDestroy_v2(None))
    yield "Create null", lambda: str(blas.cublasCreate_v2(None))
    yield "GetVersion", lambda: str(blas.cublasGetVersion_v2(None, ctypes.byref(ctypes.c_int())))
    yield (
        "GetProperty",
        lambda: str([blas.cublasGetProperty(it, ctypes.byref(ctypes.c_int())) for it in range(4)]),
    )
    yield "status texts", partial(status_texts, blas, "cublas")
    yield "Lt status texts", partial(status_texts, lt, "cublasLt")
    # Nothing is negative: cuBLAS does not check a vector's count, and faults the GPU.
    varied = [{}] + [{it: 0} for it in ("rows", "columns", "size", "from", "to")]
    varied += [{"from": 4}, {"to": 4}, {"from": 1, "to": 1}, {"size": 8}, {"rows": 0, "to": 0}]
    for name in ("SetVector", "GetVector", "SetMatrix", "GetMatrix"):
        for suffix in ("", "Async"):
            yield name + suffix + "_64", partial(copy, name + suffix + "_64", {})
            yield from (
                (f"{name}{suffix} {described(it)}".strip(), partial(copy, name + suffix, it))
                for it in varied
            )
    for name, parameters in (
        ("Sgemm_v2", routine_trials.PRODUCT),
        ("Sdot_v2", "n x incx y incy result"),
    ):
        for on_device in (1, 0):
            yield (
                f"capture {name} on_device={on_device}",
                partial(capture, name, parameters, on_device),
            )
    yield "capture Create", create_in_capture
